"""The axes of a sweep, from the values that a caller gives."""

import itertools
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from verify.api.chosen import ChosenGame
from verify.language.names import kebab, plain_forms
from verify.language.sheet import Question
from verify.players.bots import name_of
from verify.sampling.grid import MOST_CELLS, Axis, Varied
from verify.support.errors import VerifyError, look_up

Numbers = Annotated[int | str | Iterable[int], "whole numbers, such as [2, 3] or '2,4..6'"]
Options = str | Question | Iterable[str | Question]
_SPAN = re.compile(r"([-+]?\d{1,18})(?:\s*\.\.\s*([-+]?\d{1,18}))?")


def axes_of(
    game: ChosenGame,
    settings: Mapping[str, Numbers],
    players: Numbers | None,
    readings: Mapping[str, Options],
    policies: Iterable[str],
) -> Iterable[Axis]:
    """The policy comes last. A wrong name is an error, and a wrong number only costs its cells."""
    model = game.model
    ids = [kebab(name) for name in settings]
    for id, given in zip(ids, settings.values(), strict=True):
        look_up("setting", id, model.settings)
        if ids.count(id) > 1:
            raise VerifyError(f"The setting {id} is named twice. Give all its values at once.")
        yield Axis(Varied.SETTING, id, _numbers(f"--set {id}", given))
    usual = game.choice.players or model.game.players[0]
    yield Axis(
        Varied.PLAYERS, "players", _numbers("--players", usual if players is None else players)
    )
    for id, named in readings.items():
        known = model.options(id)
        each = _words(named) if isinstance(named, str) else named
        options = [
            one.id if isinstance(one, Question) else one
            for one in ([each] if isinstance(each, Question) else each)
        ]
        if options == ["all"] and "all" not in known:
            options = list(known)
        for option in options:
            look_up(f"option of {id}", option, known)
        yield Axis(Varied.READING, id, _distinct(f"--reading {id}", options))
    yield Axis(Varied.POLICY, "policy", _distinct("--policy", policies))


def _words(text: str) -> list[str]:
    return [word for one in plain_forms(text).split(",") if (word := one.strip())]


def _distinct(what: str, values: Iterable[Any]) -> list[Any]:
    if not (distinct := list(dict.fromkeys(values))):
        raise VerifyError(f"{what} has no values. Give one or more.")
    return distinct


def _numbers(what: str, given: Numbers) -> list[int]:
    if not isinstance(given, str):
        return _distinct(what, [given] if isinstance(given, int) else given)
    spans = []
    for word in _words(given):
        span = _SPAN.fullmatch(word)
        if not span or not (numbers := range(int(span[1]), int(span[2] or span[1]) + 1)):
            fix = "whole numbers or rising spans, as in 2,4..6"
            raise VerifyError(f"{what} takes {fix}, not '{word[:100]}'.")
        if len(numbers) > MOST_CELLS:
            raise VerifyError(f"{what} has {len(numbers):,} values, over {MOST_CELLS}. Take fewer.")
        spans.append(numbers)
    return _distinct(what, itertools.chain(*spans))


def seatings_of(game: ChosenGame, policy: Any) -> dict[str, list[Any]]:
    """By name, one player for all seats or one for each."""
    given = _words(policy) if isinstance(policy, str) else policy
    seatings: dict[str, list[Any]] = {}
    for one in given if isinstance(given, Iterable) else [given]:
        each = [it.strip() for it in re.split("[/,]", one)] if isinstance(one, str) else one
        seats = list(each) if isinstance(each, Iterable) else [each]
        for name in (it for it in seats if isinstance(it, str)):
            game.named_policies(name)
        name = "/".join(it if isinstance(it, str) else name_of(it) for it in seats)
        while seatings.setdefault(name, seats) != seats:  # Two bots may have one name.
            name += "'"
    return seatings
