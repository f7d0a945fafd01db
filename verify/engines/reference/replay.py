"""Running a trace again. Nothing is shown to a user that has not come through here."""

import copy
import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.monitor import triggers
from verify.language.claims import ClaimKind
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.moves import Forbidden
from verify.language.names import MINUS, kebab, plain_forms, signed_kebab, words
from verify.language.sheet import Clause
from verify.model.actions import Action
from verify.model.assumptions import Assumption, assuming
from verify.model.members import Move, Property
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.results.trace import Step, Trace, typed
from verify.support.errors import Location, VerifyError, look_up, raised_at, suggestion

# Words, and between them nothing that could be a sign or a part of a name.
_PLAIN_NAME = re.compile(r"_*[^\W_]+(?:(?:-|[ _,()]+| - )[^\W_]+)*[_)]*\.?")


@dataclass(frozen=True)
class Refusal:
    """Why a move is not legal."""

    reason: str
    clauses: tuple[Clause, ...] = ()
    where: Location | None = None


@dataclass
class Replay:
    trace: Trace
    engine: Engine
    actions: list[Action] = field(default_factory=list)
    """The steps that were legal, with the one that ran into a fault."""
    states: list[Game] = field(default_factory=list)
    """`states[n]` is the state at rest after n steps."""
    events: list[list[Event]] = field(default_factory=list)
    """`events[n]` is step n with the automatic steps that follow it; 0 is the set-up."""
    fault: Fault | None = None
    refusal: Refusal | None = None
    """Set if the step after `actions` is illegal, or the loop does not close."""
    notes: list[str] = field(default_factory=list)
    """That the trace was made with another version of the model, and what was dropped for it."""

    @property
    def legal(self) -> bool:
        return self.refusal is None

    def shows(self, claim: Property) -> int | None:
        """After how many steps the game has broken this property or, if a goal, witnessed it."""
        loop = self.trace.loop_start if self.legal and not self.fault else None
        if claim.kind is ClaimKind.CAN_LOOP:
            inside = [] if loop is None else self.events[loop + 1 :]
            return len(self.actions) if any(triggers(claim, run[-1]) for run in inside) else None
        steps = (n for n, run in enumerate(self.events) if any(triggers(claim, e) for e in run))
        return next(steps, None)

    def cut(self, steps: int) -> Trace:
        """The trace of the first steps, with its setup complete."""
        whole = steps == len(self.trace.steps)
        loop = self.trace.loop_start if whole else None
        trace = Trace.of(self.engine.model, self.engine.setup, self.actions[:steps], loop)
        return replace(trace, assumptions=self.trace.assumptions)


def engine_for(model: Model, trace: Trace) -> Engine:
    """What a trace does not mention takes its default, so it outlives new questions."""
    setup = model.setup(**vars(usable_setup(model, trace)[0]))
    return Engine(assuming(model, usable_assumptions(model, trace)[0]), setup)


def usable_assumptions(model: Model, trace: Trace) -> tuple[tuple[Assumption, ...], list[str]]:
    """Those of a stale trace go if the model no longer takes them. The notes say which hold."""
    kept, notes = list[Assumption](), []
    for one in trace.assumptions:
        try:
            assuming(model, (*kept, one))
        except VerifyError as error:
            if not is_stale(model, trace):
                raise
            notes.append(f"One of its assumptions is left out. {error}")
        else:
            kept.append(one)
            notes.append(f"This game plays on past a hole in the rules, assuming that {one}.")
    return tuple(kept), notes


def is_stale(model: Model, trace: Trace) -> bool:
    """Whether the trace was made with another version of the model."""
    return bool(trace.model and model.fingerprint) and trace.model != model.fingerprint


def usable_setup(model: Model, trace: Trace) -> tuple[Setup, list[str]]:
    """A stale trace's setup without what the model no longer takes, and notes that say so."""
    if not is_stale(model, trace):
        return trace.setup, []
    notes = [f"This trace was made with another version of {model.id}."]
    if _objection(model, trace.setup) is None:
        return trace.setup, notes
    kept = Setup(trace.setup.players, {}, {}, {})
    for part in ("settings", "unknowns", "readings"):
        for name, value in getattr(trace.setup, part).items():
            wider = replace(kept, **{part: {**getattr(kept, part), name: value}})  # type: ignore[arg-type]
            if objection := _objection(model, wider):
                notes.append(f"Its {name}={typed(value)} is left out: {objection}")
            else:
                kept = wider
    return kept, notes


def actions_in(shape: Shape, trace: Trace) -> tuple[list[Action], Refusal | None]:
    """A step that names no move is an error; in a stale trace, it is where the replay stops."""
    actions: list[Action] = []
    for number, step in enumerate(trace.steps, 1):
        try:
            actions.append(action_of(shape, step))
        except VerifyError as error:
            if not is_stale(shape.model, trace):
                raise VerifyError(f"Step {number}: {error}") from error
            return actions, Refusal(f"this version of the model has no such move. {error}")
    return actions, None


