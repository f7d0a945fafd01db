"""Which findings matter most, and each in a sentence or two."""

from collections import Counter
from collections.abc import Sequence

from verify.compare.shifts import Measured, largest_shifts
from verify.compare.study import Comparison
from verify.compare.witnesses import WitnessStatus
from verify.compare.wording import counted, moved, percent, player_counts, share_span
from verify.engines.reference.narration import listed
from verify.language.sheet import Reading
from verify.report.data import Impact, PropertyEntry, QuestionEntry

TOP_HOLES, TOP_OTHERS = 3, 3


def impact(found: Comparison) -> Impact:
    if not found.witness:
        never = all(search.answer is WitnessStatus.NEVER for search in found.searches)
        return Impact.NEVER if never else Impact.NOT_FOUND
    if found.option.is_hole:
        return Impact.HOLE
    if any(map(_has_effect, found.measured)):
        return Impact.CHANGES
    seen = any(one.arises.count for one in found.measured)
    return Impact.UNMEASURED if seen else Impact.RARE


def ranked(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Holes first. A shift is taken over all games, so its size is frequency times effect."""

    def severity(found: Comparison) -> tuple[int, float, float, bool]:
        return (
            list(Impact).index(impact(found)),
            -sum(map(_size, found.measured)),
            -sum(one.arises.value for one in found.measured),
            not any(search.trace for search in found.searches),
        )

    return sorted(comparisons, key=severity)


def top(order: Sequence[Comparison]) -> list[Reading]:
    """The gravest option of each of the few questions that a report opens with."""
    gravest = {found.option.question: found for found in reversed(order)}
    leading = [found for found in order if gravest[found.option.question] is found]
    holes = [one.option for one in leading if impact(one) is Impact.HOLE]
    wanted = (Impact.CHANGES, Impact.UNMEASURED)
    others = [one.option for one in leading if impact(one) in wanted]
    return holes[:TOP_HOLES] + others[:TOP_OTHERS]


def frequency(found: Comparison) -> str:
    if impact(found) is Impact.NEVER:
        return "In no game: it is proved that the two readings always play alike."
    if any(one.arises.count for one in found.measured):
        return _seen_in(found.measured)
    games = sum(one.arises.games for one in found.measured)
    bound = percent(max(one.arises.high for one in found.measured))
    unseen = f"Never seen in {games:,} games (under {bound} at any one kind of table)"
    if any(search.trace for search in found.searches):
        other = " with other values of the unknown numbers" * found.needs_other_unknowns
        return f"{unseen}. It is possible all the same: a legal game{other} gets there."
    if found.witness:
        return f"{unseen}; only a scaled-down game was found that gets there."
    return f"{unseen}; no example was found, and no proof that there is none."


def effect(found: Comparison) -> str:
    match impact(found):
        case Impact.HOLE:
            return "The game cannot be played out until the players make up a rule."
        case Impact.UNMEASURED:
            return "Single games go differently, but over many there is no measurable change."
        case Impact.CHANGES:
            most = max(filter(_has_effect, found.measured), key=_size)
            changes = []
            if (winner := most.winner_changes) and winner.count:
                changes.append(f"changes who wins in {percent(winner.value)} of games")
            if shifts := largest_shifts(most.shifts)[:3]:
                changes.append(f"takes {listed(f'the {moved(shift)}' for shift in shifts)}")
            where = f"{player_counts([most.players])} and {most.policy} play"
            largest = ", where the effect is largest" * (len(found.measured) > 1)
            return f"It {', and '.join(changes)} (with {where}{largest})."
    return ""


def summary(questions: Sequence[QuestionEntry], properties: Sequence[PropertyEntry]) -> str:
    impacts = Counter(question.worst.outlook for question in questions)
    holes, changes = impacts[Impact.HOLE], impacts[Impact.CHANGES]
    told = ["The model of these rules raises no questions."]
    if questions:
        told = [f"The rules leave {counted(len(questions), 'question')} open."]
    if holes:
        told.append(f"{holes} of them can stop a game, because no rule says how to go on.")
    if changes:
        which, verb = "more" if holes else "of them", "changes" if changes == 1 else "change"
        told.append(f"{changes} {which} measurably {verb} scores, wins, length or endings.")
    if failing := sum(not one.ok for one in properties):
        told.append(f"Of {counted(len(properties), 'check')} on the model, {failing} did not pass.")
    return " ".join(told)


def _seen_in(measured: Sequence[Measured]) -> str:
    policies: dict[str, list[str]] = {}
    for policy in dict.fromkeys(one.policy for one in measured):
        rates = [one.arises for one in measured if one.policy == policy]
        span = share_span(rates) if any(rate.count for rate in rates) else "none"
        policies.setdefault(span, []).append(policy)
    told = (
        f"{span}{' of the games' * (at == 0)} under {listed(names)} play"
        for at, (span, names) in enumerate(policies.items())
    )
    return f"In {', and '.join(told)}."


def _has_effect(one: Measured) -> bool:
    return one.significant or bool(one.winner_changes and one.winner_changes.count)


def _size(one: Measured) -> float:
    """In standard deviations; that of a share is taken to be a half."""
    winners = 2 * one.winner_changes.low if one.winner_changes else 0
    return max([winners, *(shift.size for shift in one.shifts)])
