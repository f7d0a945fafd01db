"""Handing terms to Z3 as text, which is many times faster than its Python API."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

import z3

from verify.engines.smt.answers import Reply, reply_to
from verify.engines.smt.terms import Kind, Term, below

_named: WeakValueDictionary[str, Term] = WeakValueDictionary()
_VALUE = re.compile(r"\(define-fun x(\d+) \(\) \w+\s+(?:(true|false)|\(?(-?)\s*(\d+))")


class Answer(NamedTuple):
    """With neither `impossible` nor `values`, Z3 gave up."""

    impossible: bool
    values: dict[Term, int] | None
    spent: int


def solve(
    facts: Sequence[Term], limit: int, opaque: Collection[Term] = (), wants_values: bool = True
) -> Answer:
    """Whether the facts can all hold. Of an `opaque` term Z3 is told only its bounds.

    Each call has a context of its own, so that its answer does not depend on earlier ones.
    """
    terms = [term for term in below(facts, opaque) if term.support]
    free = [*opaque, *(term for term in terms if term.kind is Kind.VARIABLE)]
    lines = [_declaration(term, f"x{at}") for at, term in enumerate(free)]
    lets = [f"(let (({_name(term)} x{at}))" for at, term in enumerate(free)]
    lets += [term.text or _binding(term) for term in terms if term.kind is not Kind.VARIABLE]
    claims = list(map(_truth, facts))
    for at, term in enumerate(_addends(terms)):
        lines.append(_bounded(term, f"n{at}"))
        claims.append(f"(= n{at} {_number(term)})")
    lines += ["(assert", *lets, f"(and true {' '.join(claims)})", ")" * len(lets), ")"]
    result, spent, model = reply_to("\n".join(lines), max(limit, 1), wants_values, _ask)
    if result != "sat":
        return Answer(result == "unsat", None, spent)
    values = {term: term.low for term in free} if wants_values else {}
    for at, word, sign, digits in _VALUE.findall(model):
        values[free[int(at)]] = int(word == "true") if word else int(sign + digits)
    return Answer(False, values, spent)


def _ask(question: str, limit: int, wants_model: bool) -> Reply:
    solver = z3.SimpleSolver(ctx=z3.Context())
    solver.set("rlimit", limit, "ctrl_c", False)
    solver.from_string(question)
    result = solver.check()
    spent = int(solver.statistics().get_key_value("rlimit count"))
    model = solver.model().sexpr() if wants_model and result == z3.sat else ""
    return Reply(str(result), spent, model)


def _declaration(term: Term, name: str) -> str:
    return f"(declare-const {name} Bool)" if term.is_truth else _bounded(term, name)


def _addends(terms: Sequence[Term]) -> list[Term]:
    """The choices in longer sums. Z3 cannot count with them unless it is told their bounds."""
    parts = (p for term in terms if term.kind is Kind.SUM and term.parts[2:] for p in term.parts)
    return [p for p in dict.fromkeys(parts) if p.is_truth or p.kind is not Kind.VARIABLE]


def _bounded(term: Term, name: str) -> str:
    bounds = f"(assert (<= {_literal(term.low)} {name}))(assert (<= {name} {_literal(term.high)}))"
    return f"(declare-const {name} Int){bounds}"


def _name(term: Term) -> str:
    """By its rank, so that a question has the same text in every process and can be cached."""
    if not term.name:
        term.name = f"t{term.rank & 2**32 - 1:x}"
        while _named.setdefault(term.name, term) is not term:
            term.name += "_"
    return term.name


def _literal(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _truth(term: Term) -> str:
    return _name(term) if term.support else "true" if term.low else "false"


def _number(term: Term) -> str:
    if not term.support:
        return _literal(term.low)
    return f"(ite {_name(term)} 1 0)" if term.is_truth else _name(term)


def _binding(term: Term) -> str:
    term.text = f"(let (({_name(term)} {_expression(term)}))"
    return term.text


def _expression(term: Term) -> str:
    if term.kind in (Kind.NOT, Kind.AND):
        return f"({term.kind.name.lower()} {' '.join(map(_truth, term.parts))})"
    first, *others = parts = [_number(part) for part in term.parts]
    match term.kind:
        case Kind.SUM:
            pairs = zip(parts, term.numbers[1:], strict=True)
            products = (p if factor == 1 else f"(* {_literal(factor)} {p})" for p, factor in pairs)
            return f"(+ {_literal(term.numbers[0])} {' '.join(products)})"
        case Kind.IF:
            return f"(ite {_truth(term.parts[0])} {others[0]} {others[1]})"
        case Kind.PICK:
            tests = "".join(f"(ite (<= {first} {at}) {one} " for at, one in enumerate(others[:-1]))
            return f"{tests}{others[-1]}{')' * (len(others) - 1)}"
        case Kind.MAX:
            return f"(ite (<= {first} {others[0]}) {others[0]} {first})"
        case Kind.PRODUCT | Kind.QUOTIENT:
            return f"({'*' if term.kind is Kind.PRODUCT else 'div'} {first} {others[0]})"
    limit = _literal(term.numbers[0])
    if term.kind is Kind.AT_MOST:
        return f"(<= {first} {limit})"
    return f"(and (<= {first} {limit}) (>= {first} {limit}))"
