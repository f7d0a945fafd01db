"""What the proofs of the built-in properties need, and why the game ends."""

from models.nimmt import Card, Nimmt, Rule, Step
from verify import lemma, terminates

DEALING = (Step.DEAL, Step.START)


def _held(game: Nimmt, seat: int) -> int:
    return len(game.hands[seat]) + bool(game.chosen[seat])


def _heads_taken(game: Nimmt) -> int:
    return sum(card.heads for card in game.taken)


@lemma(cites=(Rule.ROWS, Rule.CHOOSE))
def the_table_fits_the_step(game: Nimmt) -> bool:
    """Rows are started in order, and a card lies face down or face up only while it is played."""
    step, started = game.step, sum(bool(row) for row in game.rows)
    return (
        all(bool(row) == (at < started) for at, row in enumerate(game.rows))
        and (started < game.row_count) == (step in DEALING)
        and (step is not Step.DEAL or started == 0)
        and (step is Step.CHOOSE or not any(game.chosen))
        and (step in (Step.PLACE, Step.TAKE) or not any(game.shown))
        and (step is not Step.TAKE or game.shown[game.turn] is not None)
    )


@lemma(cites=Rule.DEAL)
def the_cards_add_up(game: Nimmt) -> bool:
    """All hold as many cards, but for those dealt one more, and the deck has the rest."""
    last, is_dealing = _held(game, game.player_count - 1), game.step is Step.DEAL
    in_play = sum(_held(game, seat) + bool(game.shown[seat]) for seat in game.seats)
    in_play += sum(len(row) for row in game.rows) + len(game.taken)
    dealt = game.player_count * game.hand_size + game.row_count
    return (
        all(_held(game, seat) == last + (is_dealing and seat < game.turn) for seat in game.seats)
        and len(game.deck) + in_play == game.cards
        and (not is_dealing or last < game.hand_size)
        and (game.step is not Step.START or last == game.hand_size)
        and (game.step is not Step.CHOOSE or last > 0)
        and (not game.taken if game.step in DEALING else in_play == dealt)
        and (game.step not in DEALING or all(len(row) <= 1 for row in game.rows))
    )


@lemma(cites=Rule.END)
def earlier_rounds_stayed_below_the_limit(game: Nimmt) -> bool:
    """Nobody is over the limit by more than the heads of this round."""
    return max(game.heads) < game.limit + _heads_taken(game) <= game.limit + sum(game.heads)


@terminates(
    cites=Rule.END,
    using=[the_table_fits_the_step, the_cards_add_up, earlier_rounds_stayed_below_the_limit],
)
def the_game_ends(game: Nimmt) -> tuple[int, ...]:
    """The rows cannot hold all cards of a round, so each round costs somebody heads."""
    most = game.player_count * (game.limit + sum(card.heads for card in Card))
    return (
        most - sum(game.heads) + _heads_taken(game),
        len(game.deck),
        sum(len(hand) for hand in game.hands),
        game.step is Step.CHOOSE and any(game.chosen),
        sum(bool(card) for card in game.shown),
        game.step is Step.PLACE,
    )
