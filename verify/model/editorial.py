"""Checking what a model says for an editor: its notes, its advice, and the text of its sheet."""

from collections.abc import Mapping, Sequence

from verify.language.fields import Setting
from verify.language.game import Game
from verify.language.names import kebab
from verify.language.sheet import Advice, Note, Question
from verify.support.errors import Location, ModelError, suggestion


def check_editorial(
    game: type[Game],
    questions: Mapping[str, type[Question]],
    settings: Mapping[str, Setting],
    where: Location,
) -> None:
    for name, of in (("notes", Note), ("advice", Advice)):
        given = getattr(game, name)
        if not isinstance(given, Sequence) or not all(isinstance(one, of) for one in given):
            fix = f"write `{name} = ({of.__name__}(…),)`, with the comma."
            raise ModelError(where, f"`{name}` is no list of {of.__name__}", fix)
    for note in game.notes:
        _check_note(game, note, settings)
    advised: set[type[Question]] = set()
    for advice in game.advice:
        _check_advice(game, advice, questions, advised)
    _check_rule_text(game, where)


def _check_note(game: type[Game], note: Note, settings: Mapping[str, Setting]) -> None:
    if not isinstance(note.clause, game.clauses):
        fix = f"begin it with a member of {game.clauses.__name__}."
        raise ModelError(note.where, "this note names no clause of the game", fix)
    if (note.translation or note.replaces) and not note.wording:
        raise ModelError(note.where, "this note has nothing to write", "give it a wording=.")
    for name, values in note.numbers.items():
        if not (setting := settings.get(kebab(name))):
            fix = suggestion(kebab(name), settings)
            raise ModelError(note.where, f"there is no setting {name}", fix)
        allowed = range(setting.low, setting.high + 1)
        if not (isinstance(values, Sequence) and values and all(one in allowed for one in values)):
            fix = f"list values from {setting.low} to {setting.high}."
            raise ModelError(note.where, f"{name} cannot be tried with {values!r}", fix)


def _check_advice(
    game: type[Game],
    advice: Advice,
    questions: Mapping[str, type[Question]],
    advised: set[type[Question]],
) -> None:
    if not advice.options or any(type(one) not in questions.values() for one in advice.options):
        fix = "begin it with an option, such as Tie.SHARED, whose question the game lists."
        raise ModelError(advice.where, "this advice names no option of the game", fix)
    for one in advice.options:
        if one.reading.is_hole:
            reason = f"{one.reading} is no answer, and cannot be recommended"
            raise ModelError(advice.where, reason, "name an option that can be played.")
        if type(one) in advised:
            reason = f"{one.about().id} is answered twice"
            raise ModelError(advice.where, reason, "keep one answer for each question.")
        advised.add(type(one))
    if advice.at is not None and not isinstance(advice.at, game.clauses):
        fix = f"name a member of {game.clauses.__name__}."
        raise ModelError(advice.where, "at= names no clause of the game", fix)


def _check_rule_text(game: type[Game], where: Location) -> None:
    fix = "list each sentence as a clause, a string, or a tuple of a string and clauses."
    if isinstance(game.rule_text, str) or not isinstance(game.rule_text, Sequence):
        raise ModelError(where, "`rule_text` is no list of sentences", fix)
    for number, entry in enumerate(game.rule_text, 1):
        first, *clauses = entry if isinstance(entry, tuple) and entry else (entry,)
        if isinstance(first, game.clauses) and not isinstance(entry, tuple):
            continue
        if not isinstance(first, str) or not all(isinstance(one, game.clauses) for one in clauses):
            raise ModelError(where, f"entry {number} of `rule_text` has the wrong form", fix)
