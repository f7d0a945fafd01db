"""Making a game's report from its check: the comparisons, then the words."""

from dataclasses import dataclass

from verify.checking.plan import Checked, Plan
from verify.compare.plan import ComparisonPlan, mini_setups
from verify.compare.robustness import Interactions, focus, under_other_readings
from verify.compare.study import study
from verify.engines.reference.divergence import alternatives
from verify.graph.flow import flow
from verify.graph.writers import to_mermaid, to_svg
from verify.language.claims import Evidence
from verify.language.names import kebab
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.players.policies import RANDOM
from verify.report import findings, ranking
from verify.report.advice import Editor
from verify.report.balance import balances
from verify.report.data import FORMAT, Methodology, Report, UnknownEntry
from verify.report.good_play import good_play
from verify.report.numbers import OpenNumbers
from verify.report.provenance import narrowing
from verify.report.questions import CitedTraces, question_entries
from verify.report.rules import clause_entries, property_entry, reveal_entries
from verify.results.trace import Trace
from verify.sheet.matching import Match
from verify.sheet.review import hinted
from verify.sheet.text import Sheet
from verify.support.jobs import Jobs

_EXHAUSTIVE_MOVES = 3000
_COMBINED = 4
"""So many findings are measured again under the other questions' options."""


@dataclass(frozen=True)
class Built:
    report: Report
    traces: dict[str, Trace]
    """By the file under which the report cites them."""
    flow_picture: str


@dataclass(frozen=True)
class Order:
    """What a report is asked for, beyond the check."""

    games: int
    policy: str
    """The one that stands for good play."""
    sheet: Sheet | None = None
    draw: bool = False


def build(workspace: Workspace, checked: Checked, plan: Plan, order: Order, jobs: Jobs) -> Built:
    """`checked` is the check of one game by this plan."""
    game, games = checked.game, order.games
    model = workspace.load(game)
    editor = Editor(model, Match(model, order.sheet) if order.sheet else None)
    comparisons = _comparison_plan(model, checked, plan, games)
    studied = study(workspace, game, comparisons, jobs)
    good = good_play(model, order.policy, studied, jobs)
    concerns = ranking.concerns(model, good.comparisons, good.name)
    likely = [one for one in concerns if one.likely]
    cited, usual = CitedTraces(), comparisons.setups[0]
    properties = tuple(property_entry(model, verdict, cited) for verdict in checked.verdicts)
    breaches = [breach for entry in properties for breach in entry.breaches]
    interactions: dict[Reading, Interactions] = {}
    leading = [one.worst.found.option for one in likely[:_COMBINED]]
    for one in focus(model, studied.samples, leading, studied.family):
        interactions |= under_other_readings(workspace, model, one, jobs)
    questions = question_entries(editor, concerns, breaches, interactions, cited)
    advice = tuple(editor.entry(one, {it.id: it for it in questions}) for one in likely)
    numbers = OpenNumbers(workspace, editor, good.for_numbers, jobs)
    graph = flow(model, usual, [*checked.samples, *cited.values()], games=3)
    # The holes have their place among the questions, and would crowd the picture.
    graph.remove_nodes_from([node for node in graph if graph.nodes[node]["kind"] == "hole"])
    counts = plan.player_counts(model)
    summary = findings.summary(questions, properties)
    if narrowed := narrowing(model, plan):
        summary += f" This report is narrowed by {narrowed}."
    report = Report(
        format=FORMAT,
        game=game,
        title=model.title,
        source=model.game.source,
        fingerprint=workspace.fingerprint(game),
        summary=summary,
        top=tuple(one.questions[0] for one in advice[: ranking.OPENING]),
        advice=advice,
        questions=questions,
        numbers=numbers.entries(comparisons.open_unknowns),
        notes=editor.notes(),
        clauses=clause_entries(workspace, editor),
        properties=properties,
        unknowns=tuple(
            UnknownEntry(name, one.about, str(one), usual.unknowns[name])
            for name, one in model.shape(usual).unknowns.items()
        ),
        reveals=reveal_entries(model.shape(comparisons.setups[-1])),
        endings={name: ending.text for name, ending in model.endings.items()},
        balance=balances(model, good.samples),
        flow=to_mermaid(graph),
        method=Methodology(
            plan.seed,
            games,
            counts,
            model.variant_of(usual),
            good.policies,
            studied.family,
            good.told,
            good.strength,
        ),
        quotes_sheet=order.sheet is not None,
        language=order.sheet.language if order.sheet else "en",
        mended=editor.mended(advice),
        hints=hinted(editor.match) if editor.match else (),
    )
    return Built(report, cited, to_svg(graph) if order.draw else "")


def _comparison_plan(model: Model, checked: Checked, plan: Plan, games: int) -> ComparisonPlan:
    setups = [plan.setup(model, players) for players in plan.player_counts(model)]
    options = alternatives(model, setups[0])
    fixed = set(map(kebab, plan.unknowns))
    return ComparisonPlan(
        setups,
        options,
        priced=tuple(option for option in options if not option.is_hole),
        policies=list(dict.fromkeys([RANDOM.name, *model.policies])),
        games=games,
        seed=plan.seed,
        open_unknowns=tuple(name for name in model.unknowns if name not in fixed),
        exhaustive_moves=_EXHAUSTIVE_MOVES,
        elsewhere=[] if fixed else mini_setups(model, setups[0]),
        lemmas=tuple(one.property for one in checked.verdicts if one.verdict is Evidence.PROVED),
    )
