"""The policy `learned`, which is trained at first need and then kept."""

import functools
import pickle
from collections.abc import Sequence
from pathlib import Path

from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.ir.program import Program
from verify.compiler.lowering.observations import lower_observations
from verify.engines.native import kernels, minds
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.kernels.engine import (
    action_of,
    apply,
    begin,
    keep_preferred,
    list_legal,
)
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.machine import Machine, MindfulPolicy
from verify.engines.native.minds.seating import seat_minds
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.learning.meanings import inputs_of
from verify.players.learning.training import Training, train
from verify.support.cache import Cache
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

_cache = Cache("learned", most_bytes=500 * 2**20)
_at_hand: dict[str, Training] = {}
"""For a process that cannot write to the cache."""
_MOST_AT_HAND = 16


class Learned(MindfulPolicy):
    def __init__(self, name: str, machine: Machine, training: Training) -> None:
        self.name, self.machine, self.games = name, machine, training.games
        self.about = f"Has learnt from {training.games:,} games against itself."
        self._network = training.network()

    def take_seats(self, machine: Machine, run: Runner, policies: Sequence[Policy]) -> None:
        wirings = inputs_of(machine.program).wirings
        seats = {seat: one for seat, one in enumerate(policies) if isinstance(one, Learned)}
        if any(one.machine.shape is not machine.shape for one in seats.values()):
            fix = "Give its name, so that it learns this one."
            raise VerifyError(f"This policy {self.name} has learnt another game or size. {fix}")
        seat_minds(machine, run, {seat: (wirings[seat], it._network) for seat, it in seats.items()})

    def preferred_after(self, actions: Sequence[Action]) -> list[Action]:
        """What it would pick among, had it sat at the table from the set-up on."""
        run, state = self._run, self.machine.state()
        fault = begin(run, state, self.machine.given(None))
        for action in actions:
            fault = fault or list_legal(run, state) or apply(run, state, action.number)
        if fault := fault or list_legal(run, state) or keep_preferred(run, state):
            raise fault_of(fault)
        return [self.machine.shape.actions[action_of(run.choices[at])] for at in range(run.count)]

    @functools.cached_property
    def _run(self) -> Runner:
        return self.machine.run(policies=[self] * self.machine.shape.players)


def learned(
    model: Model,
    setup: Setup,
    name: str,
    seed: int = 0,
    threads: int = 1,
    progress: Progress = no_progress,
) -> Learned:
    machine = Machine(model, setup)
    key = repr((_digest(machine.program), machine.program.layout.encode_setup(setup), seed))
    if key not in _at_hand:
        if len(_at_hand) == _MOST_AT_HAND:
            del _at_hand[next(iter(_at_hand))]
        if content := _cache.read(key):
            _at_hand[key] = pickle.loads(content)
        else:
            _at_hand[key] = train(machine, seed, threads, progress, f"{model.id}: learning")
            _cache.write(key, pickle.dumps(_at_hand[key]))
    return Learned(name, machine, _at_hand[key])


@functools.lru_cache(maxsize=64)
def _digest(program: Program) -> str:
    """Of what the rules mean and who sees what. A comment, a property or a policy is no part."""
    codes = [code for own in program.moves.values() for code in (own.guard, own.effect, own.actor)]
    functions = [program.set_up, program.score, program.wins, *filter(None, codes)]
    functions += lower_observations(program).functions if program.shape.has_secrets else ()
    sharing, shape = inputs_of(program).sharing.first, program.shape
    return digest_of_functions(
        functions,
        [(move.kind, sorted(own.during or ())) for move, own in program.moves.items()],
        [[one.secret for one in own] for own in shape.parameters.values()],
        [(spot.name, spot.part.audience.function.__name__) for spot in shape.hidden],
        (program.layout.state, sharing.data, sharing.indices, sharing.indptr, _learner()),
    )


def _learner() -> list[bytes]:
    folders = (Path(one).parent for one in (__file__, minds.__file__, kernels.__file__))
    return [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.py"))]
