"""Games in which several share the win, though no rule says so."""

import re
from collections.abc import Iterator, Sequence

from verify.checking.holes.games import Example, events_of
from verify.checking.holes.hole import Hole, Kind
from verify.checking.holes.study import Study
from verify.engines.reference.narration import listed
from verify.engines.reference.replay import Replay
from verify.language.sheet import Clause, Ending, Question
from verify.model.generated_claims import Writer
from verify.model.members import Property
from verify.model.source import source_of
from verify.support.errors import Location, is_toolkit

_SAYS_SO = re.compile(
    r"\b((is|in) a (draw|tie)\s*[.,;]|ties? (is|are) shared|shares? the (win|victory)"
    r"|(win|victory) is shared)",
    re.IGNORECASE,
)
_LEVEL = "sum(game.score(seat) == max(game.scores) for seat in game.seats) > 1"


def ties(study: Study) -> Iterator[Hole]:
    """One hole for all the endings that have the same answer, or none."""
    model, writer = study.mended, Writer(study.counted.model)
    endings = [one for one in model.endings.values() if one.result is None]
    if study.setups[-1].players == 1 or not endings:
        return
    shared = "sum(game.wins(seat) for seat in game.seats) > 1"
    if hasattr(model.game, "team_of"):
        pairs = "for a in game.seats for b in game.seats"
        shared = (
            f"any(game.wins(a) and game.wins(b) and game.team_of(a) != game.team_of(b) {pairs})"
        )

    def at(endings: Sequence[Ending], condition: str) -> Property:
        ended = " or ".join(f"game.ended({writer.name(one)})" for one in endings)
        return writer.possible(f"({ended}) and {condition}")

    by_answer: dict[str | None, dict[Ending, list[Example]]] = {}
    conditions = shared, f"not {shared}", f"not {shared} and {_LEVEL}"
    seen = study.watch([at([one], it) for one in endings for it in conditions])
    for ending, tied, sole, close in zip(endings, seen[::3], seen[1::3], seen[2::3], strict=True):
        if examples := tied.examples or study.seek(at([ending], shared)):
            decided = [*sole.examples[:2], *close.examples[:3]]
            decided = decided or study.seek(at([ending], f"not {shared}"))
            runs = [one.replayed(model) for one in examples[:3]]
            if decided or not _win_together(study, runs):
                answer = _answer(ending, runs, [one.replayed(model) for one in decided])
                by_answer.setdefault(answer, {})[ending] = examples
    for answer, group in by_answer.items():
        [tied] = study.watch([goal := at(list(group), shared)])
        run = study.shortest(tied.examples or next(iter(group.values())), goal)
        names = listed(f"`{one.id}`" for one in group)
        last = run.events[-1][-1]
        cited = (*last.journal.cited, *run.engine.consulted_at(last.after).cited)
        move = last.action.move if last.action else None
        yield Hole(
            Kind.TIE,
            "tied win" + f" at {next(iter(group)).id}" * bool(answer),
            f"Several players come out level at {names}, and so share the win.",
            _where(study) or (move.where if move else model.where),
            tuple(dict.fromkeys((*cited[-3:], *(move.cites if move else ())))),
            run.trace,
            "Who wins when several players are level at the end?",
            {"SHARED": "They share the win."},
            tied.shares,
            answered_by=answer,
        )


def _where(study: Study) -> Location | None:
    """Where the model itself says who wins."""
    game = study.model.game
    own = (one for one in (game.wins, game.score) if not is_toolkit(one.__globals__))
    return next((source_of(one).where for one in own), None)


def _win_together(study: Study, runs: Sequence[Replay]) -> bool:
    """Whether the model's own `wins` names a side, as in a game of hidden roles."""
    is_own = not is_toolkit(study.model.game.wins.__globals__)
    return is_own and all(
        len(it.engine.winners(it.states[-1])) < it.engine.shape.players for it in runs
    )


def _answer(ending: Ending, tied: Sequence[Replay], decided: Sequence[Replay]) -> str | None:
    """What speaks of a shared win in so many words, or comes into play only when there is one."""
    first, *others = (_in_play(run, -1) for run in tied)
    common = [one for one in first if all(one in other for other in others)]
    for one in (ending, *common):
        if isinstance(one, Clause | Ending) and _SAYS_SO.search(one.text):
            return f"the {'clause' if isinstance(one, Clause) else 'ending'} {one.id}"
    usual = {one for run in decided for one in _in_play(run, 0)}
    for one in (one for one in common if one not in usual):
        # With no decided game to compare, whatever brings the ending about would pass.
        if isinstance(one, Clause) and decided:
            return f"the clause {one.id}"
        if not isinstance(one, Clause) and (decided or one.about().final_scoring):
            return f"the question {one.about().id}"
    return None


def _in_play(run: Replay, first: int) -> list[Clause | type[Question]]:
    """From the last step alone, or from all."""
    events = events_of(run)[first:]
    journals = [*(one.journal for one in events), run.engine.consulted_at(run.states[-1])]
    return [
        *(type(option) for one in journals for option in one.consulted),
        *(clause for one in journals for clause in one.cited),
        *(clause for one in events if one.action for clause in one.action.move.cites),
    ]
