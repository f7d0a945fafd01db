"""What must hold in Hanabi."""

from models.hanabi import Hanabi, Rule, Step
from verify import always, lemma, sees, terminates


@always(cites=Rule.HOLD)
def only_your_own_hand_is_hidden(game: Hanabi) -> bool:
    """Everyone sees every hand but their own."""
    return all(sees(game, a, "hands", b) == (a != b) for a in game.seats for b in game.seats)


def cards_to_come(game: Hanabi) -> int:
    return len(game.deck) + sum(len(hand) for hand in game.hands)


@lemma(cites=Rule.DEAL)
def the_deal_goes_round(game: Hanabi) -> bool:
    """During the deal the seats before the next one hold one card more, and the deck will last."""
    fewest = len(game.hands[game.turn])
    return game.step is not Step.DEAL or (
        fewest < game.hand_size
        and all(len(game.hands[seat]) == fewest + (seat < game.turn) for seat in game.seats)
        and cards_to_come(game) > game.player_count * game.hand_size
    )


@always(cites=(Rule.BOOM, Rule.LAST_ROUND), using=[the_deal_goes_round])
def play_stops_in_time(game: Hanabi) -> bool:
    """Play goes on only while a fuse and a turn are left. Last turns begin with an empty deck."""
    if game.deck:
        return game.last_turns == 0 and (game.over or game.fuses > 0)
    has_time = game.fuses > 0 and game.last_turns < game.player_count
    return game.step in (Step.ACT, Step.NEXT) and (game.over or has_time)


def has_had_a_last_turn(game: Hanabi, seat: int) -> bool:
    latest = game.turn - (game.step is Step.ACT)
    return (latest - seat) % game.player_count < game.last_turns


@always(cites=(Rule.DRAW, Rule.LAST_ROUND), using=[play_stops_in_time])
def hands_stay_full(game: Hanabi) -> bool:
    """After the deal a hand is short only until its draw, or after its last turn."""
    return game.step is Step.DEAL or all(
        len(game.hands[seat]) + (game.step is Step.DRAW and seat == game.turn) == game.hand_size
        for seat in game.seats
        if not has_had_a_last_turn(game, seat)
    )


@terminates(cites=Rule.TURN)
def the_game_ends(game: Hanabi) -> tuple[int, int, int, bool]:
    """Each turn uses up a card or a token."""
    return cards_to_come(game), game.tokens, len(game.deck), game.step is Step.NEXT
