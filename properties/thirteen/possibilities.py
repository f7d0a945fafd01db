"""What some legal game does."""

from models.thirteen.clauses import End, Rule
from models.thirteen.components import ARROW
from models.thirteen.questions import BustCheck, PileOutTwice
from models.thirteen.rules import Thirteen
from properties.thirteen.terms import leaders, room
from verify import can_loop, possible


@possible(cites=Rule.TIE_BREAK)
def tie_on_points(game: Thirteen) -> bool:
    """Two players can finish with the most points."""
    return game.ended() and sum(leaders(game)) > 1


@possible(cites=Rule.TIE_BREAK)
def tie_stays_unbroken(game: Thirteen) -> bool:
    """Two players can be level on the tie-break too, for which the sheet has no rule."""
    return game.ended() and sum(game.wins(seat) for seat in game.seats) > 1


@possible(cites=Rule.LAST_EVALUATION)
def game_ends_with_a_bust(game: Thirteen) -> bool:
    """A bust after the reshuffle can end the game."""
    return game.ended(End.LAST_BUST)


@possible(cites=Rule.RESHUFFLE)
def pile_runs_out_twice(game: Thirteen) -> bool:
    """The second pile can run out before anyone busts, for which the sheet has no rule."""
    return game.ended(End.PILE_OUT_TWICE)


@possible(Thirteen.play_arrow, cites=(Rule.ARROW, Rule.DRAW), under=[BustCheck.AFTER_EXTRA_CARDS])
def extra_arrow_saves_a_row(before: Thirteen, after: Thirteen) -> bool:
    """If extra cards come before the check, an arrow can save a row that is over its limit."""
    seat = before.receiver
    return before.in_play is ARROW and room(before, seat) <= 0 < room(after, seat)


@can_loop(cites=Rule.RESHUFFLE, under=[PileOutTwice.RESHUFFLE_AGAIN])
def endless_reshuffling(game: Thirteen) -> bool:
    """If the discards are shuffled every time, a game can go on for ever."""
    return game.reshuffled
