"""Games that reach the branches of the rules, and as many rare situations as they can."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.conformance.live import survey_kernels as kernels
from verify.conformance.live.probes import Branch, ProbedMachine
from verify.conformance.live.survey_kernels import MOST_MOVES, SETS, SLOTS, SurveyJob
from verify.engines.native.codegen.buffers import Bytes, Halves, Words
from verify.engines.native.watches import NEVER, Truth
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.graph.explore import Origin
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.search.distance import Distances
from verify.search.guided import SLICE, Climber
from verify.search.scripts import Script


class Tour(NamedTuple):
    actions: list[Action]
    focus: int
    """After this many moves it is in the situation that it was made for."""


class Survey:
    def __init__(self, model: Model, setup: Setup, seed: int) -> None:
        machine = self.machine = ProbedMachine(model, setup)
        self.seed, probes, state = seed, machine.probes, machine.state()
        first_set = probes.array.size + len(machine.shape.actions)
        situations = first_set + SETS
        self._job = SurveyJob(
            run=machine.run(),
            script=Script(
                actions=Halves.zeros(MOST_MOVES),
                heads=Halves.zeros(len(model.moves) + 1),
                marks=Halves.zeros(len(machine.shape.actions)),
            ),
            moves=len(model.moves) + 1,
            no_start=machine.given(None),
            state=state,
            cells=Bytes(state.array.view(np.int8)),
            first_byte=machine.memory.spots[probes.array].first_byte,
            first_detail=probes.first_detail,
            first_action=probes.array.size,
            first_set=first_set,
            taken=Halves.zeros(MOST_MOVES),
            shown=Halves.zeros(probes.array.size + 3),
            hits=Words.zeros(situations),
            played=Bytes.zeros(situations),
            stamps=Words.zeros(situations),
            slot_of=Halves.of(np.full(situations, NEVER)),
            situations=Halves.zeros(SLOTS),
            lengths=Halves.zeros(SLOTS),
            games=Halves.zeros(SLOTS, MOST_MOVES),
            states=Words.zeros(SLOTS, machine.rules.packed_words),
            saved=machine.state(),
            best=Halves.zeros(MOST_MOVES),
        )
        self._job.run.dice = Dice(seed, setup.players).state
        self._tours = 0

    def explore(self, moves: int) -> None:
        """It stops sooner once it has long found nothing new, as in a small game."""
        job, first = self._job, self._job.work
        last_new = first + SLICE // 4
        while job.work - first < min(moves, 10 * (last_new - first)):
            known = job.slots
            kernels.explore(job, min(job.work + SLICE // 4, first + moves))
            last_new = job.work if job.slots > known else last_new

    def note(self, actions: Sequence[Action], is_played: bool = True) -> None:
        kernels.note(self._job, _numbers(actions), len(actions), is_played)

    def learn_from(self, other: "Survey") -> None:
        """What was played at one player count need not be at each."""
        ours, theirs = self._job.played.array, other._job.played.array
        if other.machine.probes.cells == self.machine.probes.cells:
            ours[-SETS:] |= theirs[-SETS:]
        for site, cells in self.machine.probes.spans.items():
            if same := other.machine.probes.spans.get(site):
                ours[cells.start : cells.stop] |= theirs[same.start : same.stop]

    def branches_of(self, games: Sequence[Sequence[Action]]) -> set[Branch]:
        """Those that exactly these games take."""
        self._job.played.array.fill(0)
        for actions in games:
            self.note(actions)
        return {one for one, cell in self.machine.probes.cells.items() if self._job.played[cell]}

    def knows(self, branch: Branch) -> bool:
        cell = self.machine.probes.cells.get(branch)
        return cell is not None and self._job.slot_of[cell] != NEVER

    def next_tour(self, only_branches: bool = False) -> Tour | None:
        """To a situation that no game has had: a branch, else one of the others, by turns."""
        job = self._job
        known = job.situations.array[: job.slots]
        slots = np.flatnonzero(job.played.array[known] == 0)
        waiting, lengths = known[slots], job.lengths.array[slots]
        hits, is_set = job.hits.array[waiting], waiting >= job.first_set
        # A near detail costs little, a rare one brings others along, and a common set matters most.
        turns = [
            (~is_set, lengths),
            (is_set, hits),
            (~is_set, lengths),
            (is_set, -hits),
            (~is_set, hits),
        ]
        self._tours += 1
        ways = [
            (waiting < job.first_detail, hits),
            turns[self._tours % len(turns)],
            (waiting >= 0, hits),
        ]
        for is_due, cost in ways[: 1 if only_branches else None]:
            if is_due.any():
                chosen = int(waiting[is_due][cost[is_due].argmin()])
                job.played[chosen] = 1
                return self.tour(self._game(chosen))
        return None

    def tour(self, opening: Sequence[Action]) -> Tour:
        kernels.tour(self._job, _numbers(opening), len(opening))
        return Tour(self._actions(self._job.taken.array[: self._job.length]), len(opening))

    def aim(self, branch: Branch, moves: int) -> list[Action] | None:
        """A guided search, by how far the conditions in front of the branch are from holding."""
        machine, probes = self.machine, self.machine.probes
        cell, code = probes.cells[branch], Distances(machine.program)
        distance = code.site(lambda one: ops.TRUE if probes.cell_of(one) == cell else None)
        is_set = ir.Local("probe", 0, 1)
        probe = ir.Function(
            "probe", (), [ir.Load(is_set, probes.array, (ir.Const(cell),))], (is_set,)
        )
        climber = Climber(
            Origin(Engine(machine.model, machine.setup)),
            code.function(distance),
            [Truth(probe, every_step=True)],
            seed=self.seed,
            machine=machine,
        )
        if self.knows(branch.opposite):
            climber.start_from(self._game(probes.cells[branch.opposite]))
        while climber.job.work < moves and not climber.is_hit:
            climber.advance(min(SLICE, moves))
        if not climber.is_hit:
            return None
        climber.shrink(climber.actions, moves // 4)
        return climber.actions

    def shortcuts(self, actions: Sequence[Action]) -> list[list[Action]]:
        """Shorter games whose last move has something in common with this one's; shortest first."""
        self.note(actions, is_played=False)
        job = self._job
        shown = [one for one in job.shown.array[: job.count].tolist() if job.slot_of[one] != NEVER]
        games = {tuple(self._game(one)): None for one in shown}
        return sorted((list(one) for one in games if len(one) < len(actions)), key=len)

    def cuts(self, actions: Sequence[Action], most: int) -> Iterator[list[Action]]:
        """The game without a run of its moves, where it stays legal and its last move alike.

        Of `most` tries, the longest runs come first.
        """
        job, numbers = self._job, _numbers(actions).array

        def last_set(kept: NDArray[np.int32]) -> int | None:
            kernels.note(job, Halves(kept), len(kept), False)
            return job.shown[job.count - 1] if job.count and job.length == len(kept) else None

        moves = np.array([id(action.move) for action in actions])
        runs = np.argwhere(np.triu(moves[:, None] == moves, 1))
        runs = runs[np.random.default_rng([self.seed, job.work]).permutation(len(runs))[:most]]
        wanted = last_set(numbers)
        for first, stop in sorted(runs.tolist(), key=lambda run: run[0] - run[1]):
            if wanted and last_set(kept := np.delete(numbers, slice(first, stop))) == wanted:
                yield self._actions(kept)

    def _game(self, situation: int) -> list[Action]:
        slot = self._job.slot_of[situation]
        return self._actions(self._job.games.array[slot, : self._job.lengths[slot]])

    def _actions(self, numbers: NDArray[np.int32]) -> list[Action]:
        return [self.machine.shape.actions[number] for number in numbers.tolist()]


def _numbers(actions: Sequence[Action]) -> Halves:
    return Halves.of([action.number for action in actions])
