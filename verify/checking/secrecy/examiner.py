"""Holding games and pairs of games against the properties about hidden information."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from verify.checking.findings import CandidateTrace
from verify.checking.secrecy.carrying import carried
from verify.checking.secrecy.games import Edge, Games, Node, Path
from verify.checking.secrecy.leaks import differ, explain_leak
from verify.checking.secrecy.order import drawn_choices, open_choices, order_matters
from verify.checking.secrecy.reveals import tell_apart
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.engines.reference.playout import Dice, preferred, rating
from verify.language.built_in import ANY_ORDER, FAIR_POLICIES, HIDDEN
from verify.language.faults import Fault
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.results.engine_names import REFERENCE
from verify.results.trace import Step
from verify.support.errors import Location

ORDERS_A_STATE = 4


@dataclass
class Examiner:
    """Keeps the shortest violation of each property, over any number of setups."""

    wanted: Collection[str]
    dice: Dice
    found: dict[str, CandidateTrace] = field(default_factory=dict)

    def begin(self, engine: Engine) -> Path | None:
        self.engine, self.games = engine, Games(engine)
        self._examined: set[Edge | Node] = set()
        return self.games.start()

    @property
    def is_done(self) -> bool:
        return set(self.found) >= set(self.wanted)

    def made(self, path: Path, action: Action) -> Path | None:
        """The game after a move, unless that faults."""
        if (edge := self.games.edge(path.node, action)) is None:
            return None
        after = path.then(edge)
        if edge not in self._examined:
            self._examined.add(edge)
            for reason in carried(self.engine, edge.events[0]):
                move = action.move
                place = f"At step {len(after.actions)}, in the move {move.id} ({move.where})"
                self._note(HIDDEN, after, None, f"{place}: {reason}", move.where)
            for seat in range(0 if self.engine.model.shows_mover else self.engine.shape.players):
                if edge.shown(seat) is None and differ(seat, edge, None, path):
                    self._leak(seat, after, path)
        return after

    def stay_alike(self, seat: int, ours: Path, theirs: Path) -> bool:
        """The games have looked the same, and so have their last moves."""
        assert ours.edge and theirs.edge and ours.before
        if ours.edge is theirs.edge:
            return True
        if tell_apart(self.engine, seat, ours.edge, theirs.edge):
            return False
        if is_leak := differ(seat, ours.edge, theirs.edge, ours.before):
            self._leak(seat, ours, theirs)
        return not is_leak

    def try_policies(self, seat: int, ours: Path, theirs: Path) -> None:
        nodes = ours.node, theirs.node
        if FAIR_POLICIES not in self.wanted or ours.node.mover != seat or nodes[0] is nodes[1]:
            return
        for policy in self.engine.model.policies.values():
            try:
                picks = [[it.action for it in preferred(policy, n.state, n.choices)] for n in nodes]
            except Fault:
                continue
            if picks[0] != picks[1]:
                first, second = (listed(f"'{Step.of(it)}'" for it in own[:3]) for own in picks)
                where = _peeking(policy, *nodes)
                reason = (
                    f"After step {len(ours.actions)} two games look the same to seat {seat}, yet "
                    f"the policy {policy.name} ({where}) prefers {first} in one, and {second} in "
                    "the other."
                )
                self._note(FAIR_POLICIES, ours, theirs, reason, where)

    def try_orders(self, path: Path, most: int = ORDERS_A_STATE) -> bool:
        """Whether all choices were tried in all orders."""
        node = path.node
        move = node.choices[0].action.move if node.choices else None
        if ANY_ORDER not in self.wanted or not (move and move.is_simultaneous):
            return True
        try:
            choices = open_choices(self.engine, node.state, move)
        except Fault:
            return True
        every = (
            order
            for it in itertools.product(*filter(None, choices.values()))
            for order in itertools.permutations(it)
        )
        orders: list[Sequence[Action]] = list(itertools.islice(every, most + 1))
        if not (is_whole := len(orders) <= most):
            orders = [drawn_choices(choices, self.dice) for _ in range(most)]
        for actions in orders if len(choices) > 1 else ():
            self.games.work += 2 * len(actions) * self.engine.shape.width
            if difference := order_matters(self.engine, node.state, actions):
                reason = f"After step {len(path.actions)} the order matters: {difference}."
                self._note(ANY_ORDER, path, None, reason, move.where)
                break
        return is_whole

    def _leak(self, seat: int, ours: Path, theirs: Path) -> None:
        if self._is_shortest(HIDDEN, ours):
            self._note(HIDDEN, ours, theirs, *explain_leak(self.engine, seat, ours, theirs))

    def _is_shortest(self, id: str, path: Path) -> bool:
        known = self.found.get(id)
        return id in self.wanted and (not known or len(path.actions) < len(known.trace.steps))

    def _note(self, id: str, ours: Path, theirs: Path | None, reason: str, where: Location) -> None:
        if self._is_shortest(id, ours):
            twin = theirs and self.games.trace(theirs)
            self.found[id] = CandidateTrace(
                id, self.games.trace(ours), REFERENCE, reason, twin, where
            )


def _peeking(policy: Policy, ours: Node, theirs: Node) -> Location:
    """The first rating that differs."""
    for action, _ in ours.choices:
        if rating(policy, ours.state, action) != rating(policy, theirs.state, action):
            return Location.of(policy.ratings[action.move.run.__name__])  # type: ignore[arg-type]
    return policy.where
