"""Proving that steps come to a stop: the automatic ones within the engine's limit, or all."""

import itertools
from collections.abc import Iterator, Sequence

import networkx as nx

from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS
from verify.engines.smt.amounts import Amounts
from verify.engines.smt.attempt import Attempt, Reason
from verify.engines.smt.budget import OutOfBudget, SolverBudget
from verify.engines.smt.decide import follows_easily, open_goals
from verify.engines.smt.induction import Induction
from verify.engines.smt.logic import at_most, both, has_value, implies, less
from verify.engines.smt.system import System, Transition, cells_of
from verify.engines.smt.terms import FALSE, TRUE, Term, scale, total
from verify.language.moves import MoveKind
from verify.results.trace import Step

MOST_PAIRED = 8
Edge = tuple[Transition, Transition]


class _NoMeasure(Exception):
    def __init__(self, cycle: Sequence[Transition]) -> None:
        names = ", ".join(dict.fromkeys(step.move.id for step in cycle))
        hint = f"these steps may follow each other, and no field rises or falls steadily: {names}"
        self.attempt = Attempt(False, 0, Reason.INDUCTION, Step(cycle[0].move.id), hint)


def prove_stopping(induction: Induction, measures: Sequence[Term], budget: SolverBudget) -> Attempt:
    """Bound the longest run: by which step can follow which, and in a cycle by a falling number."""
    chains = _Chains(induction, [*measures, *_plain_measures(induction.system)], budget)
    automatic = [it for it in induction.system.transitions if it.move.kind is MoveKind.AUTOMATIC]
    try:
        longest = chains.longest(chains.graph(automatic))
    except OutOfBudget:
        return Attempt(False, reason=Reason.BUDGET)
    except _NoMeasure as stuck:
        return stuck.attempt
    argument = f"at most {longest:,} automatic steps run in a row"
    if longest > MOST_AUTOMATIC_STEPS:
        hint = f"they stop, but all that is shown is that {argument}"
        return Attempt(False, reason=Reason.INDUCTION, hint=hint)
    return Attempt(True, argument=argument)


def prove_ending(induction: Induction, budget: SolverBudget) -> Attempt:
    """No game goes on for ever, since each cycle of steps uses up a zone, a board or a number."""
    system = induction.system
    amounts = list(Amounts(system).totals())
    sizes = [one.term for one in amounts if one.term.is_count]
    measures = [scale(one.term, sign) for one in amounts for sign in (1, -1)]
    measures += map(total, itertools.combinations(sizes[:MOST_PAIRED], 2))
    chains = _Chains(induction, measures, budget)
    try:
        chains.longest(chains.graph(system.transitions))
    except OutOfBudget:
        return Attempt(False, reason=Reason.BUDGET)
    except _NoMeasure as stuck:
        return stuck.attempt
    return Attempt(True)


def _plain_measures(system: System) -> Iterator[Term]:
    slots = [row.slots for row in system.layout.rows.values()]
    for array in system.layout.state:
        if array not in slots:
            amount = total(cells_of(array, system.state))
            yield from (amount, scale(amount, -1))
    yield from (scale(one.term, sign) for one in Amounts(system).totals() for sign in (1, -1))


class _Chains:
    def __init__(self, induction: Induction, measures: list[Term], budget: SolverBudget) -> None:
        self.induction, self.system, self.budget = induction, induction.system, budget
        self.measures = sorted(dict.fromkeys(measures), key=lambda one: one.high - one.low)
        self._shown: dict[tuple[Edge, Term], bool] = {}

    def graph(self, steps: Sequence[Transition]) -> "nx.DiGraph[Transition]":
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
        # The second step's arguments are not known, and must not be taken for the first's.
        is_due = self.system.is_asked if second.move.parameters else self.system.enabled
        goal = implies(first.after(both(fits, is_due(second.move))), claim)
        facts = [*self.induction.before(first), *self.induction.after(first)]
        goals = open_goals(goal, facts)
        tries = [facts, [*facts, *first.definitions]][: 1 + bool(first.definitions)]
        return not goals or any(follows_easily(goals, it, self.budget).impossible for it in tries)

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
