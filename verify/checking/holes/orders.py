"""Results that depend on an order which only the model's code fixes."""

import ast
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.checking.holes.code import moves_running, questions_in_guard
from verify.checking.holes.games import Example, Sightings, fitted, state_of, states_along
from verify.checking.holes.hole import Hole, Kind, Share, clauses_of
from verify.checking.holes.order_sites import OrderSite, endings_in, order_sites
from verify.checking.holes.study import SAMPLED_MOVES, Study
from verify.checking.secrecy.order import drawn_choices, open_choices, order_matters
from verify.engines.native.divergence import partings
from verify.engines.native.machine import Machine
from verify.engines.native.stepper import Stepper
from verify.engines.native.watches import NEVER
from verify.engines.reference.divergence import take_step
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import sentence
from verify.engines.reference.playout import Dice
from verify.engines.reference.replay import Replay
from verify.language.faults import Fault
from verify.language.names import kebab
from verify.language.sheet import Ending, Question, SharedResult
from verify.model.model import Shape


def orders(study: Study) -> Iterator[Hole]:
    """Each move that passes a site is made again, with the order there turned round."""
    yield from _simultaneous(study)
    model, readings = study.counted
    turned = {site.line.id for site in readings}
    for line in (one.line for one in order_sites(study.model) if one.line.id not in turned):
        study.limits.append(f"The order at {line.where} could not be turned round.")
    seen = {site: Sightings() for site in readings}
    comes_alone = set[OrderSite]()
    for batch in study.batches() if readings else ():
        others = [batch.machine.setup.reading(*one) for one in readings.values()]
        parted = partings(batch.machine, others, batch.seed, batch.games, policies=batch.policies)
        outcomes = batch.play().outcomes
        for site, moves in zip(readings, parted.T, strict=True):
            seen[site].add(batch, moves)
            for ending in _endings_of(study, site)[:1]:
                if 1 + list(model.outcomes.values()).index(ending) in outcomes[moves == NEVER]:
                    comes_alone.add(site)
    for site, reading in readings.items():
        # Most pairs of steps are never due at once, and a search for each would be wasted.
        is_worth_a_search = not site.steps or len(_endings_of(study, site)) == 2
        examples = seen[site].examples or (study.seek(reading) if is_worth_a_search else [])
        kinds = ((one, _what_differs(study, site, one)) for one in examples)
        example, kind = next((pair for pair in kinds if pair[1]), (None, None))
        # An ending that never comes without the other is a special case of that one.
        is_special = kind is Kind.TWO_ENDINGS and seen[site].examples and site not in comes_alone
        if example and kind and not is_special:
            short = study.shortened(example, reading)
            run = study.shown(short if _what_differs(study, site, short) is kind else example)
            yield replace(_hole(study, site, kind, run), shares=seen[site].shares)


def _endings_of(study: Study, site: OrderSite) -> list[Ending]:
    """Those of its branches, or one for each of its steps that names one."""
    named = (endings_in(study.model, one.source, one.source.tree.body) for one in site.steps or ())
    return [*site.endings, *(ending for each in named for ending in each[:1])]


def _what_differs(study: Study, site: OrderSite, example: Example) -> Kind | None:
    """On the reference engine, at the last move. None if it is only a matter of form."""
    model = study.counted.model
    setup = fitted(model, example.setup)
    engines = Engine(model, setup), Engine(model, setup.reading(*study.counted.orders[site]))
    try:
        ours, theirs = (_last_move(engine, example) for engine in engines)
    except Fault:
        return None
    if site.steps:
        first, second = (move.id for move in site.steps)
        if not (_follows(ours, first, second) and _follows(theirs, second, first)):
            return None
    ends = ours[-1].after, theirs[-1].after
    if all(one.ended() for one in ends):
        here, there = (take_step(one, end, None) for one, end in zip(engines, ends, strict=True))
        if ends[0]._outcome is not ends[1]._outcome:
            # A draw is what remains when nothing else has ended the game.
            result = getattr(ends[1]._outcome, "result", None)
            is_draw = result is SharedResult.DRAWN or (
                result is None and len(there.winners) == setup.players > 1
            )
            return None if is_draw or here.winners == there.winners else Kind.TWO_ENDINGS
        if (here.scores, here.winners) == (there.scores, there.winners):
            return None
    elif site.endings:
        return None
    return Kind.TIE if site.picks_seat else Kind.ORDER


