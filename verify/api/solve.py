"""`solve`: the value of a game under best play, and the best first moves."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from verify.api.arguments import Between, checked
from verify.api.chosen import ChosenGame, Start, scope_of
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.engines.reference.narration import listed
from verify.graph.solving import solve as solver
from verify.graph.solving.histories import TooLarge
from verify.graph.solving.openings import Opening
from verify.graph.solving.solve import Solution
from verify.graph.solving.stakes import Rule
from verify.language.game import TeamGame
from verify.model.model import Model
from verify.results.scope import Scope
from verify.search.expression import Expression
from verify.support.errors import look_up

AIMS = {"wins": "share of wins", "score": "mean score"}
_MOST_ROWS = 12


@dataclass(frozen=True, repr=False)
class SolveResult(Result):
    _found: Solution | None
    _aim: str
    _wanted_gap: float
    _is_for_teams: bool
    why_unsolved: str | None
    scope: Scope

    @property
    def value(self) -> list[float] | None:
        """By seat. None if the game is too large."""
        return self._found.value if self._found else None

    @property
    def gap(self) -> float | None:
        """At most what the sides could gain, in sum, each by changing only its own play."""
        return self._found.gap if self._found else None

    @property
    def exact(self) -> bool:
        return self.gap == 0

    @property
    def openings(self) -> list[Opening]:
        return self._found.openings if self._found else []

    @property
    def moves(self) -> list[str]:
        """The best for the seat that is to move; if chance is, each that is best in an opening."""
        return self._found.moves if self._found else []

    @property
    def rule(self) -> str | None:
        return self._found.rule.value if self._found else None

    @property
    def positions(self) -> int | None:
        return self._found.positions if self._found else None

    @property
    def information_sets(self) -> int | None:
        """None if every seat knows the state whenever it has a choice."""
        return self._found.information_sets if self._found else None

    @property
    def endless(self) -> list[float] | None:
        """By seat, what a game that never ends counts for. None if no game can loop."""
        return self._found.endless if self._found else None

    @property
    def stops(self) -> dict[str, float]:
        """How often this play stops at each unruled question that can come up."""
        return self._found.stops if self._found else {}

    @property
    def solved_from(self) -> int | None:
        """The moves of the given game that count as made."""
        return self._found.moves_before if self._found else None

    @property
    def exit_status(self) -> Status:
        return Status.of(undecided=self.gap is None or self.gap > self._wanted_gap)

    def _json(self) -> dict[str, Any]:
        keys = "value exact gap moves openings rule positions information_sets endless stops"
        shown = {key: getattr(self, key) for key in (*keys.split(), "solved_from", "why_unsolved")}
        return shown | {"scope": f"{self.scope}; for {self._aim}"}

    def write(self, page: Page) -> None:
        if not (found := self._found):
            page.say(self.why_unsolved, "yellow")
        else:
            if verdict := self._verdict(found):
                page.say(verdict, "bold")
            heading = AIMS[self._aim] + " of its team" * self._is_for_teams
            values = (self._amount(one, as_fraction=self.exact) for one in found.value)
            page.table(("seat", f">{heading}"), enumerate(values))
            self._write_openings(page, found)
            for line in self._evidence(found):
                page.say(line, "" if self.ok else "yellow")
            for line in self._conventions(found):
                page.say(line)
        page.say(f"Scope: {self._json()['scope']}.")

    def _amount(self, value: float, as_fraction: bool = False) -> str:
        value, fraction = round(value, 12) + 0.0, Fraction(value).limit_denominator(1000)
        digits = 6 if self.exact else 4
        text = f"{value * 100:.{digits}g}%" if self._aim == "wins" else f"{value:.{digits}g}"
        is_simple = as_fraction and abs(fraction - value) < 1e-12 and 1000 % fraction.denominator
        return f"{text} = {fraction}" if is_simple else text

    def _verdict(self, found: Solution) -> str | None:
        """Only where nothing is left to luck or to guessing."""
        is_sure = self.exact and not found.has_chance and found.information_sets is None
        if not is_sure or self._aim != "wins" or found.rule is not Rule.TWO_SIDES or found.stops:
            return None
        if len(set(found.value)) == 1:
            return "With best play it is a draw."
        if (winners := [seat for seat, it in enumerate(found.value) if it]) in found.sides:
            return f"Seat{'s' * (len(winners) > 1)} {listed(map(str, winners))} can force a win."
        return None

    def _write_openings(self, page: Page, found: Solution) -> None:
        def play(one: Opening) -> str:
            is_mixed = found.information_sets is not None and len(one.play) > 1
            return ", ".join(f"{m} ({it:.1%})" if is_mixed else m for m, it in one.play.items())

        def row(one: Opening) -> tuple[object, ...]:
            after = one.after or "The start."
            return one.seat, after, f"{one.chance:.1%}", self._amount(one.value), play(one)

        if len(found.openings) == 1 and not found.openings[0].after:
            [only] = found.openings
            page.say(f"Best for seat {only.seat}: {play(only)}.")
            others = sorted(only.values.items(), key=lambda one: -round(one[1], 12))
            if rest := [f"{m} gives {self._amount(it)}" for m, it in others if m not in only.play]:
                end = ", …" if rest[_MOST_ROWS:] else "."
                page.say(f"Otherwise {', '.join(rest[:_MOST_ROWS])}{end}")
        elif found.openings:
            likeliest = sorted(found.openings, key=lambda one: -round(one.chance, 12))[:_MOST_ROWS]
            rows = map(row, sorted(likeliest, key=lambda one: one.seat))
            page.table(("seat", "after", ">how often", ">expects", "best first moves"), rows)
            if more := len(found.openings) - len(likeliest) + found.more_openings:
                page.say(f"{more:,} more are left out. --json lists {len(found.openings)} in all.")

    def _evidence(self, found: Solution) -> Iterator[str]:
        size = f"{found.positions:,} positions"
        if found.information_sets is not None:
            size += f" in {found.information_sets:,} information sets"
        if self.exact:
            yield f"Exact, from {size}."
        elif found.rule is Rule.EACH_FOR_ITSELF:
            yield f"Gap {found.gap:.3g}, from {size}: no side gains more by playing otherwise."
        else:
            yield f"Gap {found.gap:.3g}, from {size}: the true value is no further off than that."
        if self.ok:
            return
        if found.is_cut_off:
            yield "Play can go round while something stays hidden. Long games count into the gap."
        elif found.gap_alone <= self._wanted_gap:
            yield "No seat can do better alone. The gap allows for partners who share all they see."
        else:
            yield f"That is more than --gap {self._wanted_gap:g}. A longer --timeout may close it."

    def _conventions(self, found: Solution) -> Iterator[str]:
        if found.information_sets is not None:
            yield "Each seat knows only what it has observed, and forgets nothing."
        for side in (side for side in found.sides if side[1:]):
            yield f"Seats {listed(map(str, side))} play together."
        if found.is_cooperative and len(found.value) > 1:
            won = self._amount(sum(found.value))
            yield f"All win together in {won} of games, and split that among them."
        if found.rule is Rule.EACH_FOR_ITSELF:
            ties = "" if found.information_sets else ", and picks at random among equal moves"
            yield (
                f"Each seat plays for its own {AIMS[self._aim]}{ties}. "
                "That is one equilibrium, and others may favour other seats."
            )
        no_result = "as lost" if found.is_cooperative else "as a draw"
        if found.endless:
            scores = f"with scores of {listed(map(self._amount, found.endless))}"
            yield f"A game that never ends counts {no_result if self._aim == 'wins' else scores}."
        for id, chance in found.stops.items():
            counted = no_result if self._aim == "wins" else "with its scores so far"
            yield (
                f"This play stops at {id} in {chance:.1%} of games. Such a game counts {counted}. "
                "Choose a --reading to settle it."
            )
        if found.moves_before < self.scope.start:
            yield (
                f"The values are those after move {found.moves_before}, since the later moves "
                "were made at once with the next or may have gone unnoticed."
            )
        if found.alike > 1:
            yield (
                f"The values are the mean of {found.alike:,} games that the seats cannot tell "
                "apart between them. Earlier decisions count as made at random."
            )


@checked
def solve(
    self: ChosenGame,
    *,
    for_: str = "wins",
    gap: Annotated[float, Between(0)] = solver.GAP,
    timeout: Annotated[float, Between(0, without_low=True)] = solver.SECONDS,
    max_memory: Annotated[int, Between(1, 2**15)] = solver.MOST_BYTES >> 20,
    start: Start | None = None,
) -> SolveResult:
    """The value for each seat under best play, for `wins` or for `score`. `max_memory` is in MB."""
    look_up("aim", for_, AIMS)
    run = self.position(start)
    shape, found, why = run.engine.shape, None, None
    is_for_teams = for_ == "score" and issubclass(shape.model.game, TeamGame)
    seats = range(shape.players * is_for_teams)
    totals = [Expression(shape, f"team_score({seat})") for seat in seats]
    with showing_progress() as progress:
        try:
            found = solver.solve(
                run,
                for_ == "score",
                [(one.number, one.measure) for one in totals],
                gap=gap,
                seconds=timeout,
                most_bytes=max_memory << 20,
                progress=progress,
            )
        except TooLarge as reason:
            advice = _advice(shape.model, scope_of(run))
            why = f"This game is too large to solve: {reason}.\n{advice}"
    return SolveResult(found, for_, gap, is_for_teams, why, scope_of(run))


def _advice(model: Model, scope: Scope) -> str:
    if "mini" not in model.game.variants:
        smaller = "Give the model a small variant `mini` and solve that"
    elif scope.variant == "mini":
        smaller = "Go below the variant `mini` with --set or --players"
    else:
        smaller = "Try --variant mini"
    return (
        f"{smaller}, start later with --from, or raise --max-memory.\n"
        f"For good play at any size, use the policy `learned`: "
        f"verify simulate {model.id} --policy learned"
    )
