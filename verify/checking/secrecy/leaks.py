"""Whether a seat can tell two games apart, and in words what it learns and at which line."""

import copy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any

from verify.checking.secrecy.games import Edge, Path
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import in_words, listed, outcome, sentence
from verify.engines.reference.observation import revealed
from verify.engines.reference.replay import why_not
from verify.engines.reference.visibility import SeatView, viewer
from verify.engines.validation.tracing import line_that_changes
from verify.language.game import Game, Journal
from verify.model.spots import Spot
from verify.results.trace import Step
from verify.support.errors import Location, is_toolkit

MOST_NAMED = 3
_UNNAMED = (
    "of two games that have looked the same to it only one gets to this reveal, which does not "
    "name what that depends on"
)
_FIX = "If the rules give this away, name the value in self.reveal(…) there."


def differ(seat: int, ours: Edge, theirs: Edge | None, before: Path) -> bool:
    """After moves that show the seat the same. With no `theirs`, after one that shows nothing."""
    other = theirs.end if theirs else before.node
    heard = theirs.heard(seat) if theirs else []
    return ours.heard(seat) != heard or ours.end.standing(seat) != other.standing(seat)


def explain_leak(engine: Engine, seat: int, ours: Path, theirs: Path) -> tuple[str, Location]:
    """`theirs` is the same game without its last move, if the seat should not notice that."""
    assert ours.edge and ours.before
    edges = [ours.edge] if theirs is ours.before else [ours.edge, theirs.edge or ours.edge]
    symptom, event, where = next(_symptoms(engine, seat, edges, ours, theirs))
    assert event.action
    where, fix = where or event.action.move.where, _FIX
    if event.action.move.is_simultaneous:
        fix = "Keep the choice hidden until all have chosen, and reveal it then."
    if edges[1:] and theirs.before:
        secret = f"something about {_secrets(engine, edges, ours.before, theirs.before)}"
        if edges[0].action is not edges[1].action and symptom.startswith("it sees"):
            fix += " If the seat is meant to see the move's secret, say so by its by= or seen_by=."
    else:
        secret = "of a move that it should not notice"
    place = f"step {len(ours.actions)}, in the move {event.action.move.id} ({where})"
    return f"Seat {seat} learns {secret} at {place}: {symptom}. {fix}", where


def _secrets(engine: Engine, edges: list[Edge], ours: Path, theirs: Path) -> str:
    views = [viewer(engine.shape, None).of_state(one.node.state) for one in (ours, theirs)]
    apart = [s for s in engine.shape.hidden if _face(views[0], s) != _face(views[1], s)]
    # A pile differs only because a hand does.
    apart.sort(
        key=lambda one: not any(one.is_seen(ours.node.state, n) for n in ours.node.state.seats)
    )
    first, second = (edge.action for edge in edges)
    arguments = zip(first.move.parameters, first.arguments, second.arguments, strict=False)
    names = [name for name, one, other in arguments if one != other] + [one.name for one in apart]
    return listed(f"`{name}`" for name in names[:MOST_NAMED] or ["an unnoticed move"])


def _symptoms(
    engine: Engine, seat: int, edges: list[Edge], ours: Path, theirs: Path
) -> Iterator[tuple[str, Event, Location | None]]:
    first, second = (path.node.standing(seat) for path in (ours, theirs))
    events = [event for edge in edges for event in reversed(edge.events)]
    heard = (edges[0].heard(seat), edges[1].heard(seat) if edges[1:] else [])
    spoken = [pair for pair in zip_longest(*heard) if pair[0] != pair[1]][:1]
    for steps in zip_longest(*(edge.events for edge in edges)) if edges[1:] else ():
        lines = [revealed(event, seat) if event else {} for event in steps]
        for event, other in zip(steps, reversed(lines), strict=True):
            for one in event.journal.revealed if event else ():
                if seat in one.seats and (one.file, one.line) not in other:
                    where = Location.within(one.namespace, one.file, one.line)
                    yield _UNNAMED, event, where
    for spot in engine.shape.spots:
        if (faces := [_face(one.view, spot) for one in (first, second)])[0] != faces[1]:
            seen = _in_each(*(f"as {in_words(face)}" for face in faces))
            yield f"it sees `{spot.name}` {seen}", *_cause(engine, events, _contents(spot))
    for pair in spoken:
        words = _in_each(*(f"'{one}'" if one else "nothing" for one in pair))

        def said(game: Game, pair: tuple[str, str] = pair) -> object:
            return game._journal and [it for it in game._journal.told if sentence(it) in pair]

        event, line = _cause(engine, events, said)
        if ours.node.state.ended() and outcome(engine, ours.node.state) in pair:
            scores = [engine.scores(path.node.state) for path in (ours, theirs)]
            hook: Any = (
                engine.model.game.wins if scores[0] == scores[1] else engine.model.game.score
            )
            line = line or (None if is_toolkit(hook.__globals__) else Location.of(hook))
        yield f"it hears {words}", event, line
    if first.mover != second.mover:
        movers = (
            "someone else" if one.mover is None else f"seat {one.mover}" for one in (first, second)
        )
        yield f"the next move is for {_in_each(*movers)}", events[0], None
    for action in sorted({*first.legal} ^ {*second.legal}, key=lambda one: one.number):
        refusal = why_not(engine, (theirs if action in first.legal else ours).node.state, action)
        yield (
            f"'{Step.of(action)}' is legal in only one of two games",
            events[0],
            refusal.where if refusal else None,
        )


def _in_each(ours: str, theirs: str) -> str:
    return f"{ours} in one game, and {theirs} in another that has looked the same to it"


def _face(view: SeatView, spot: Spot) -> object:
    value: Any = view
    keys = iter(spot.keys)
    for step in spot.path:
        value = value[step if isinstance(step, str) else next(keys)]
    return value


def _contents(spot: Spot) -> Callable[[Game], object]:
    return lambda game: repr(spot.value_in(game))


def _cause(
    engine: Engine, events: list[Event], look: Callable[[Game], object]
) -> tuple[Event, Location | None]:
    """The latest step that changes what `look` gives, and the line that does."""
    for event in events:
        assert event.before
        state = copy.copy(event.before)
        vars(state)["_journal"] = Journal()
        old, step = look(state), partial(engine.step, state, event.action)
        where = line_that_changes(None, step, partial(look, state))
        if look(state) != old:
            return event, where
    return events[0], None
