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
from verify.report import findings
from verify.report.balance import balances
from verify.report.data import FORMAT, Methodology, NoteEntry, Report, UnknownEntry
from verify.report.provenance import narrowing
from verify.report.questions import CitedTraces, question_entries
from verify.report.rules import clause_entries, property_entry, reveal_entries
from verify.results.trace import Trace
from verify.support.jobs import Jobs

_EXHAUSTIVE_MOVES = 3000


@dataclass(frozen=True)
class Built:
    report: Report
    traces: dict[str, Trace]
    """By the file under which the report cites them."""
    flow_picture: str


def build(
    workspace: Workspace, checked: Checked, plan: Plan, games: int, jobs: Jobs, draw: bool = False
) -> Built:
    """`checked` is the check of one game by this plan."""
    game = checked.game
    model = workspace.load(game)
    comparisons = _comparison_plan(model, checked, plan, games)
    studied = study(workspace, game, comparisons, jobs)
    order = findings.ranked(studied.comparisons)
    top = findings.top(order)
    cited, usual = CitedTraces(), comparisons.setups[0]
    properties = tuple(property_entry(model, verdict, cited) for verdict in checked.verdicts)
    breaches = [breach for entry in properties for breach in entry.breaches]
    interactions: dict[Reading, Interactions] = {}
    for one in focus(model, studied.samples, top, studied.family):
        interactions |= under_other_readings(workspace, model, one, jobs)
    questions = question_entries(model, order, breaches, interactions, cited)
    graph = flow(model, usual, [*checked.samples, *cited.values()], games=3)
    # The holes have their place among the questions, and would crowd the picture.
    graph.remove_nodes_from([node for node in graph if graph.nodes[node]["kind"] == "hole"])
    policies = {one.name: one.about for one in (RANDOM, *model.policies.values())}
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
        top=tuple(option.question for option in top),
        questions=questions,
        notes=tuple(NoteEntry(one.clause.id, one.flaw, one.fix) for one in model.game.notes),
        clauses=clause_entries(workspace, model),
        properties=properties,
        unknowns=tuple(
            UnknownEntry(name, one.about, str(one), usual.unknowns[name])
            for name, one in model.shape(usual).unknowns.items()
        ),
        reveals=reveal_entries(model.shape(comparisons.setups[-1])),
        endings={name: ending.text for name, ending in model.endings.items()},
        balance=balances(model, studied.samples),
        flow=to_mermaid(graph),
        method=Methodology(
            plan.seed, games, counts, model.variant_of(usual), policies, studied.family
        ),
    )
    return Built(report, cited, to_svg(graph) if draw else "")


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
