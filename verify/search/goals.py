"""What a search looks for, and how it tells that a game has got there."""

import functools
from dataclasses import dataclass

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.lowering.lower import lower, lower_hint, lower_property
from verify.engines.reference.divergence import DivergenceWatch
from verify.engines.reference.monitor import triggers
from verify.engines.reference.replay import Replay
from verify.language.claims import ClaimKind
from verify.language.sheet import Ending, Reading
from verify.model.members import Move, Property
from verify.model.model import Shape
from verify.search.distance import Distances
from verify.search.expression import Expression
from verify.support.errors import VerifyError, look_up


@dataclass(frozen=True, eq=False)
class Goal:
    """A step at which `claim` triggers; or with `option`, a move that it would change."""

    shape: Shape
    text: str
    claim: Property | None
    option: Reading | None = None
    hint: ir.Function | None = None
    """A number that is smaller nearer the goal. It takes the place of the derived distance."""

    @classmethod
    def expression(cls, shape: Shape, text: str) -> "Goal":
        """The expression is true at the start or after some step, automatic ones included."""
        parsed = Expression(shape, text)
        return cls(shape, parsed.text, parsed.claim)

    @classmethod
    def ending(cls, shape: Shape, id: str) -> "Goal":
        """An ending, or `unruled:QUESTION`."""
        outcome = look_up("ending", id, shape.model.outcomes)
        test = "ended" if isinstance(outcome, Ending) else "stopped"
        reached = {"wanted": outcome if isinstance(outcome, Ending) else type(outcome)}
        return cls(shape, f"the ending {id}", Expression(shape, f"{test}(wanted)", reached).claim)

    @classmethod
    def of(cls, shape: Shape, claim: Property) -> "Goal":
        """A witness of a `possible` property, or a violation of one that must hold."""
        if claim.kind is ClaimKind.CAN_LOOP:
            raise VerifyError(f"{claim.id} asks for a loop. `verify explore` finds those.")
        text = f"{'a witness' if claim.is_goal else 'a violation'} of {claim.id}"
        return cls(shape, text, claim, hint=lower_hint(lower(shape), claim))

    @classmethod
    def parting(cls, shape: Shape, question: str, option: str) -> "Goal":
        """A move after which this option parts from the readings that are played."""
        look_up(f"option of {question}", option, shape.model.options(question))
        reading = Reading(question, option)
        return cls(shape, f"a move that {reading} changes", None, reading)

    @functools.cached_property
    def distance(self) -> ir.Function:
        if self.hint:
            return self.hint
        program, claim = lower(self.shape), self.claim
        code = Distances(program)
        if claim is None:
            assert self.option
            reading = program.layout.readings[self.option.question]

            def reads(one: ir.Stmt) -> ir.Expr | None:
                return ops.TRUE if isinstance(one, ir.Load) and one.array is reading else None

            return code.function(code.site(reads))
        if claim.kind is ClaimKind.TERMINATES:
            return code.function(ops.ZERO)
        if not claim.moves:
            return code.function(code.result(lower_property(program, claim), (), claim.is_goal))

        def of_step(move: Move, arguments: list[ir.Expr]) -> ir.Expr:
            legal = code.result(program.moves[move].guard, arguments, True)
            holds = lower_property(program, claim, move)
            return ops.add(legal, code.result(holds, arguments, claim.is_goal))

        distances = (
            code.nearest(program.moves[move], functools.partial(of_step, move))
            for move in claim.moves
        )
        return code.function(functools.reduce(ops.least, distances))

    def reached(self, run: Replay, first: int = 0) -> int | None:
        """After how many moves, from `first` on, a game on the reference engine gets there."""
        if self.claim is not None:
            steps = run.events[first:]
            if first:
                # Where a search starts, only the state counts, and not the move that led to it.
                steps[0] = [steps[0][-1]._replace(before=None, action=None)]
            hits = (any(triggers(self.claim, event) for event in events) for events in steps)
            return next((step for step, is_hit in enumerate(hits, first) if is_hit), None)
        assert self.option
        watch = DivergenceWatch(run.engine, [self.option])
        parted = watch.follow(run.actions[first:], run.states[first] if first else None)
        return first + parted[self.option] if parted else None
