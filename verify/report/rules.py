"""The part of a report that is about the clauses and what was checked of them."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from verify.checking.explanation import vacuity
from verify.compare.witness_text import game_text
from verify.compiler.lowering.lower import lower, says
from verify.engines.reference.narration import listed, sentence
from verify.engines.reference.replay import replay
from verify.language.claims import ClaimKind, Evidence
from verify.language.names import kebab
from verify.model.model import Model, Shape
from verify.model.reveals import RevealText
from verify.model.workspace import Workspace
from verify.report.advice import Editor
from verify.report.data import Breach, ClauseEntry, CodeLink, Example, PropertyEntry, RevealEntry
from verify.report.questions import CitedTraces
from verify.results.verdict import Verdict
from verify.support.errors import Location


def clause_entries(workspace: Workspace, editor: Editor) -> tuple[ClauseEntry, ...]:
    model = editor.model
    mentions = list(_mentions(workspace, model))
    entries = []
    for name, clause in model.clauses.items():
        moves = [
            CodeLink(move.id, *move.where) for move in model.moves.values() if clause in move.cites
        ]
        code = dict.fromkeys([*moves, *(code for one, code in mentions if one == clause.name)])
        entries.append(
            ClauseEntry(
                name,
                clause.text,
                clause.place,
                clause.outside,
                tuple(id for id, one in model.questions.items() if clause in one.about().cites),
                tuple(
                    id
                    for id, one in model.properties.items()
                    if clause in one.cites and not one.is_lemma
                ),
                tuple(code),
                editor.original(clause),
            )
        )
    return tuple(entries)


def property_entry(model: Model, verdict: Verdict, cited: CitedTraces) -> PropertyEntry:
    name, claim, example = verdict.property, model.properties.get(verdict.property), None
    if verdict.trace:
        text = game_text(replay(model, verdict.trace))
        example = Example(cited.cite(verdict.trace, name), text)
    breaches = tuple(
        Breach(
            name,
            verdict.text,
            one.reading,
            cited.cite(one.trace, name, *one.reading) if one.trace else None,
        )
        for one in verdict.exclusions
    )
    is_endless = bool(claim and claim.kind is ClaimKind.CAN_LOOP and not claim.under and example)
    reason = verdict.reason
    if verdict.vacuous is not False:
        reason = f"{sentence(vacuity(verdict))} {reason}".rstrip()
    return PropertyEntry(
        name,
        verdict.text,
        verdict.verdict.value,
        verdict.needs.value,
        verdict.is_ok(),
        str(verdict.scope),
        reason,
        verdict.also_in_words(),
        bool(claim and claim.is_lemma),
        is_endless or verdict.verdict is Evidence.VIOLATED,
        CodeLink(name, *verdict.where) if verdict.where else None,
        example,
        breaches,
    )


def reveal_entries(shape: Shape) -> tuple[RevealEntry, ...]:
    """One for each call of `reveal` that the rules can get to."""
    entries: dict[Location, RevealEntry] = {}
    for move, code in lower(shape).moves.items():
        for say in (one for one in says(code.effect) if one.hears):
            values, about, to = say.text or RevealText()
            what = about or listed(values or ["what this line reveals"])
            text = f"Seat {to} learns {what}" if to else f"Everyone learns {what}"
            new = RevealEntry(text, (), CodeLink(move.id, *say.where), values, to or None)
            entry = entries.setdefault(say.where, new)
            clauses = dict.fromkeys((*entry.clauses, *(clause.id for clause in move.cites)))
            entries[say.where] = replace(entry, clauses=tuple(clauses))
    return tuple(entries.values())


def _mentions(workspace: Workspace, model: Model) -> Iterator[tuple[str, CodeLink]]:
    """Each function of the game that names a clause, as in `self.cite(Rule.DEAL)`."""
    stem, clauses = f"models/{workspace.games[model.id]}", model.game.clauses.__name__
    for file, text in workspace.files.items():
        if file != f"{stem}.py" and not file.startswith(f"{stem}/"):
            continue
        for function in ast.walk(ast.parse(text)):
            if isinstance(function, ast.FunctionDef):
                code = CodeLink(kebab(function.name), file, function.lineno)
                for node in ast.walk(function):
                    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == clauses:
                        yield node.attr, code
