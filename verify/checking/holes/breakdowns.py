"""Finding each place where the model cannot go on, and an assumption that leads past it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.checking.holes.fault_search import guided_faults
from verify.checking.holes.games import Batch, Example, code_for, native_fault
from verify.checking.holes.study import Study
from verify.checking.holes.ways_on import Site, way_on
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.reference.playout import Dice
from verify.engines.smt.bounded import bounded
from verify.language.faults import FaultKind
from verify.model.assumptions import Assumption
from verify.model.setup import Setup
from verify.results.trace_file import MOST_ASSUMPTIONS
from verify.support.errors import BreakdownError

EXAMPLES = 60
"""Of one fault. An assumption may help in only a few of them."""
MOST_STATES = 100_000
DEPTH, DEPTH_BUDGET = 12, 1_000_000
DRAWN_UNKNOWNS = 10
_UNROLLED = FaultKind.EMPTY_ZONE, FaultKind.NO_MOVE, FaultKind.RANGE, FaultKind.TWO_ENDINGS


@dataclass(frozen=True)
class Breakdown:
    site: Site
    code: int
    """Of its fault in machine code."""
    example: Example
    under: tuple[Assumption, ...]
    """The assumptions that had been made when it was found."""
    despite: tuple[Assumption, ...]
    """Those among them that are for this site, and do not help here."""
    assumption: Assumption | None


def find_breakdowns(
    study: Study, fixed_unknowns: Sequence[str], stored: Sequence[Example]
) -> list[Breakdown]:
    """Adds to the study's assumptions."""
    finder = _Finder(study, fixed_unknowns)
    finder.play()
    while finder.meet(*(pair for one in stored for pair in finder.fault_in(one))):
        finder.play()
    for setup in study.ends:
        while finder.search(setup):
            finder.play()
    while any(finder.meet(*finder.faults(one)) for one in study.batches() if one.counts):
        finder.play()
    return finder.found


class _Finder:
    def __init__(self, study: Study, fixed_unknowns: Sequence[str]) -> None:
        self.study, self.fixed_unknowns = study, fixed_unknowns
        self.found: list[Breakdown] = []
        self.stops: set[int] = set()
        """The faults past which no assumption leads."""

    def play(self) -> None:
        while any(self.meet(*self.faults(batch)) for batch in self._batches()):
            self.study.progress("Playing on past holes", len(self.found), None)

    def search(self, setup: Setup) -> bool:
        """Whether it has made a new assumption, which may open the way to more."""
        search = Search(Machine(self.study.mended, setup), most_states=MOST_STATES).run()
        nearest = [(code_for(it), Example.of(setup, way)) for it, way in search.faults.values()]
        if self.meet(*nearest):
            return True
        if search.complete and not nearest and not self.study.model.unknowns:
            return False
        if self.study.moves and self.meet(*guided_faults(self.study, setup, self.stops).items()):
            return True
        return self.meet(*self._solved(setup))

    def meet(self, *faults: tuple[int, Example]) -> bool:
        """Take in games that break down. Gives whether there is a new assumption."""
        study, known = self.study, self.study.assumptions
        met = {*self.stops, *(code for code, _ in faults)}
        for code in dict.fromkeys(code for code, _ in faults if code not in self.stops):
            examples = [example for one, example in faults if one == code]
            # An assumption that was just made may have mended this too.
            examples = [one for one in examples if native_fault(study.mended, one) == code]
            if not examples:
                continue
            examples.sort(key=lambda one: len(one.numbers))
            site = Site.of(study.model, examples[0].replayed(study.mended))
            has_room = len(study.assumptions) < MOST_ASSUMPTIONS
            assumption = way_on(study, site, examples, met) if has_room else None
            earlier = (one.assumption for one in self.found if one.site == site)
            despite = tuple(filter(None, earlier))
            self.found.append(
                Breakdown(site, code, examples[0], study.assumptions, despite, assumption)
            )
            if assumption:
                study.assumptions += (assumption,)
            else:
                self.stops.add(code)
        return study.assumptions != known

    def fault_in(self, example: Example) -> Iterator[tuple[int, Example]]:
        """With the code that machine code gives it, whose words differ from the reference's."""
        run = example.replayed(self.study.mended)
        if run.fault:
            cut = Example.of(example.setup, run.actions)
            if code := native_fault(self.study.mended, cut):
                yield code, cut

    def _solved(self, setup: Setup) -> Iterator[tuple[int, Example]]:
        study, shape = self.study, self.study.mended.shape(setup)
        fixed = {name: setup.unknowns[name] for name in self.fixed_unknowns}
        for kind in _UNROLLED:
            study.progress("Solving", 0, None)
            answer = bounded(
                shape, kind, DEPTH, readings=setup.readings, unknowns=fixed, budget=DEPTH_BUDGET
            )
            if answer.setup and answer.actions is not None:
                yield from self.fault_in(Example.of(answer.setup, answer.actions))

    def _batches(self) -> Iterator[Batch]:
        study, model = self.study, self.study.mended
        yield from (study.random_games(model, setup, study.games) for setup in study.setups)
        for setup in (one for end in study.ends for one in self._other_unknowns(end)):
            yield study.random_games(model, setup, study.games // 10)

    def _other_unknowns(self, setup: Setup) -> list[Setup]:
        """Supplies run out where the numbers are lopsided, so each takes its extremes."""
        shape, dice = self.study.model.shape(setup), Dice(self.study.seed)
        fixed = {name: setup.unknowns[name] for name in self.fixed_unknowns}
        others = []
        for name, limits in (pair for pair in shape.unknowns.items() if pair[0] not in fixed):
            size = len(limits.default)
            for first in range(size):
                values = [limits.low] * size
                for at in range(first, first + (size if limits.total else 1)):
                    spare = limits.total - sum(values) if limits.total else limits.high
                    values[at % size] = min(limits.high, limits.low + spare)
                others.append(replace(setup, unknowns={**setup.unknowns, name: tuple(values)}))
        for _ in range(DRAWN_UNKNOWNS * bool(others)):
            others.append(shape.draw_setup(dice.between, setup.readings, fixed))
        return list(filter(shape.allows, dict.fromkeys(others)))

    def faults(self, batch: Batch) -> Iterator[tuple[int, Example]]:
        played = batch.play()
        codes = {game: code_for(fault) for game, fault in played.faults.items()}
        for code in dict.fromkeys(one for one in codes.values() if one not in self.stops):
            games = [game for game, one in codes.items() if one == code]
            for game in {min(games, key=played.moves.__getitem__), *games[: EXAMPLES - 1]}:
                example = batch.example(game, played.moves[game])
                if batch.policies and not native_fault(batch.machine.model, example):
                    raise BreakdownError(played.faults[game])  # It is the policy's own.
                yield code, example
