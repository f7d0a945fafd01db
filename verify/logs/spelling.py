"""Moves as people type them: `lay red-3 2`, `Lay Red 3, 2` and `lay(red_3, 2)` are one move."""

import functools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from verify.errors import VerifyError, suggestion
from verify.model.actions import Action, Parameter
from verify.model.members import Move
from verify.model.model import Shape
from verify.reference.replay import action_of
from verify.results.trace import Step, typed, written

Words = tuple[str, ...]
MOST_CHARACTERS = 500
# A dash is a minus sign only in front of a number that starts a word.
_WORD = re.compile(r"(?<![^\W_])-\d+|[^\W_]+")


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).lower()))


def read_move(shape: Shape, text: str) -> Action:
    if len(text) > MOST_CHARACTERS:
        raise VerifyError(f"A move is longer than the limit of {MOST_CHARACTERS} characters.")
    found = meanings(shape, text)
    if not found:
        raise _not_a_move(shape, text)
    exact = [one for one in found if str(Step.of(one)).split() == text.lower().split()]
    if len(exact or found) > 1:
        first, second = (Step.of(one) for one in found[:2])
        raise VerifyError(f"'{text}' could be '{first}' or '{second}'. Write one of these.")
    return (exact or found)[0]


def meanings(shape: Shape, text: str) -> list[Action]:
    """Every move that the text can stand for, legal or not."""
    return [
        action_of(shape, Step(move.id, dict(zip(move.parameters, values, strict=True))))
        for move, rest in _named_moves(shape, words_of(text))
        for values in _arguments(shape.parameters[move], rest)
    ]


def usage(move: Move) -> str:
    return " ".join([move.id, *(name.upper() for name in move.parameters)])


def _named_moves(shape: Shape, words: Words) -> Iterator[tuple[Move, Words]]:
    for move in shape.model.moves.values():
        name = tuple(move.id.split("-"))
        if words[: len(name)] == name:
            yield move, words[len(name) :]


def _arguments(parameters: Sequence[Parameter], words: Words) -> Iterator[tuple[object, ...]]:
    if not parameters:
        if not words:
            yield ()
        return
    for value, rest in _values(parameters[0], words):
        for others in _arguments(parameters[1:], rest):
            yield value, *others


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
            word, choices = "-".join(rest), map(typed, _spellings(parameter).values())
            hint = suggestion(word, dict.fromkeys(choices))
            return VerifyError(f"'{word}' is no {parameter.name} of the move {move.id}. {hint}")
        rest = fits[-1][1]
    return VerifyError(f"'{text}' does not fit. Write it as: {usage(move)}")
