"""Ways to play on where the rules have a hole. Each is an edit of the model, for all engines."""

import ast
import copy
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from verify.language.audiences import NOBODY
from verify.language.fields import Declaration, state
from verify.language.moves import MoveKind, MoveMark, require
from verify.language.names import id_of, kebab
from verify.model.annotations import read_hint
from verify.model.members import Move
from verify.model.model import Model
from verify.model.rewriting import Line, Rewriter, Suite, lines_of, parsed
from verify.model.source import guard_calls
from verify.model.structure import Cell, ListOf, RecordOf, Structure
from verify.support.errors import VerifyError, look_up

_STUCK = "nobody_can_move"


class Way(Enum):
    """The first five are `at` a step in which nothing is legal, and the others at a statement."""

    RESHUFFLE = "reshuffle"
    """Using the zone that is emptied, and the one that is filled."""
    GO_WITHOUT = "go-without"
    """Using a chance move, and perhaps an automatic step that then runs whatever its guard says."""
    MOVE_ON = "move-on"
    """Using such an automatic step."""
    NEXT_STEP = "next-step"
    """Using the step that follows."""
    PASS = "pass"
    """Using the field that holds the mover."""
    SKIP = "skip"
    """Using the number of one of `shortages`."""
    CAP = "cap"
    FIRST_ENDING = "first-ending"


_WORDS = {
    Way.RESHUFFLE: "`{0}` is shuffled into a new `{1}`",
    Way.GO_WITHOUT: "`{0}` goes on without a card",
    Way.MOVE_ON: "play goes on with `{0}`",
    Way.NEXT_STEP: "nothing happens, and play goes on at the step `{0}`",
    Way.PASS: "the next player who can move does so instead",
    Way.SKIP: "`{method}` does without the missing card",
    Way.CAP: "the number in `{method}` stops at its limit",
    Way.FIRST_ENDING: "the earlier ending counts, and not that of `{method}`",
}


@dataclass(frozen=True)
class Assumption:
    """Plain data, by id. It names parts of the model, and never holds code."""

    way: Way
    at: str
    using: tuple[str, ...] = ()

    def __str__(self) -> str:
        words = _WORDS[self.way].format(*self.using, "", "", method=self.at.partition(":")[0])
        moves_on = self.way is Way.GO_WITHOUT and self.using[1:]
        return f"{words}, and then `{self.using[1]}` follows" if moves_on else words

    @property
    def narration(self) -> str:
        """What is told each time that a game rests on it."""
        return f"The rules do not say what happens now. By assumption, {self}"


@functools.lru_cache(maxsize=32)
def assuming(model: Model, assumptions: tuple[Assumption, ...]) -> Model:
    """Where the model would break down, this one plays on. Up to there the two are the same."""
    if not assumptions:
        return model
    rewriter = Rewriter(model)
    assume(rewriter, assumptions)
    return rewriter.derived()


def assume(
    rewriter: Rewriter, assumptions: Sequence[Assumption], marks: Sequence[str] = ()
) -> None:
    """Each of the `marks` is run with its assumption. It is a statement about `{game}`."""
    numbered = enumerate(zip(assumptions, marks or [""] * len(assumptions), strict=True))
    # A skip takes the statements after it along, and so must be the last edit of its own.
    for number, (one, mark) in sorted(numbered, key=lambda it: it[1][0].way is Way.SKIP):
        note = f"{{game}}.tell({rewriter.name(one.narration)}); {mark}"
        try:
            if one.way in (Way.SKIP, Way.CAP, Way.FIRST_ENDING):
                lines = {line.id: line for line in lines_of(rewriter.model)}
                _edit_statement(rewriter, one, look_up("statement", one.at, lines), note)
            else:
                _add_step(rewriter, one, f"assumption_{number}", note)
        except (VerifyError, ValueError) as error:
            reason = error if isinstance(error, VerifyError) else "It names too many or too few."
            raise VerifyError(f"The assumption '{one.way.value}' does not fit: {reason}") from error


def step_ids(model: Model) -> dict[str, Enum | None]:
    """A game without steps has the one step ''."""
    during = next((move.during for move in model.moves.values() if move.during), None)
    return {id_of(one): one for one in type(during[0])} if during else {"": None}


def moves_during(model: Model, step: Enum | None) -> list[Move]:
    return [move for move in model.moves.values() if move.during is None or step in move.during]


