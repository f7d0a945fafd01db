"""Whether a program's answer fits a state of the model, and if not, what is wrong in words."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from verify.conformance.live.protocol import CHANCE, Answer
from verify.conformance.live.views import first_difference, shared_moves
from verify.conformance.wording import Complaint, named, of_last_step, wrong_offer, wrong_result
from verify.engines.reference.engine import Choice, Engine
from verify.engines.reference.replay import Replay
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.language.names import one_line
from verify.model.actions import Action
from verify.results.trace import Step

TOLERANCE = 1e-4
"""Relative, for weights that are floating-point numbers. Others must be exact."""
_SPEAKER = "The program"


def differing_key(
    engine: Engine, state: Game, choices: Sequence[Choice], answer: Answer, stops: Collection[str]
) -> str | None:
    """The first key of the answer that does not fit.

    Where the game stops for want of a rule, a program fits only if it names that as its ending.
    But at one of the `stops`, which the user has asked for, it may do anything.
    """
    if state.stopped():
        ending = engine.ending(state)
        return None if ending in stops or (answer.ending, answer.legal) == (ending, {}) else "legal"
    if answer.strange or len(choices) != len(answer.legal):
        return "legal"
    if not all(choice.action in answer.legal for choice in choices):
        return "legal"
    if answer.mover is not None and answer.mover != mover_of(engine, state, choices):
        return "mover"
    if (
        answer.has_weights
        and choices[0].action.move.kind is MoveKind.CHANCE
        and _biased(choices, answer)
    ):
        return "weights"
    if answer.scores is not None and answer.scores != engine.scores(state):
        return "scores"
    if answer.ending is not None and answer.ending != (engine.ending(state) or "none"):
        return "ending"
    if answer.winners is not None and answer.winners != engine.winners(state):
        return "winners"
    return None


def mover_of(engine: Engine, state: Game, choices: Sequence[Choice]) -> int | str:
    seat = engine.mover(state, choices)
    return CHANCE if seat is None else seat


def complaint(run: Replay, answer: Answer) -> Complaint:
    """Of an answer that does not fit the end of a replay."""
    engine, state = run.engine, run.states[-1]
    choices = engine.legal(state)
    key = differing_key(engine, state, choices, answer, ())
    for text, why in answer.strange.items():
        offer = f"{_SPEAKER} offers '{text[:100]}', which is no move of this game."
        return Complaint("illegal-move", one_line(f"{offer} {why}"), where=engine.model.where)
    if state.stopped() and not answer.legal:
        text = f"{_SPEAKER} ends the game, and the model stops at {engine.ending(state)}."
        return of_last_step(run, "ending", text)
    mover = mover_of(engine, state, choices) if choices else None
    is_same_step = {one.action.move for one in choices} & {one.move for one in answer.legal}
    if (is_same_step or key == "mover") and answer.mover not in (None, mover):
        said, true = (one if one == CHANCE else f"seat {one}" for one in (answer.mover, mover))
        text = f"{_SPEAKER} has {said} move, but it is the move of {true}."
        found = of_last_step(run, "mover", text)
        return found._replace(
            clauses=tuple(dict.fromkeys(found.clauses + choices[0].action.move.cites))
        )
    if key == "legal":
        return wrong_offer(run, answer.legal, _SPEAKER)
    if key == "weights":
        action, ours, theirs = max(
            _biased(choices, answer), key=lambda it: abs(float(it[2] / it[1]) - 1)
        )
        text = f"{_SPEAKER} gives {named([action])} a chance of {theirs}, but the model has {ours}."
        return Complaint(key, text, action.move.clauses, action.move.where)
    assert key, "the answer fits"
    true_value = getattr(engine, key)(state)
    return of_last_step(
        run, key, wrong_result(run, key, getattr(answer, key), true_value, _SPEAKER)
    )


def leak(run: Replay, twin: Replay, seat: int, ours: object, theirs: object) -> Complaint:
    """The seat is shown different things at the ends of two games that look the same to it."""
    place, first, second = first_difference(ours, theirs, f"views[{seat}]")
    shown = f"{place} is {first} in one, and {second} in the other"
    if run.actions == twin.actions:
        text = (
            f"{_SPEAKER} shows seat {seat} different things in two games with the same moves: "
            f"{shown}. Leave times, ids and anything random out of the views."
        )
        return Complaint("views", text, where=run.engine.model.where)
    at = shared_moves(run.actions, twin.actions)
    parting = [*run.actions[at : at + 1], *twin.actions[at : at + 1]]
    moves = (
        f"'{Step.of(one.actions[at])}'" if one.actions[at:] else "no move" for one in (run, twin)
    )
    text = (
        f"{_SPEAKER} shows seat {seat} something hidden. Two games look the same to that seat, "
        f"though step {at + 1} is {' in one and '.join(moves)} in the other. Yet {shown}."
    )
    return Complaint("views", text, parting[0].move.clauses, parting[0].move.where)


def _biased(
    choices: Sequence[Choice], answer: Answer
) -> list[tuple[Action, Fraction, Fraction | float]]:
    """Each move whose chance differs, with the model's and the program's."""
    ours, theirs = sum(choice.weight for choice in choices), sum(answer.legal.values())
    pairs = [(action, weight, answer.legal[action]) for action, weight in choices]
    if isinstance(theirs, float):
        return [
            (action, Fraction(own, ours), float(f"{other / theirs:.6g}"))
            for action, own, other in pairs
            if not math.isclose(own / ours, other / theirs, rel_tol=TOLERANCE)
        ]
    return [
        (action, Fraction(own, ours), Fraction(other) / theirs)
        for action, own, other in pairs
        if own * theirs != other * ours
    ]
