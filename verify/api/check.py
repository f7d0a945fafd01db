"""`check`: prove and test the properties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verify.api import result_files, sheets
from verify.api.arguments import Cores, File, Names, Seed, checked, each, path_of
from verify.api.chosen import ChosenGames
from verify.api.engines import engines_for
from verify.api.page import Page, complain, text
from verify.api.result import Result, Status, broken_as_json, broken_in_words
from verify.api.traces import save_trace, saved
from verify.checking.alarms import Alarms
from verify.checking.cases import cases_of
from verify.checking.explanation import explain, vacuity
from verify.checking.isolation import check_each
from verify.checking.plan import ENGINES, Checked, Plan
from verify.engines.reference.narration import listed
from verify.language.built_in import COVERAGE
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.results.broken import Broken
from verify.results.engine_names import ALIASES
from verify.results.validation import Validation
from verify.results.verdict import Verdict
from verify.sheet.review import Review
from verify.support.errors import look_up


@dataclass(frozen=True, repr=False)
class CheckResult(Result):
    _games: ChosenGames
    _workspace: Workspace
    _checked: Sequence[Checked]
    results: list[Verdict]
    without_properties: list[str]
    broken: Broken
    _by_name: bool = False
    sheets: Sequence[Review] = ()

    def verdict(self, property: str, game: str | None = None) -> Verdict:
        """Of the first game that has this property, unless one is named."""
        found = (one for one in reversed(self.results) if game in (None, one.game))
        return look_up("property", property, {one.property: one for one in found})

    @property
    def exit_status(self) -> Status:
        failures = (one.verdict.value for one in self.results if not one.is_ok())
        changed = ("violated" for one in self.sheets if not one.ok)
        return Status.of_failures((*failures, *changed), self.broken)

    def _json(self) -> dict[str, Any]:
        results = list(map(_as_json, self.results))
        found: dict[str, Any] = {"results": results, "without_properties": self.without_properties}
        found |= {"sheets": self.sheets} if self.sheets else {}
        return (found if self._checked else {}) | broken_as_json(self.broken)

    def complaints(self) -> list[str]:
        return broken_in_words(self.broken)

    def write(self, page: Page) -> None:
        for one in self._checked:
            _print_game(page, self._workspace.load(one.game).title, one, self._by_name)
        for verdict in self.results:
            if not verdict.is_ok():
                explanation, *hints = self.failure(verdict)
                page.say(f"{verdict.game}: {verdict.property}", "bold")
                page.say(explanation)
                for hint in hints:
                    page.say(hint, "cyan")
                page.say()
        for game in self.without_properties:
            place = f"They go in properties/{self._workspace.games[game]}.py."
            fix = place if self._workspace.is_portable else "Give them as properties=."
            page.say(f"{game} has no properties of its own. {fix}", "yellow")
        for sheet in self.sheets:
            sheets.write_review(page, self._workspace.load(sheet.game), sheet)
        if self._checked:
            changed = [one.file for one in self.sheets if not one.ok]
            _print_total(page, self.results, list(self.broken), changed)

    def failure(self, verdict: Verdict) -> list[str]:
        """Why it is not ok, and then the command that replays each of its traces."""
        traces = ((verdict.trace, ""), (verdict.twin, "-twin"))
        paths = (save_trace(trace, verdict.property + name) for trace, name in traces if trace)
        model = self._workspace.load(verdict.game)
        return [explain(model, verdict), *map(self._games.replay_hint, paths)]


@checked
def check(
    self: ChosenGames,
    *,
    property: Names = (),
    engine: Names = (),
    sheet: File | None = None,
    no_cache: bool = False,
    junit: File | None = None,
    sarif: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
    cluster: str | None = None,
) -> CheckResult:
    """Prove and test the properties, for each player count, reading and unknown left open."""
    result_files.discard_earlier(junit, sarif)
    files = result_files.reserve(path_of(junit), path_of(sarif))
    chosen = engines_for("check", engine)
    plan = Plan(
        **vars(self.choice),
        properties=each(property),
        engines=tuple(one for one in ENGINES if chosen & set(ALIASES.get(one, [one]))),
        seed=seed,
        use_cache=not no_cache,
    )
    workspace, games = self.workspace, self.ids()
    texts = sheets.read_sheets(path_of(sheet), games)
    with self.workers(jobs, cluster) as workers:
        done, broken = check_each(workspace, games, plan, workers, Alarms(complain))
    verdicts = [verdict for one in done for verdict in one.verdicts]
    reviews = sheets.reviews_of(workspace, texts, [one.game for one in done])
    if files:
        errors = broken | sheets.as_errors(reviews)
        result_files.write(files, workspace, cases_of(workspace, verdicts, errors))
    self.go_on_despite(broken)
    bare = [one.game for one in done if not workspace.load(one.game).has_own_properties]
    return CheckResult(
        self, workspace, done, verdicts, bare, broken, bool(plan.properties), reviews
    )


def _as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "game": verdict.game,
        "property": verdict.property,
        "ok": verdict.is_ok(),
        "verdict": verdict.verdict.value,
        "needs": verdict.needs.value,
        "scope": str(verdict.scope),
        "engine": verdict.engine,
        "seconds": round(verdict.seconds, 3),
        "trace": saved(verdict.trace, verdict.property),
        "twin": saved(verdict.twin, f"{verdict.property}-twin"),
        "reason": verdict.reason,
        "also": verdict.also_in_words(),
        "vacuous": verdict.vacuous,
        "where": str(verdict.where),
        "exclusions": [
            {"reading": str(one.reading), "trace": saved(one.trace, verdict.property)}
            for one in verdict.exclusions
        ],
    }


def _print_game(page: Page, title: str, one: Checked, by_name: bool) -> None:
    rows = ((it.property, _graded(it), it.engine, it.scope) for it in one.verdicts)
    if one.from_cache:
        title += " (unchanged, so from the cache)"
    elif one.reused:
        title += f" ({one.reused} of {len(one.verdicts)} from the cache)"
    page.table(("property", "verdict", "engine", "scope"), rows, title)
    if one.graph and one.graph.complete:
        page.say(f"Exhausted {one.graph.states:,} states ({one.graph.scope}).\n")
    _print_validation(page, one.validation)
    for id in one.faults:
        warning = f"Some games break down, and are checked only so far. See --property {id}\n"
        page.say(warning, "yellow")
    for it in (it for it in one.verdicts if it.vacuous is not False):
        which = f" {it.reason}" * (it.property in COVERAGE)
        page.say(f"{it.where}: {it.property} holds, but {vacuity(it)}.{which}\n", "yellow")
    _print_exclusions(page, one.verdicts)
    _print_failed_proofs(page, one.verdicts, in_full=by_name)


def _print_validation(page: Page, validation: Validation) -> None:
    if validation.functions:
        lines = listed(map(str, validation.undecided))
        rest = f" Z3 found no input within its budget for others, at {lines}." * bool(
            validation.undecided
        )
        page.say(f"The translation agrees with Python on {validation.branches:,} branches.{rest}\n")


def _print_total(
    page: Page, verdicts: Sequence[Verdict], unchecked: Sequence[str], changed: Sequence[str]
) -> None:
    counts = Counter(verdict.verdict for verdict in verdicts)
    tally = ", ".join(f"{counts[kind]} {kind.value}" for kind in Evidence if counts[kind])
    if vacuous := sum(verdict.vacuous is True for verdict in verdicts):
        tally += f"; {vacuous} of them vacuous"
    if failed := sum(not verdict.is_ok() for verdict in verdicts):
        page.say(f"Not ok: {failed} of {len(verdicts)} ({tally}).", "bold red")
    elif not unchecked and not changed:
        page.say(f"All ok: {tally}.", "bold green")
    rest = "" if failed else f" The rest is ok: {tally}."
    if changed:
        page.say(f"Not the model's sheet: {', '.join(changed)}.{rest}", "bold red")
    if unchecked:
        page.say(f"Not checked: {', '.join(unchecked)}.{rest}", "bold red")


def _graded(verdict: Verdict) -> object:
    if verdict.is_ok() and verdict.vacuous is not False:
        return text(f"{verdict.verdict.value}, {'maybe ' * (not verdict.vacuous)}vacuous", "yellow")
    if verdict.is_ok():
        return text(verdict.verdict.value, "green")
    if verdict.verdict is Evidence.VIOLATED:
        return text("VIOLATED", "bold red")
    return text(f"{verdict.verdict.value}, needs {verdict.needs.value}", "yellow")


def _print_exclusions(page: Page, verdicts: Sequence[Verdict]) -> None:
    left_out = [(verdict.property, one) for verdict in verdicts for one in verdict.exclusions]
    for id, one in left_out:
        found = f"false: {saved(one.trace, id)}" if one.trace else "undecided"
        page.say(f"Under {one.reading}, {id} is {found}")
    if left_out:
        page.say()


def _print_failed_proofs(page: Page, verdicts: Sequence[Verdict], in_full: bool) -> None:
    """Of built-in properties, which pass without a proof."""
    for one in (one for one in verdicts if one.property not in COVERAGE):
        if one.is_ok() and one.reason and one.verdict is not Evidence.PROVED and not one.is_whole:
            brief = f"For the reason, add --property {one.property}"
            page.say(f"{one.property} is not proved. {one.reason if in_full else brief}\n")
