"""Proving that the engine's limit on automatic steps in a row is never passed."""

from collections.abc import Iterator, Sequence

import networkx as nx

from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS
from verify.engines.smt.attempt import Attempt, Reason
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.decide import follows_easily, open_goals
from verify.engines.smt.induction import Induction
from verify.engines.smt.logic import at_most, both, has_value, implies, less
from verify.engines.smt.system import System, Transition, cells_of
from verify.engines.smt.terms import FALSE, TRUE, Term, scale, total
from verify.language.moves import MoveKind
from verify.results.trace import Step

Edge = tuple[Transition, Transition]


class _NoMeasure(Exception):
    def __init__(self, cycle: Sequence[Transition]) -> None:
        self.cycle = cycle


def prove_stopping(induction: Induction, measures: Sequence[Term], budget: SolverBudget) -> Attempt:
    """Bound the longest run: by which step can follow which, and in a cycle by a falling number."""
    chains = _Chains(induction, [*measures, *_plain_measures(induction.system)], budget)
    try:
        longest = chains.longest(chains.graph())
    except OutOfBudget:
        return Attempt(False, reason=Reason.BUDGET)
    except _NoMeasure as stuck:
        names = ", ".join(dict.fromkeys(step.move.id for step in stuck.cycle))
        hint = f"these steps may follow each other, and no field rises or falls steadily: {names}"
        return Attempt(False, 0, Reason.INDUCTION, Step(stuck.cycle[0].move.id), hint)
    argument = f"at most {longest:,} automatic steps run in a row"
    if longest > MOST_AUTOMATIC_STEPS:
        hint = f"they stop, but all that is shown is that {argument}"
        return Attempt(False, reason=Reason.INDUCTION, hint=hint)
    return Attempt(True, argument=argument)


def _plain_measures(system: System) -> Iterator[Term]:
    slots = [row.slots for row in system.layout.rows.values()]
    for array in system.layout.state:
        if array not in slots:
            amount = total(cells_of(array, system.state))
            yield from (amount, scale(amount, -1))


class _Chains:
    def __init__(self, induction: Induction, measures: list[Term], budget: SolverBudget) -> None:
        self.induction, self.system, self.budget = induction, induction.system, budget
        self.measures = sorted(dict.fromkeys(measures), key=lambda one: one.high - one.low)
        self._shown: dict[tuple[Edge, Term], bool] = {}

    def graph(self) -> "nx.DiGraph[Transition]":
        steps = [one for one in self.system.transitions if one.move.kind is MoveKind.AUTOMATIC]
        graph: nx.DiGraph[Transition] = nx.DiGraph()
        graph.add_nodes_from(steps)
        graph.add_edges_from((a, b) for a in steps for b in steps if not self.holds((a, b), FALSE))
        return graph

    def holds(self, edge: Edge, claim: Term) -> bool:
        """Whether the claim is shown for each step of the first that the second follows."""
        if (edge, claim) not in self._shown:
            self._shown[edge, claim] = claim is TRUE or self._show(edge, claim)
        return self._shown[edge, claim]

    def _show(self, edge: Edge, claim: Term) -> bool:
        first, second = edge
        step = second.before(self.system.step)
        fits = TRUE if step.support else has_value(self.system.step, step.low)
        goal = implies(first.after(both(fits, self.system.enabled(second.move))), claim)
        facts = [*self.induction.before(first), *self.induction.after(first)]
        goals = open_goals(goal, facts)
        return not goals or follows_easily(goals, facts, self.budget).impossible

    def longest(self, graph: "nx.DiGraph[Transition]") -> int:
        """The most steps on a walk through the graph."""
        groups = nx.condensation(graph)
        most: dict[int, int] = {}
        for group in nx.topological_sort(groups):
            members = [step for step in graph if step in groups.nodes[group]["members"]]
            inner: nx.DiGraph[Transition] = nx.DiGraph()
            inner.add_nodes_from(members)
            inner.add_edges_from((a, b) for a in members for b in graph[a] if b in members)
            earlier = max((most[other] for other in groups.predecessors(group)), default=0)
            most[group] = earlier + (self.in_cycle(inner) if inner.edges else 1)
        return max(most.values(), default=0)

    def in_cycle(self, graph: "nx.DiGraph[Transition]") -> int:
        """Edges on which a measure falls are taken only so often, if no other edge raises it."""
        edges: list[Edge] = list(graph.edges)
        for measure in self.measures:
            moved = {a: (a.after(measure), a.before(measure)) for a in graph}
            if all(new is old for new, old in moved.values()):
                continue
            never_rises = [(edge, at_most(*moved[edge[0]])) for edge in edges]
            never_rises.sort(key=lambda pair: pair[1].support.bit_count())
            if all(self.holds(*pair) for pair in never_rises):
                falling = [edge for edge in edges if self.holds(edge, less(*moved[edge[0]]))]
                if falling:
                    graph.remove_edges_from(falling)
                    return (measure.high - measure.low + 1) * self.longest(graph)
        raise _NoMeasure(list(graph))
