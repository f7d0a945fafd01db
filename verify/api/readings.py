"""Readings as a caller gives them: by ids, or as the model's own options."""

from collections.abc import Iterable, Mapping

from verify.language.sheet import Question
from verify.support.errors import VerifyError

GivenReadings = Mapping[str, str] | Question | Iterable[Question]


def reading_ids(given: GivenReadings) -> dict[str, str]:
    if isinstance(given, Mapping):
        return dict(given)
    found: dict[str, str] = {}
    for option in [given] if isinstance(given, Question) else given:
        if found.setdefault(option.about().id, option.id) != option.id:
            raise VerifyError(f"The readings give {option.about().id} two options. Keep one.")
    return found
