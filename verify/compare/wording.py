"""Figures in words, the same in the terminal and in every format of a report."""

from collections.abc import Iterable, Sequence

from verify.compare.robustness import ARISES, Interaction, Interactions, Robustness
from verify.compare.shifts import Measured, Shift, Topic, largest_shifts
from verify.engines.reference.narration import listed
from verify.sampling.statistics import Rate

_INTERACTIONS_TOLD = 3


def percent(share: float) -> str:
    """With no more digits than a reader needs, and never 0% or 100% unless it is."""
    if share in (0, 1) or 0.0995 <= share < 0.99:
        return f"{share:.0%}"
    digits = 1
    while min(share, 1 - share) * 10**digits < 0.0095:
        digits += 1
    return f"{share:.{digits}%}"


def number(value: float, scale: float | None = None) -> str:
    """With three digits or so; with a `scale`, as many decimals as a number of that size has."""
    size = abs(value if scale is None else scale)
    return f"{value:z,.{0 if size >= 100 else 1 if size >= 10 else 2}f}".replace("-", "−")


def how_often(rate: Rate) -> str:
    if not rate.count:
        return f"never seen (at most {percent(rate.high)})"
    return f"{percent(rate.value)} ({percent(rate.low)} to {percent(rate.high)})"


def seat_advantage(ahead: Sequence[int], behind: Sequence[int]) -> str:
    told = [
        f"Seat{'s' * bool(it[1:])} {listed(map(str, it))} win{'s' * (not it[1:])} {how} often."
        for it, how in ((ahead, "more"), (behind, "less"))
        if it
    ]
    return " ".join(told) or "No seat is measurably ahead."


def share_span(rates: Sequence[Rate]) -> str:
    """The least and the greatest of some shares."""
    if not any(rate.count for rate in rates):
        return "not seen"
    low, high = (percent(pick(rate.value for rate in rates)) for pick in (min, max))
    return low if low == high else f"{low} to {high}"


def level(shift: Shift, value: float) -> str:
    """The two sides of a shift get the same decimals, and enough to tell them apart."""
    return percent(value) if shift.is_share else number(value, 10 * shift.change.value)


def signed(shift: Shift | Interaction, value: float) -> str:
    amount = f"{abs(value) * 100:.1f}" if shift.is_share else number(abs(value))
    return ("−" if value < 0 else "+") * bool(amount.strip("0.")) + amount


def change(shift: Shift) -> str:
    """A difference with its interval."""
    by, unit = shift.change, _unit(shift)
    return f"{signed(shift, by.value)}{unit} ({signed(shift, by.low)} to {signed(shift, by.high)})"


def moved(shift: Shift) -> str:
    return f"{shift.label} from {level(shift, shift.baseline)} to {level(shift, shift.option)}"


def effect(measured: Measured) -> str:
    """What one measurement shows, in a line."""
    found = [f"{moved(one)}, by {change(one)}" for one in largest_shifts(measured.shifts)]
    if (winner := measured.winner_changes) and winner.count:
        found.insert(0, f"other winners in {how_often(winner)} of games")
    return "; ".join(found) or f"no measurable change{_unseen_change(measured.shifts)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def played_by(found: Measured | Robustness | Interactions) -> str:
    return f"{counted(found.players, 'player')}, {found.policy} play"


def player_counts(counts: Iterable[int]) -> str:
    first, *others = sorted(set(counts))
    if len(others) > 1 and others[-1] - first == len(others):
        return f"{first} to {others[-1]} players"
    plural = "s" * (first > 1 or bool(others))
    return f"{listed(map(str, (first, *others))).replace(' and ', ' or ')} player{plural}"


def _unseen_change(shifts: Sequence[Shift]) -> str:
    """How large a change could have gone unseen."""
    reach = [max(one.change.high, -one.change.low) for one in shifts if one.topic is Topic.WINS]
    if not reach:
        return ""
    return f" (each seat’s wins: within {max(reach) * 100:.1f} percentage points)"


def robustness(found: Robustness) -> str:
    """How a finding fares with other values of the unknowns."""
    rates = [draw.arises for draw in found.draws]
    told = f"With {len(rates)} other choices of the unknown numbers ({played_by(found)}) the "
    if not any(rate.count for rate in rates):
        return f"{told}answers differed in none of {sum(rate.games for rate in rates):,} games."
    told += f"answers differ in {share_span(rates)} of games."
    if not (usual := found.usual):
        return told
    clear = [draw.shift for draw in found.draws if draw.shift and draw.shift.significant]
    same = sum(shift.change.value * usual.change.value > 0 for shift in clear)
    told += f" The other answer measurably moves the {usual.label} the same way with {same} of them"
    return told + (f", and the other way with {len(clear) - same}." if len(clear) > same else ".")


def dependence(others: Interactions) -> str:
    """Which other questions change a finding."""
    if not others.found:
        return f"No other question was seen to change this finding ({played_by(others)})."
    told = " ".join(map(_interaction, others.found[:_INTERACTIONS_TOLD]))
    return f"It depends on other questions ({played_by(others)}). {told}"


def _interaction(found: Interaction) -> str:
    if found.label == ARISES:
        figure = (
            f"the answers differ in {percent(found.then)} of games, not {percent(found.usually)}"
        )
    else:
        then, usually = (signed(found, value) for value in (found.then, found.usually))
        figure = f"it moves the {found.label} by {then}{_unit(found)}, not {usually}"
    return f"If {found.given.question} is read as {found.given.option}, {figure}."


def _unit(figure: Shift | Interaction) -> str:
    return " percentage points" * figure.is_share