def _last_move(engine: Engine, example: Example) -> list[Event]:
    events: list[Event] = []
    if not example.numbers:
        engine.start(events.append)
        return events
    machine = Machine(engine.model, fitted(engine.model, example.setup))
    before = state_of(machine, states_along(Stepper(machine), example.numbers[:-1])[-1])
    engine.apply(engine.adopt(before), example.actions(engine.model)[-1], events.append)
    return events


def _follows(events: Sequence[Event], first: str, second: str) -> bool:
    """Whether one step ends the game or has the other right after it, and does not rule it out."""
    ids = [event.action and event.action.move.id for event in events]
    is_final = ids[-1] == first and events[-1].after.over
    return is_final or (first, second) in itertools.pairwise(ids)


def _hole(study: Study, site: OrderSite, kind: Kind, run: Replay) -> Hole:
    place, shape = kebab(site.line.method), study.model.shape(study.setups[0])
    moves = site.steps or moves_running(shape, [site.line.method])
    if site.steps or site.endings:
        one, other = (it.id for it in site.steps or site.endings)
        name = f"{one} or {other} first"
        what = "are due at once" if site.steps else "both apply"
        effect = "who wins" if kind is Kind.TWO_ENDINGS else "the result"
        text = f"`{one}` and `{other}` {what}, and {effect} depends on which comes first."
        text += f" The model takes `{one}`, since that is written first."
        asks = f"Which comes first when {one} and {other} {what}?"
        options = {"AS_WRITTEN": f"{one} does.", "REVERSED": f"{other} does."}
    elif site.picks_seat:
        name = f"level seats in {place}"
        text = f"`{place}` compares players who are level, and the lower seat number decides."
        asks = f"Who comes first in {place} when players are level?"
        options = {"LOWEST_SEAT": "The one who was earlier in the game's first round."}
    else:
        name = f"seat order in {place}"
        text = f"`{place}` takes the players from seat 0 up. Another order gives another result."
        asks = f"In which order are the players taken in {place}?"
        options = {"FROM_FIRST_SEAT": "As in the game's first round."}
    clauses = clauses_of(moves or [one.move for one in run.actions[-1:]])
    hole = Hole(kind, name, text, site.line.where, clauses, run.trace, asks, options)
    if question := next(_questions_at(shape, site), None):
        return replace(hole, answered_by=f"the question {question}")
    return hole


def _questions_at(shape: Shape, site: OrderSite) -> Iterator[str]:
    """Those that the code reads to decide on the order."""
    if site.steps:
        yield from (id for move in site.steps for id in questions_in_guard(shape, move))
        return
    code = ast.walk(site.line.node.test if site.endings else site.line.node)
    named = (site.line.source.resolve(one) for one in code if isinstance(one, ast.Attribute))
    yield from (one.about().id for one in named if isinstance(one, Question))


def _simultaneous(study: Study) -> Iterator[Hole]:
    """Choices that are made at once, in the games that the reference engine has time for."""
    model, dice = study.mended, Dice(study.seed)
    for move in (one for one in model.moves.values() if one.is_simultaneous):
        shares, found = dict[int, Share](), []
        for batch in study.batches():
            games, hits = 0, 0
            left = SAMPLED_MOVES // len(study.setups) // batch.machine.shape.width
            while left > 0 and games < len(batch.games):
                run = batch.example(games, SAMPLED_MOVES).replayed(model)
                left, games = left - len(run.actions) - 1, games + 1
                for made, state in enumerate(run.states):
                    choices = drawn_choices(open_choices(run.engine, state, move), dice)
                    if choices[1:] and (reason := order_matters(run.engine, state, choices)):
                        found.append((Example.of(batch.setup, run.actions[:made]), reason))
                        hits += 1
                        break
            shares |= {batch.setup.players: Share(hits, games)} if batch.counts else {}
        if found:
            example, reason = min(found, key=lambda one: len(one[0].numbers))
            yield Hole(
                Kind.ORDER,
                f"order of {move.id}",
                f"Players make `{move.id}` at once, yet their order matters. {sentence(reason)}",
                move.where,
                move.clauses,
                study.shown(example).trace,
                f"In which order do the players' choices in {move.id} take effect?",
                {"FROM_FIRST_SEAT": "In the order of the seats."},
                shares,
            )