def replay(model: Model, trace: Trace) -> Replay:
    """Play a trace as far as it is legal."""
    engine = engine_for(model, trace)
    actions, unknown_move = actions_in(engine.shape, trace)
    run = Replay(trace, engine, events=[[]], notes=usable_setup(model, trace)[1])
    run.notes += usable_assumptions(model, trace)[1]
    if any(unsigned_actions(engine.shape, move) for move in {one.move for one in actions}):
        run.notes += _notes_on_signs(engine.shape, trace.steps[: len(actions)])
    try:
        run.states.append(engine.start(run.events[-1].append))
        for action in actions:
            if refusal := why_not(engine, run.states[-1], action):
                run.refusal = refusal
                return run
            run.actions.append(action)
            run.events.append([])
            run.states.append(engine.apply(run.states[-1], action, run.events[-1].append))
        engine.legal(run.states[-1])
        engine.scores(run.states[-1])
    except Fault as fault:
        run.fault = fault
        return run
    loop = trace.loop_start
    if unknown_move:
        run.refusal = unknown_move
    elif loop is not None and engine.key(run.states[loop]) != engine.key(run.states[-1]):
        run.refusal = Refusal(f"the game does not come back to where it was after step {loop}")
    return run


def action_of(shape: Shape, step: Step) -> Action:
    return _looked_up(shape, step)[0]


def _looked_up(shape: Shape, step: Step) -> tuple[Action, bool]:
    """The action, and whether the step lacks a minus sign of it."""
    move = look_up("move", _id(step.move), shape.model.moves)
    names = {spelt: name for name in move.parameters for spelt in (_id(name.lower()), _id(name))}
    arguments = {names.get(_id(name)): value for name, value in step.arguments.items()}
    if len(arguments) != len(step.arguments) or arguments.keys() != set(move.parameters):
        raise VerifyError(f"{move.id} takes {', '.join(move.parameters) or 'no arguments'}.")
    given = tuple(_word(arguments[name]) for name in move.parameters)
    known = _actions_by_words(shape, move)
    if given not in known and (action := unsigned_actions(shape, move).get(given)):
        return action, True
    for position, name in enumerate(move.parameters if given not in known else ()):
        allowed = dict.fromkeys(one[position] for one in known)
        if (word := given[position]) not in allowed:
            hint = suggestion(word, allowed)
            raise VerifyError(f"'{word[:100]}' is no {name} of the move {move.id}. {hint}")
    return known[given], False


def _notes_on_signs(shape: Shape, steps: Iterable[Step]) -> list[str]:
    found = ((step, *_looked_up(shape, step)) for step in steps)
    read = {str(step): Step.of(action) for step, action, is_unsigned in found if is_unsigned}
    why = "the first release wrote cards without their minus signs"
    return [f"'{old}' is read as '{new}': {why}." for old, new in read.items()]


def why_not(engine: Engine, state: Game, action: Action) -> Refusal | None:
    """The guard that forbids an action at a state at rest; None if it is legal."""
    move = action.move
    if any(choice.action is action for choice in engine.legal(state)):
        return None
    if state.over:
        return Refusal("the game is over")
    if move not in engine.moves_during(state)[1]:
        if move in engine.moves_during(state)[0] or move.during is None:
            return Refusal(f"{move.id} happens by itself", move.cites, move.where)
        wanted, now = " or ".join(map(words, move.during)), words(vars(state)["step"])
        reason = f"{move.id} belongs to the step '{wanted}', and the game is at '{now}'"
        return Refusal(reason, move.cites, move.where)
    if move.is_simultaneous:
        seat, due = action.arguments[0], engine.mover(state, engine.legal(state))
        if not getattr(state, str(move.by))(seat):
            return Refusal(f"seat {seat} has no choice to make", move.cites, move.where)
        if seat != due:
            reason = f"seat {due} is next, since choices made at once are taken in seat order"
            return Refusal(reason, move.cites, move.where)
    try:
        engine.step(copy.copy(state), action)
    except Fault as fault:  # In the words of the reason.
        return Refusal("a guard of the move does not hold", move.cites, fault.where)
    except Forbidden as no:
        clauses = (no.clause,) if no.clause else move.cites
        return Refusal(no.reason or "a guard of the move does not hold", clauses, raised_at(no))
    raise AssertionError("a move that is not legal fails one of its guards")


def _objection(model: Model, setup: Setup) -> str | None:
    try:
        model.setup(**vars(setup))
    except VerifyError as error:
        return str(error)
    return None


@functools.lru_cache(maxsize=4096)
def _id(name: str) -> str:
    """With any other marks it stays as it is, and so matches no id."""
    plain = plain_forms(name).strip()
    return kebab(plain) if _PLAIN_NAME.fullmatch(plain) else plain


def _word(argument: object) -> str:
    if isinstance(argument, str):
        return _word_of_text(argument)
    if isinstance(argument, list) and all(type(item) is int for item in argument):
        return typed(sorted(argument))
    return typed(argument)


@functools.lru_cache(maxsize=4096)
def _word_of_text(text: str) -> str:
    plain = plain_forms(text).lower()
    if not any(map(str.isalpha, plain)):
        return plain
    plain = plain.strip()
    return signed_kebab(plain) if _PLAIN_NAME.fullmatch(MINUS.sub("", plain)) else plain


@functools.lru_cache(maxsize=512)
def _actions_by_words(shape: Shape, move: Move) -> Mapping[tuple[str, ...], Action]:
    return {_words(Step.of(action)): action for action in shape.actions_of[move]}


@functools.lru_cache(maxsize=512)
def unsigned_actions(shape: Shape, move: Move) -> Mapping[tuple[str, ...], Action]:
    """By the words that the first release wrote for them, where these name nothing else."""
    known = _actions_by_words(shape, move)
    former = ((_words(Step.of(action).unsigned()), action) for action in known.values())
    return {words: action for words, action in former if words not in known}


def _words(step: Step) -> tuple[str, ...]:
    return tuple(map(typed, step.arguments.values()))