def shortages(statement: ast.stmt) -> list[str]:
    """For each card that the statement always takes or looks at, when it is missing."""
    found = []
    for node in _always_evaluated(statement):
        match node:
            case ast.Call(ast.Attribute(zone, "pop"), [], []):
                found.append(f"len({ast.unparse(zone)}) == 0")
            case ast.Call(ast.Attribute(zone, "pop"), [index], []) | ast.Subscript(
                zone, ast.Constant() | ast.UnaryOp(_, ast.Constant()) as index
            ):
                size = f"len({ast.unparse(zone)})"
                found.append(f"not -{size} <= ({ast.unparse(index)}) < {size}")
            case ast.Call(ast.Attribute(zone, "remove"), [card, copies], []):
                found.append(f"{_count(zone, card)} < ({ast.unparse(copies)})")
            case ast.Call(ast.Attribute(zone, "remove" | "remove_last" | "move"), [card, *_]):
                found.append(f"{_count(zone, card)} == 0")
    return [one for one in found if ".pop(" not in one]


def _count(zone: ast.expr, card: ast.expr) -> str:
    return f"{ast.unparse(zone)}.count({ast.unparse(card)})"


def _always_evaluated(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    match node:
        case ast.BoolOp(_, [first, *_]) | ast.IfExp(first):
            yield from _always_evaluated(first)
        case ast.GeneratorExp() | ast.ListComp() | ast.Lambda() | ast.While():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr | ast.keyword):
                    yield from _always_evaluated(child)


def _edit_statement(rewriter: Rewriter, one: Assumption, line: Line, note: str) -> None:
    node, game, note = line.node, line.game, note.format(game=line.game)
    match one.way, node:
        case Way.SKIP, _:
            [number] = one.using
            choices = {str(n): it for n, it in enumerate(shortages(node), 1)}
            is_missing = look_up(f"card of {line.id}", number, choices)

            def edit(own: Suite, rest: Suite) -> tuple[Suite, Suite]:
                [branch] = parsed(f"if {is_missing}: {note}", node)
                branch.body += _without(copy.deepcopy(rest), _names(node, ast.Store))
                branch.orelse = own + rest
                return [branch], []

        case Way.FIRST_ENDING, ast.Expr(ast.Call(ast.Attribute(_, "end"), [ending])):

            def edit(own: Suite, rest: Suite) -> tuple[Suite, Suite]:
                is_second = f"{game}.over and not {game}.ended({ast.unparse(ending)})"
                [branch] = parsed(f"if {is_second}: {note}", node)
                branch.orelse = own
                return [branch], rest

        case Way.CAP, ast.Assign([target], value) | ast.AugAssign(target, _, value):
            if isinstance(node, ast.AugAssign):
                value = ast.BinOp(target, node.op, value)
            declared = _declaration(rewriter.model, target)
            low, high = (_size(rewriter, end, game) for end in (declared.low, declared.high))
            text = f"""uncapped_ = {ast.unparse(value)}
if not {low} <= uncapped_ <= {high}: {note}
{ast.unparse(target)} = max({low}, min({high}, uncapped_))"""

            def edit(own: Suite, rest: Suite) -> tuple[Suite, Suite]:
                return parsed(text, node), rest

        case _:
            raise VerifyError(f"{line.where} is another kind of statement.")
    rewriter.edit(line, edit)


def _declaration(model: Model, target: ast.expr) -> Declaration:
    while isinstance(target, ast.Subscript):
        target = target.value
    declared = _numbers(model.shape(model.setup()).structure)
    return look_up("number", getattr(target, "attr", ""), dict(declared))


def _numbers(part: Structure) -> Iterator[tuple[str, Declaration]]:
    if isinstance(part, ListOf):
        yield from _numbers(part.item)
    elif isinstance(part, RecordOf):
        for name, field in part.fields.items():
            if isinstance(one := getattr(part.of, name, None), Declaration) and one.low is not None:
                yield name, one
            yield from _numbers(field)


def _size(rewriter: Rewriter, size: object, game: str) -> str:
    return rewriter.name(size) + f"({game})" * callable(size)


