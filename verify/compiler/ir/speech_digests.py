"""Functions that sum up what a seat sees, or what a step says, in one number of 62 bits.

What is the same gives the same number. What differs gives another, but for one chance in 10¹⁶.
"""

import functools
import random
from collections.abc import Iterable, Sequence

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Function, Local, Stmt
from verify.compiler.ir.observations import Observations, backs, holds_cards
from verify.compiler.ir.program import Program
from verify.compiler.ir.tidy import rewritten
from verify.language.sorts import NONE
from verify.model.members import Move
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, RowOf

_PRIMES = (2**31 - 1, 2**31 - 19)
_SMALL = 2**15


def view_digest(program: Program, observations: Observations, seat: int) -> Function:
    """Of the state as a seat sees it."""
    digest = _Digest()
    body, seen = digest.begin(), list[Spot]()
    for spot in program.shape.spots:
        if who := observations.seen.get(spot):
            face_up, face_down = _face_up(program, digest, [spot]), _backs(program, digest, spot)
            body += who.body
            shows = ops.both(who.results[seat], _has_a_face(program, body, spot))
            body.append(ir.If(shows, face_up, face_down))
        elif spot.is_seen(None, seat):
            seen.append(spot)
        else:
            body += _backs(program, digest, spot)
    return Function("view", (), body + _face_up(program, digest, seen), (digest.result,))


def move_digest(observations: Observations, move: Move) -> Function:
    """Makes a move. Gives the digest of who sees it and what it says, and whether that is all."""
    digest, parameters = _Digest(), observations.moves[move].effect.parameters
    body = digest.begin() + _spoken(observations, move, digest)
    return Function(move.id, parameters, body, (digest.result, digest.is_whole))


def automatic_digest(program: Program, observations: Observations, moves: list[Move]) -> Function:
    """The same for the first of these steps that is due. A third result says whether one was."""
    digest, block = _Digest(), ir.Block([])
    outcome, has_run = _loaded(block.body, program.layout.outcome, ()), Local("ran", 0, 1, True)
    step = _loaded(block.body, program.step, ()) if program.step else ops.ZERO
    for move in moves:
        code = program.moves[move]
        fits = [ops.eq(step, Const(one)) for one in sorted(code.during or ())] or [ops.TRUE]
        is_open = ops.both(ops.eq(outcome, ops.ZERO), functools.reduce(ops.either, fits))
        made = [*_spoken(observations, move, digest), ir.Assign(has_run, ops.TRUE), ir.Exit(block)]
        is_due = ops.ne(code.guard.results[0], ops.ZERO)
        block.body.append(ir.If(is_open, [*code.guard.body, ir.If(is_due, made, [])], []))
    body = [*digest.begin(), ir.Assign(has_run, ops.FALSE), block]
    return Function("automatic", (), body, (digest.result, digest.is_whole, has_run))


class _Digest:
    """Sums with random factors, modulo two primes. Each place in the code has its own factors."""

    def __init__(self) -> None:
        self.lanes = [Local("lane", 0, prime - 1, joined=True) for prime in _PRIMES]
        self.is_whole = Local("whole", 0, 1, joined=True)
        self.result = ops.add(ops.mul(self.lanes[0], Const(2**31)), self.lanes[1])
        self._dice = random.Random(0)

    def begin(self) -> list[Stmt]:
        return [ir.Assign(one, ops.TRUE) for one in (*self.lanes, self.is_whole)]

    def take(self, codes: Sequence[Expr]) -> list[Stmt]:
        body: list[Stmt] = []
        for lane, prime in zip(self.lanes, map(Const, _PRIMES), strict=True):
            terms = [ops.mod(self._scaled(lane, prime), prime), self._scaled(ops.ONE, prime)]
            for code in codes:
                is_small = code.low > -_SMALL and code.high < _SMALL
                term = self._scaled(code if is_small else ops.mod(code, prime), prime)
                terms.append(term if is_small else ops.mod(term, prime))
            body.append(ir.Assign(lane, ops.mod(_total(terms), prime)))
        return body

    def _scaled(self, code: Expr, prime: Const) -> Expr:
        return ops.mul(code, Const(self._dice.randrange(1, prime.value)))


def _total(terms: Sequence[Expr]) -> Expr:
    half = len(terms) // 2
    return ops.add(_total(terms[:half]), _total(terms[half:])) if half else terms[0]


def _loaded(body: list[Stmt], array: ir.CellArray, indexes: Iterable[int | Expr]) -> Local:
    places = tuple(Const(at) if isinstance(at, int) else at for at in indexes)
    body.append(ir.Load(cell := Local("cell", array.low, array.high), array, places))
    return cell


def _cells(program: Program, body: list[Stmt], spot: Spot) -> list[Local]:
    """A cell itself, a bag's counts, or a row's length and slots."""
    cells = []
    for array in program.layout.arrays(spot.part)[:2]:
        inner = [(at,) for at in range(array.shape[-1])] if array.shape[len(spot.at) :] else [()]
        cells += [_loaded(body, array, (*spot.at, *at)) for at in inner]
    return cells


def _has_a_face(program: Program, body: list[Stmt], spot: Spot) -> Expr:
    """Where no card lies, a seat cannot tell whether it would see one."""
    if not holds_cards(spot.part):
        return ops.TRUE
    cells = _cells(program, body, spot)
    if isinstance(spot.part, Cell):
        return ops.ne(cells[0], Const(NONE))
    return ops.lt(ops.ZERO, _total(cells))


def _face_up(program: Program, digest: _Digest, spots: Iterable[Spot]) -> list[Stmt]:
    body: list[Stmt] = []
    codes = [cell for spot in spots for cell in _cells(program, body, spot)]
    return body + digest.take(codes)


def _backs(program: Program, digest: _Digest, spot: Spot) -> list[Stmt]:
    part, body = spot.part, list[Stmt]()
    if not holds_cards(part):
        return digest.take(())
    cells, looks = _cells(program, body, spot), backs(part)
    table = ir.CellArray("backs", ir.Space.TABLE, (len(looks),), 0, max(looks), looks)

    def back(code: Expr) -> Expr:
        return _loaded(body, table, [ops.sub(code, Const(part.sort.codes[0]))])

    if isinstance(part, BagOf):
        pairs = list(zip(cells, looks, strict=True))
        codes = [_total([n for n, it in pairs if it == look]) for look in range(max(looks) + 1)]
    else:
        codes = [cells[0], *map(back, cells[1:])] if isinstance(part, RowOf) else [back(cells[0])]
    return body + digest.take(codes)


def _spoken(observations: Observations, move: Move, digest: _Digest) -> list[Stmt]:
    observed, body = observations.moves[move], digest.take(())
    for function in filter(None, (observed.notice, observed.narration)):
        pairs = zip(function.parameters, observed.effect.parameters, strict=True)
        body += [ir.Assign(own, given) for own, given in pairs]
        body += [*_listening(function, digest), *digest.take(function.results)]
    return body + _listening(observed.effect, digest)


def _listening(function: Function, digest: _Digest) -> list[Stmt]:
    """A copy of its body, in which what is said goes into the digest."""

    def heard(statement: Stmt, _: Stmt | None) -> list[Stmt]:
        if not isinstance(statement, ir.Say):
            return [statement]
        if statement.codes is None:
            return [ir.Assign(digest.is_whole, ops.FALSE)]
        return digest.take([*statement.codes, *statement.hears])

    return rewritten(function.body, heard)
