"""Readings as a caller gives them: by ids, as on the command line, or as the model's options."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from verify.api.arguments import pairs
from verify.language.sheet import Question, Reading

GivenReadings = Annotated[
    Mapping[str, str | Question] | Reading | Question | str | Iterable[Question | str],
    "ids such as {'question': 'option'}, or the model's options",
]


def reading_ids(given: GivenReadings, option: str = "--reading") -> dict[str, str]:
    if isinstance(given, Mapping):
        return {id: it.id if isinstance(it, Question) else it for id, it in given.items()}
    if isinstance(given, Reading):
        return {given.question: given.option}
    listed = [given] if isinstance(given, Question | str) else given
    spelt = (it if isinstance(it, str) else str(Reading(it.about().id, it.id)) for it in listed)
    return pairs(option, spelt)
