"""Places where the model's code fixes an order. Each gets a question that turns it round."""

import ast
import copy
import itertools
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verify.language.moves import MoveKind, require
from verify.language.sheet import SILENT, Ending, Question, Reading, option
from verify.model.members import Move
from verify.model.model import Model
from verify.model.rewriting import Line, Rewriter, Suite, lines_of, parsed
from verify.model.source import Source, guard_calls


@dataclass(frozen=True, eq=False)
class OrderSite:
    line: Line
    turn_round: Callable[[Rewriter, str], None]
    """Takes the condition under which to do so."""
    steps: tuple[Move, Move] | None = None
    """Two automatic steps, of which the first is declared first."""
    endings: tuple[Ending, ...] = ()
    """Those of two branches, of which the first is tested first."""
    picks_seat: bool = False
    """Whether it takes the first of several seats that are level."""


def order_sites(model: Model) -> list[OrderSite]:
    lines = list(lines_of(model))
    return [*_steps(model, lines), *_branches(model, lines), *_seats(lines)]


def add_questions(rewriter: Rewriter, sites: Sequence[OrderSite]) -> list[Reading]:
    """Gives for each site the option that turns it round."""
    readings = []
    for number, site in enumerate(sites):
        question = _question(f"OrderOfSite{number}", rewriter.model)
        rewriter.questions.append(question)
        site.turn_round(rewriter, f"{site.line.game}.reads({rewriter.name(question['OTHER'])})")
        readings.append(question["OTHER"].reading)
    return readings


def _question(name: str, model: Model) -> type[Question]:
    def fill(members: dict[str, Any]) -> None:
        members["__module__"] = __name__
        members["AS_WRITTEN"], members["OTHER"] = option(""), option("")

    terms = {"kind": SILENT, "cites": next(iter(model.game.clauses))}
    return types.new_class(name, (Question,), terms, fill)


def _steps(model: Model, lines: Sequence[Line]) -> Iterator[OrderSite]:
    """A step without a guard is what happens otherwise, and so is in no race."""
    automatic = (one for one in model.moves.values() if one.kind is MoveKind.AUTOMATIC)
    guarded = [one for one in automatic if any(guard_calls(one.source, one.source.tree))]
    for first, second in itertools.combinations(guarded, 2):
        own = [one for one in lines if one.source.tree is first.source.tree]
        if own and not (
            first.during and second.during and set(first.during).isdisjoint(second.during)
        ):
            yield _step_site(own[0], first, second)


def _step_site(line: Line, first: Move, second: Move) -> OrderSite:
    def turn_round(rewriter: Rewriter, is_other: str) -> None:
        is_due = f"{line.game}.step in {rewriter.name(second.during)}" if second.during else "True"
        gives_way = f"{is_other} and {is_due} and {rewriter.guard(second)}({line.game}) > 0"
        guard = parsed(f"{rewriter.name(require)}(not ({gives_way}))", line.node)
        rewriter.edit(line, lambda own, rest: (guard + own, rest))

    return OrderSite(line, turn_round, steps=(first, second))


def _branches(model: Model, lines: Sequence[Line]) -> Iterator[OrderSite]:
    """`if a: end(A)`, with `b: end(B)` in an `elif`, or in a later `if` that a return skips."""
    for line in (one for one in lines if isinstance(one.node, ast.If)):
        ours = endings_in(model, line.source, line.node.body)
        for other in _skipped(line) if ours else ():
            if (theirs := endings_in(model, line.source, other.body)) and theirs[0] is not ours[0]:
                yield _branch_site(line, other, (ours[0], theirs[0]))


def _skipped(line: Line) -> Iterator[ast.If]:
    later = list(line.node.orelse)
    if isinstance(line.node.body[-1], ast.Return):
        suites = (getattr(one, "body", None) for one in ast.walk(line.source.tree))
        suite = next(
            (one for one in suites if isinstance(one, list) and line.node in one), [line.node]
        )
        later += suite[suite.index(line.node) + 1 :]
    while later and isinstance(branch := later.pop(0), ast.If):
        yield branch
        later[:0] = branch.orelse


def endings_in(model: Model, source: Source, body: Suite) -> list[Ending]:
    nodes = (node for one in body for node in ast.walk(one) if isinstance(node, ast.Attribute))
    return [one for one in map(source.resolve, nodes) if isinstance(one, model.game.endings)]


def _branch_site(line: Line, other: ast.If, endings: tuple[Ending, Ending]) -> OrderSite:
    def turn_round(rewriter: Rewriter, is_other: str) -> None:
        def edit(own: Suite, rest: Suite) -> tuple[Suite, Suite]:
            [kept] = parsed(f"not ({is_other} and ({ast.unparse(other.test)}))", line.node)
            branch: Any = own[-1]
            branch.test = ast.BoolOp(ast.And(), [branch.test, kept.value])
            return own, rest

        rewriter.edit(line, edit)

    return OrderSite(line, turn_round, endings=endings)


def _seats(lines: Sequence[Line]) -> Iterator[OrderSite]:
    for line in lines:
        node = line.node
        if isinstance(node, ast.For) and _is_seats(node.iter):
            # A list that is built seat by seat is read by seat.
            if not any(_grows_a_list(one) for one in ast.walk(node)):
                yield _seat_site(line, picks_seat=False)
        elif not hasattr(node, "body") and not isinstance(node, ast.Match) and _by_key(node):
            yield _seat_site(line, picks_seat=True)


def _is_seats(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(_, "seats"):
            return True
        case ast.Call(ast.Name("range"), [ast.Attribute(_, "player_count")]):
            return True
    return False


def _grows_a_list(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name(), "append")) | ast.AugAssign(_, _, ast.List()):
            return True
    return False


def _by_key(statement: ast.stmt) -> list[tuple[Any, str]]:
    """Where it holds the seats that `max`, `min` or `sorted` go through: a node and its field."""
    found: list[tuple[Any, str]] = []
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name("max" | "min" | "sorted"), [items], keywords):
                if not any(one.arg == "key" for one in keywords):
                    continue
                if _is_seats(items):
                    found.append((node, "args"))
                found += (
                    (it, "iter") for it in getattr(items, "generators", ()) if _is_seats(it.iter)
                )
    return found


def _seat_site(line: Line, picks_seat: bool) -> OrderSite:
    def turn_round(rewriter: Rewriter, is_other: str) -> None:
        def edit(own: Suite, rest: Suite) -> tuple[Suite, Suite]:
            [branch] = parsed(
                f"if {is_other}: range({line.game}.player_count - 1, -1, -1)", line.node
            )
            backwards, turned = branch.body[0].value, copy.deepcopy(own)
            for node, part in _by_key(turned[-1]) if picks_seat else [(turned[-1], "iter")]:
                setattr(node, part, [backwards] if part == "args" else backwards)
            branch.body, branch.orelse = turned, own
            return [branch], rest

        rewriter.edit(line, edit)

    return OrderSite(line, turn_round, picks_seat=picks_seat)
