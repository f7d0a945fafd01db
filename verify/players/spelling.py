"""Moves as people type them: `lay red-3 2`, `Lay Red 3, 2` and `lay(red_3, 2)` are one move."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.engines.reference.replay import action_of
from verify.language.names import plain_forms
from verify.language.names import words as sentence_words
from verify.model.actions import Action, Parameter
from verify.model.members import Move
from verify.model.model import Shape
from verify.players.marks import Spelt, Words, words_of
from verify.results.trace import Step, typed, written
from verify.support.errors import VerifyError, suggestion

MOST_CHARACTERS = 500


class Meaning(NamedTuple):
    action: Action
    lengths: tuple[int, ...]
    """How many words each argument takes."""


def read_move(shape: Shape, text: str) -> Action:
    if len(text) > MOST_CHARACTERS:
        raise VerifyError(f"A move is longer than the limit of {MOST_CHARACTERS} characters.")
    found = meanings(shape, text)
    if not found:
        raise _not_a_move(shape, text)
    written_out = plain_forms(text).lower().split()
    exact = [one for one in found if str(Step.of(one.action)).split() == written_out]
    if len(exact or found) > 1:
        first, second = (Step.of(one.action) for one in found[:2])
        raise VerifyError(f"'{text}' could be '{first}' or '{second}'. Write one of these.")
    if not exact:
        _require_harmless_marks(shape, Spelt.of(text), found[0])
    return (exact or found)[0].action


def meanings(shape: Shape, text: str) -> list[Meaning]:
    """Every move that the words can stand for, legal or not, whatever stands between them."""
    found = []
    for move, rest in _named_moves(shape, words_of(text)):
        for arguments in _arguments(shape.parameters[move], rest):
            values = zip(move.parameters, (value for value, _ in arguments), strict=True)
            action = action_of(shape, Step(move.id, dict(values)))
            found.append(Meaning(action, tuple(length for _, length in arguments)))
    return found


def is_part_of(text: str, action: Action) -> bool:
    """Whether the text is the move with some of its words left out."""
    spelt, whole = Spelt.of(text), str(Step.of(action))
    rest = iter(words := words_of(whole))
    if spelt.words[:1] != words[:1] or not all(word in rest for word in spelt.words):
        return False
    return all(
        spelt.is_apart(at) or (gap == "-" and f"{before}-{after}" in whole and before and after)
        for at, (before, gap, after) in enumerate(
            zip(("", *spelt.words), spelt.gaps, (*spelt.words, ""), strict=True)
        )
    )


def usage(move: Move) -> str:
    return " ".join([move.id, *(name.upper() for name in move.parameters)])


def _require_harmless_marks(shape: Shape, spelt: Spelt, meaning: Meaning) -> None:
    action, start = meaning.action, len(spelt.words) - sum(meaning.lengths)
    parameters = shape.parameters[action.move]
    # A card that prints as "Draw +2" or "10♥" may be written so.
    names = (
        sentence_words(one) for one in action.arguments if not isinstance(one, int | frozenset)
    )
    own = plain_forms(" ".join([action.move.run.__name__, *names])).lower()
    numbers: set[int] = set()
    for parameter, length in zip(parameters, meaning.lengths, strict=True):
        places = range(start, start := start + length)
        if issubclass(parameter.sort.of, int):
            numbers.update(places)
        if parameter.is_subset:
            spelt.require_list(places[1:])
            for edge in (places.start, places.stop):
                if edge < len(spelt.words):
                    spelt.require_list([edge])
        if any(word.startswith("-") for words in _spellings(parameter) for word in words):
            for at in places:
                spelt.require_unsigned(at)
    for at in range(len(spelt.gaps)):
        spelt.require_harmless(at, own, is_number=at in numbers)


def _named_moves(shape: Shape, words: Words) -> Iterator[tuple[Move, Words]]:
    for move in shape.model.moves.values():
        name = tuple(move.id.split("-"))
        if words[: len(name)] == name:
            yield move, words[len(name) :]


def _arguments(parameters: Sequence[Parameter], words: Words) -> Iterator[list[tuple[object, int]]]:
    """Each way to use up the words: the values, and how many words each takes."""
    if not parameters:
        if not words:
            yield []
        return
    for value, rest in _values(parameters[0], words):
        for others in _arguments(parameters[1:], rest):
            yield [(value, len(words) - len(rest)), *others]


def _values(parameter: Parameter, words: Words) -> Iterator[tuple[object, Words]]:
    """Each value that the words can start with, and the words after it."""
    spellings = _spellings(parameter)
    if not parameter.is_subset:
        for length in range(1, len(words) + 1):
            if words[:length] in spellings:
                yield spellings[words[:length]], words[length:]
        return
    if words[:1] == ("none",):
        yield [], words[1:]
    for length, word in enumerate(words, 1):
        if (word,) not in spellings or word in words[: length - 1]:
            return
        yield [int(one) for one in words[:length]], words[length:]


@functools.lru_cache(maxsize=512)
def _spellings(parameter: Parameter) -> dict[Words, object]:
    values = (written(parameter.sort.decode(code)) for code in parameter.sort.codes)
    spellings = {words_of(typed(value)): value for value in values}
    if parameter.sort.of is bool:
        spellings |= {("true",): True, ("false",): False}
    if parameter.sort.is_seat:
        spellings |= {("seat", *words): seat for words, seat in spellings.items()}
    return spellings


def _not_a_move(shape: Shape, text: str) -> VerifyError:
    named = list(_named_moves(shape, words_of(text)))
    if not named:
        first = text.split()[0].lower() if text.split() else ""
        return VerifyError(f"Unknown move '{first}'. {suggestion(first, shape.model.moves)}")
    move, rest = min(named, key=lambda one: len(one[1]))
    for parameter in shape.parameters[move]:
        if not rest:
            break
        if not (fits := list(_values(parameter, rest))):
            word, choices = (
                "-".join(rest).replace("--", " -"),
                map(typed, _spellings(parameter).values()),
            )
            hint = suggestion(word, dict.fromkeys(choices))
            return VerifyError(f"'{word}' is no {parameter.name} of the move {move.id}. {hint}")
        rest = fits[-1][1]
    return VerifyError(f"'{text}' does not fit. Write it as: {usage(move)}")
