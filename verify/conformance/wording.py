"""How a log or a program differs from the model, in words."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from verify.engines.reference.engine import Event
from verify.engines.reference.narration import listed, sentence
from verify.engines.reference.replay import Replay, why_not
from verify.language.sheet import Clause
from verify.model.actions import Action
from verify.results.trace import Step
from verify.support.errors import Location

MOST_NAMED, MOST_CLAUSES = 4, 7


class Complaint(NamedTuple):
    kind: str
    text: str
    clauses: tuple[Clause, ...] = ()
    where: Location | None = None


def of_last_step(run: Replay, kind: str, text: str) -> Complaint:
    """With clauses that the last move and the automatic steps after it carried out.

    Those that the game has used least before are the likeliest to be at fault.
    """
    *earlier, last = run.events[: len(run.states)]
    uses = Counter(clause for events in earlier for clause in _cited(events))
    cited = list(dict.fromkeys(_cited(last)))
    rarest = sorted(cited, key=uses.__getitem__)[:MOST_CLAUSES]
    moves = [event.action.move for event in last if event.action]
    where = moves[-1].where if moves else run.engine.model.where
    return Complaint(kind, text, tuple(one for one in cited if one in rarest), where)


def _cited(events: Iterable[Event]) -> Iterator[Clause]:
    for event in events:
        yield from event.action.move.cites if event.action else ()
        yield from event.journal.cited


def wrong_offer(run: Replay, offered: Collection[Action], speaker: str) -> Complaint:
    """The moves that are offered at the end of a replay are not the legal ones."""
    engine, state = run.engine, run.states[-1]
    legal = [choice.action for choice in engine.legal(state)]
    if not legal:
        text = f"{speaker} offers {named(offered)}, but the game is over: {engine.ending(state)}."
        return of_last_step(run, "ending", text)
    if not offered:
        text = f"{speaker} offers no move, but the game goes on with {named(legal)}."
        return of_last_step(run, "ending", text)
    if not {one.move for one in offered} & {one.move for one in legal}:
        text = f"{speaker} offers {named(offered)}, but the game goes on with {named(legal)}."
        return of_last_step(run, "illegal-move", text)
    if illegal := sorted(set(offered) - set(legal), key=lambda one: one.number):
        refusal = why_not(engine, state, illegal[0])
        assert refusal
        text = f"{speaker} offers '{Step.of(illegal[0])}', which is illegal: {refusal.reason}"
        more = f" So is {named(illegal[1:])}." if illegal[1:] else ""
        return Complaint("illegal-move", sentence(text) + more, refusal.clauses, refusal.where)
    missing = [one for one in legal if one not in offered]
    text = f"{speaker} does not offer {named(missing)}, which the rules allow."
    return Complaint("missing-move", text, missing[0].move.clauses, missing[0].move.where)


def wrong_result(run: Replay, what: str, said: object, true: object, speaker: str) -> str:
    """Of the scores, the winners or the ending."""
    claimed, found = (
        listed(map(str, value)) if isinstance(value, list) else value or "none"
        for value in (said, true)
    )
    text = f"{speaker} gives the {what} as {claimed}, but the model has {found}."
    if what == "scores":
        return text
    if not run.states[-1].over:
        return f"{text} The game is not over."
    if what == "winners" and not said and isinstance(true, list) and true[1:]:
        return (
            f"{text} In a draw the seats that are level share the win, so name each of them. "
            "There are no winners only while the game goes on, or if everyone loses."
        )
    if what == "winners" and not said:
        return f"{text} The game is over, and has a winner."
    return text


def named(actions: Iterable[Action]) -> str:
    spelt: Sequence[str] = [f"'{Step.of(one)}'" for one in sorted(actions, key=lambda a: a.number)]
    if len(spelt) > MOST_NAMED:
        spelt = [*spelt[: MOST_NAMED - 1], f"{len(spelt) - MOST_NAMED + 1} more"]
    return listed(spelt)
