"""Where a log or a program parts from the model, as JSON and in words."""

from collections.abc import Iterator

from verify.conformance.judge import Problem
from verify.engines.reference.narration import citation

MOST_LISTED = 20


def problem_json(problem: Problem) -> dict[str, object]:
    where = problem.where and str(problem.where)
    return {**vars(problem), "clauses": [one.id for one in problem.clauses], "where": where}


def grounds(problem: Problem) -> Iterator[str]:
    for clause in problem.clauses:
        yield f"  Clause {citation(clause)}"
    if problem.where:
        yield f"  In the model: {problem.where}"
    if moves := problem.legal_moves:
        more = f"; and {len(moves) - MOST_LISTED} more (see --json)" * bool(moves[MOST_LISTED:])
        yield f"  Legal here: {'; '.join(moves[:MOST_LISTED])}{more}"
