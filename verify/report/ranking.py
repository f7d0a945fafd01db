"""What a dispute costs at a real table, and so what an editor should mend first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from verify.compare.shifts import Measured, shifts_in_results
from verify.compare.study import Comparison
from verify.compare.witnesses import WitnessStatus
from verify.language.sheet import Advice, Question, Readers
from verify.model.model import Model
from verify.players.policies import RANDOM
from verify.report.data import Impact
from verify.sampling.statistics import rounded

OPENING = 7
"""How many pieces of advice a report opens with."""
GAMES_OF_A_GROUP = 5
"""A question counts by the chance that a group meets it in its first so many games."""
_SHARE_OF_READERS: dict[Readers, float] = {"many": 1, "some": 0.4, "few": 0.05}
_STAKE_OF_NO_SHIFT, _STAKE_OF_A_SHIFT = 0.4, 0.6
"""That of a stopped game or another winner is 1. A shift adds its size, up to that."""


@dataclass(frozen=True)
class Dispute:
    """Between the baseline and one other option."""

    found: Comparison
    readers: Readers
    """On the side that has fewer."""
    at_the_table: tuple[Measured, ...]
    """For each player count, the best play that can tell how often it comes up."""
    cost: float

    @property
    def is_far_fetched(self) -> bool:
        return self.readers == "few" or impact(self.found) is Impact.NEVER


@dataclass(frozen=True)
class Concern:
    """The questions that one wording settles."""

    advice: Advice | None
    questions: dict[str, list[Dispute]]
    """The costliest first, and so are the disputes of each."""

    @property
    def likely(self) -> list[str]:
        return [name for name, own in self.questions.items() if not own[0].is_far_fetched]

    @property
    def cost(self) -> float:
        return rounded(sum(self.questions[name][0].cost for name in self.likely))

    @property
    def worst(self) -> Dispute:
        return next(iter(self.questions.values()))[0]


def impact(found: Comparison) -> Impact:
    if all(search.answer is WitnessStatus.NEVER for search in found.searches) and not found.witness:
        return Impact.NEVER
    seen = any(one.arises.count for one in found.measured)
    if not (found.witness or seen):
        return Impact.NOT_FOUND
    if found.option.is_hole:
        return Impact.HOLE
    if any(map(has_effect, priced(found))):
        return Impact.CHANGES
    return Impact.UNMEASURED if seen else Impact.RARE


def priced(found: Comparison) -> list[Measured]:
    """Random play counts only if there is no other: it makes moves that no person would."""
    rows = [one for one in found.measured if one.shifts]
    return [one for one in rows if one.policy != RANDOM.name] or rows


def has_effect(one: Measured) -> bool:
    return bool(shifts_in_results(one.shifts) or (one.winner_changes and one.winner_changes.count))


def size(one: Measured) -> float:
    """In standard deviations; that of a share is taken to be a half."""
    winners = 2 * one.winner_changes.low if one.winner_changes else 0
    return max([winners, *(shift.size for shift in shifts_in_results(one.shifts))])


def concerns(model: Model, comparisons: Sequence[Comparison], good_play: str) -> list[Concern]:
    """The costliest first, and last those that have only far-fetched questions."""
    disputes = sorted((_dispute(model, one, good_play) for one in comparisons), key=_gravity)
    advised = {one.about().id: advice for advice in model.game.advice for one in advice.options}
    found: dict[object, Concern] = {}
    for dispute in disputes:
        advice = advised.get(name := dispute.found.option.question)
        concern = found.setdefault(id(advice) if advice else name, Concern(advice, {}))
        concern.questions.setdefault(name, []).append(dispute)
    return sorted(found.values(), key=lambda one: (not one.likely, -one.cost))


def recommended(model: Model, concern: Concern, question: str) -> Question:
    advised = concern.advice.options if concern.advice else ()
    usual = model.options(question)[model.baseline[question]]
    return next((one for one in advised if one.about().id == question), usual)


def _gravity(one: Dispute) -> tuple[bool, float, int, bool]:
    is_scaled_down = not any(search.trace for search in one.found.searches)
    return one.is_far_fetched, -one.cost, list(Impact).index(impact(one.found)), is_scaled_down


def _dispute(model: Model, found: Comparison, good_play: str) -> Dispute:
    question, name = found.option
    sides = [name] + [model.baseline[question]] * (not found.option.is_hole)
    options = model.options(question)
    readers = min((options[one].readers for one in sides), key=_SHARE_OF_READERS.__getitem__)
    rows = tuple(_at_the_table(found, good_play))
    met = fmean(1 - (1 - one.noticed.value) ** GAMES_OF_A_GROUP for one in rows)
    return Dispute(found, readers, rows, rounded(_SHARE_OF_READERS[readers] * met * _stake(found)))


def _at_the_table(found: Comparison, good_play: str) -> Iterator[Measured]:
    def skill(one: Measured) -> tuple[bool, bool]:
        return one.policy == good_play, one.policy != RANDOM.name

    for players in dict.fromkeys(one.players for one in found.measured):
        rows = sorted(
            (it for it in found.measured if it.players == players), key=skill, reverse=True
        )
        best_priced = next((one for one in rows if one.shifts), rows[0])
        # A player that knows only the baseline cannot show who would use a further freedom.
        yield best_priced if best_priced.allows_more else rows[0]


def _stake(found: Comparison) -> float:
    rows = [one for one in priced(found) if has_effect(one)]
    if found.option.is_hole or any(one.winner_changes and one.winner_changes.count for one in rows):
        return 1
    return min(_STAKE_OF_A_SHIFT + max(map(size, rows)), 1) if rows else _STAKE_OF_NO_SHIFT