def _add_step(rewriter: Rewriter, one: Assumption, name: str, note: str) -> None:
    model = rewriter.model
    step = look_up("step", one.at, step_ids(model))
    moves = [move for move in moves_during(model, step) if move.kind is not MoveKind.AUTOMATIC]
    named = [look_up("move", id, model.moves) for id in one.using if one.way in _USING_MOVES]
    like, *_ = (*named, *moves, *model.moves.values())
    game, fields = like.source.tree.args.args[0].arg, model.shape(model.setup()).structure.fields
    by_id = {kebab(field): field for field in fields}
    can_move = " or ".join(_is_legal(rewriter, move, game) for move in moves) or "False"
    guard, effect = f"not ({can_move})", note.format(game=game)
    if one.way is Way.RESHUFFLE:
        source, target = (f"{game}.{look_up('zone', id, by_id)}" for id in one.using)
        guard = f"len({source}) > 0 and len({target}) == 0 and {guard}"
        effect += f"\n{source}.move_all({target})"
    elif one.way is Way.NEXT_STEP:
        [following] = (look_up("step", id, step_ids(model)) for id in one.using)
        effect += f"\n{game}.step = {rewriter.name(following)}"
    elif one.way is Way.PASS:
        [mover] = (look_up("field", id, by_id) for id in one.using)
        if not isinstance(cell := fields[mover], Cell) or not cell.sort.is_seat:
            raise VerifyError(f"{mover} holds no seat.")
        rewriter.add_field(_STUCK, bool, state(seen_by=NOBODY))
        guard = f"not {game}.{_STUCK} and {guard}"
        effect = f"""first_ = {game}.{mover}
for _ in range({game}.player_count - 1):
    {game}.{mover} = {game}.left_of({game}.{mover})
    if {can_move}:
        {effect}
        return
{game}.{mover}, {game}.{_STUCK} = first_, True"""
    elif not named:
        raise VerifyError("It names no move.")
    body = parsed(f"{rewriter.name(require)}({guard})\n{effect}", like.source.tree)
    for move in named:
        body += parsed(f"{rewriter.effect(move, _bare_effect(move))}({game})", like.source.tree)
    during = None if step is None else (step,)
    mark = MoveMark(MoveKind.AUTOMATIC, None, during, {}, like.cites)
    rewriter.add_step(name, like.source, body, mark)


_USING_MOVES = (Way.GO_WITHOUT, Way.MOVE_ON)


def _bare_effect(move: Move) -> Suite:
    """What a move does without its guards, and without its arguments."""
    return _without(copy.deepcopy(move.source.tree.body), set(move.parameters), move)


def _without(body: Suite, missing: set[str], move: Move | None = None) -> Suite:
    """The statements that need none of these variables. A test of one counts as false."""
    kept: Suite = []
    for node in body:
        if isinstance(node, ast.If) and missing & _names(node.test, ast.Load):
            kept += _without(node.orelse, missing, move)
            missing |= _names(node, ast.Store) - _names(ast.Module(node.orelse, []), ast.Store)
        elif isinstance(node, ast.If):
            node.body = _without(node.body, missing, move) or parsed("pass", node)
            node.orelse = _without(node.orelse, missing, move)
            kept.append(node)
        elif missing & _names(node, ast.Load) or (move and any(guard_calls(move.source, node))):
            missing |= _names(node, ast.Store)
        else:
            kept.append(node)
    return kept


def _names(root: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(root) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _is_legal(rewriter: Rewriter, move: Move, game: str) -> str:
    """An expression: whether the move's guards hold for some arguments."""
    calls = [("", "")]
    for number, name in enumerate(move.parameters):
        hint = read_hint(move.run.__annotations__[name], move.source.namespace, move.where)
        values: Any = (False, True) if hint.base is bool else hint.base
        if hint.base is frozenset:
            raise VerifyError(f"{move.id} takes a subset.")
        if "seat" in hint.marks:
            domain = f"{game}.seats"
        else:
            domain = _size(rewriter, move.among[name], game) if name in move.among else ""
        loop = f" for each{number}_ in {domain or rewriter.name(values)}"
        ways = [(f", each{number}_", loop), *[(", None", "")] * hint.optional]
        calls = [(given + more, loops + inner) for given, loops in calls for more, inner in ways]
    guard = rewriter.guard(move)
    tests = ((f"{guard}({game}{given}) > 0", loops) for given, loops in calls)
    return " or ".join(f"any({test}{loops})" if loops else test for test, loops in tests)
