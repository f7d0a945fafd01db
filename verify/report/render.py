"""A report as JSON, Markdown and HTML. What a model says stays text in each."""

import functools
import json
import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from verify.compare import wording
from verify.engines.reference.narration import listed, sentence
from verify.language.sheet import Reading
from verify.model.workspace import Workspace
from verify.report.brevity import shortened
from verify.report.build import Built
from verify.report.code_excerpts import CodeExcerpts
from verify.report.data import CodeLink, Impact, QuestionEntry, Report
from verify.report.folder import INDEX, MARKDOWN_PARTS, Entry, digest
from verify.report.viewer_data import viewer_data
from verify.results import trace_file

KINDS = {
    "ambiguous": "can be read in more than one way",
    "silent": "does not say",
    "conflicting": "says things that do not fit together",
}
VERDICTS = {
    "proved": "A mathematical proof covers every game in the scope.",
    "exhausted": "Every position of the named variant was visited.",
    "witnessed": "A legal game shows that it can happen.",
    "bounded": "No game breaks it within the stated number of moves; longer ones might.",
    "tested": "No game that was tried breaks it; another might.",
    "violated": "It is false.",
    "unknown": "It could not be decided.",
}
LEGENDS = {
    "en": "Bold words are new, and struck ones go."
    " They are proposals, and not by the author of the rules.",
    "de": "Fettes ist neu, Durchgestrichenes entfällt."
    " Es sind Vorschläge; sie stammen nicht vom Autor der Regel.",
}
_MARKS = re.compile(r"[\\`*_\[\]|~#$!]|^[-+=](?!\w)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")
_JSON_WIDTH = 240


def game_files(workspace: Workspace, built: Built, out: Path, html: bool) -> dict[str, str]:
    """The text of each file, by its path within the folder."""
    report = built.report
    context = _context(report, _way(out, workspace.root))
    files = {
        f"{report.game}.md": shortened(
            report, lambda it: _render("short.md", context | {"room": it})
        ),
        **{f"{report.game}.{name}": _render(name, context) for name in MARKDOWN_PARTS},
        f"{report.game}.json": _json(asdict(report, dict_factory=_printed)) + "\n",
    }
    if html:
        stored = viewer_data(workspace.load(report.game), report, built.traces)
        excerpts = CodeExcerpts(workspace.files)
        extra = {"stored": stored, "flow": Markup(built.flow_picture), "excerpts": excerpts}
        files[f"{report.game}.html"] = _render("report.html", context | extra)
        files[f"{report.game}.sheet.html"] = _render("sheet.html", context)
    return files | {name: trace_file.dumps(trace) for name, trace in built.traces.items()}


def index_files(games: Mapping[str, Entry]) -> dict[str, str]:
    pages = {name for name, entry in games.items() if f"{name}.html" in entry.files}
    names = [f"{INDEX}.md", *[f"{INDEX}.html"] * bool(pages)]
    return {name: _render(name, {"games": games, "pages": pages}) for name in names}


def entry_of(files: Mapping[str, str], report: Report | None = None) -> Entry:
    hashes = {name: digest(text) for name, text in files.items()}
    if not report:
        return Entry(hashes)
    top = tuple(one.title for one in report.advice[: len(report.top)])
    labels = report.fingerprint, report.title, report.summary
    return Entry(hashes, *labels, top, quotes_sheet=report.quotes_sheet)


def markdown_text(value: object) -> str:
    """On one line, with nothing that Markdown or HTML would act on."""
    if isinstance(value, Markup):
        return value
    text = _MARKS.sub(r"\\\g<0>", re.sub(r"\s+", " ", str(value)))
    text = _LIST_NUMBER.sub(r"\1\\\2", text)
    return Markup(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))


def _context(report: Report, way: str | None) -> dict[str, Any]:
    def link(code: CodeLink) -> str:
        return Markup("" if way is None else f"{quote(f'{way}/{code.file}')}#L{code.line}")

    asked = {question.id: question for question in report.questions}
    return {
        "report": report,
        "link": link,
        "questions": asked,
        "alarms": [claim for claim in report.properties if claim.is_alarm],
        "faq": _by_section(report),
        "legend": LEGENDS[report.language],
        "clauses": {clause.id: clause for clause in report.clauses},
        "properties": {claim.id: claim for claim in report.properties},
        "verdict_counts": Counter(claim.verdict for claim in report.properties),
        "outlook_counts": Counter(question.worst.outlook for question in report.questions),
    }


def _by_section(report: Report) -> dict[str, list[QuestionEntry]]:
    """The questions that players may ask, in the order of the sheet."""
    order = {clause.id: (bool(clause.outside), at) for at, clause in enumerate(report.clauses)}
    asked = [
        one
        for one in report.questions
        if not one.is_far_fetched or any(it.outlook is Impact.HOLE for it in one.alternatives)
    ]
    sections: dict[str, list[QuestionEntry]] = {}
    for question in sorted(asked, key=lambda one: (order[one.clauses[0]], one.code.line)):
        clause = report.clauses[order[question.clauses[0]][1]]
        section = "More" if clause.outside else clause.place.rpartition(", ")[0]
        sections.setdefault(section, []).append(question)
    return sections


def _way(out: Path, root: Path) -> str | None:
    """From the folder to the workspace, if it lies inside, so that the two move together."""
    folder = out.resolve()
    return Path(os.path.relpath(root, folder)).as_posix() if folder.is_relative_to(root) else None


def _render(name: str, context: Mapping[str, Any]) -> str:
    is_page = name.endswith(".html")
    text = _environment(is_page).get_template(f"{name}.jinja").render(context)
    return text if is_page else re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


@functools.cache
def _environment(is_page: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("verify.report"),
        # Also for Markdown: only then are the results of macros marked as done.
        autoescape=True,
        finalize=None if is_page else _finalize_markdown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = (
        *(wording.percent, wording.number, wording.how_often, wording.share_span, wording.change),
        *(wording.level, wording.player_counts, wording.counted, listed, sentence),
    )
    environment.filters |= {function.__name__: function for function in words}
    environment.globals |= {"Impact": Impact, "KINDS": KINDS, "VERDICTS": VERDICTS}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment


@jinja2.pass_eval_context
def _finalize_markdown(_: object, value: object) -> str:
    """With the context, Jinja calls this for constants when it renders, and before it escapes."""
    return markdown_text(value)


def _printed(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: str(value) if isinstance(value, Reading) else value for name, value in fields}


def _json(value: Any, indent: str = "") -> str:
    """Small parts stay on one line, so that the file is short and still diffs well."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + " "
    if len(flat) <= _JSON_WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {_json(one, inner)}" for key, one in value.items()]
    else:
        lines = [inner + _json(one, inner) for one in value]
    return "\n".join([flat[0], ",\n".join(lines), indent + flat[-1]])
