"""What must hold in Mau-Mau, and what must be possible."""

from models.mau_mau.cards import Card, Rank, Suit
from models.mau_mau.game import MauMau, Step
from models.mau_mau.sheet import (
    DrawnCard,
    FreeDraw,
    JackOnJack,
    LastSeven,
    NothingToDraw,
    Rule,
    SevenOnSeven,
)
from verify import across, at_end, at_rest, can_loop, fact, lemma, possible

# The cards


@fact(cites=Rule.DECK)
def the_pack_is_complete(game: MauMau) -> bool:
    """The pack has one card of each rank in each suit."""
    return len(game.pile) == game.suits * game.ranks


@lemma(cites=Rule.START)
def play_has_a_top_card(game: MauMau) -> bool:
    """There is a top card from the moment that one is turned up."""
    return (game.top is None) == (game.step in (Step.DEAL, Step.TURN_UP))


@lemma(cites=Rule.DEAL)
def the_deal_goes_round(game: MauMau) -> bool:
    """During the deal the seats before the next one hold one card more. After it all are level."""
    held = len(game.hands[game.turn])
    if game.step is Step.DEAL:
        return held < game.hand_size and all(
            len(game.hands[seat]) == held + (seat < game.turn) for seat in game.seats
        )
    return game.step is not Step.TURN_UP or (
        game.turn == game.player_count - 1
        and all(len(hand) == game.hand_size for hand in game.hands)
    )


@lemma(cites=Rule.DEAL)
def the_deal_comes_from_the_pile(game: MauMau) -> bool:
    """Until a card is turned up, the pile lacks only the cards that were dealt."""
    return (
        game.step not in (Step.DEAL, Step.TURN_UP)
        or len(game.pile) + sum(len(hand) for hand in game.hands) == game.suits * game.ranks
    )


# A turn


def shares_suit_or_rank(card: Card, top: Card | None) -> bool:
    return top is not None and (card.suit is top.suit or card.rank is top.rank)


@at_rest(cites=(Rule.MATCH, Rule.WISH))
def a_card_must_match(game: MauMau) -> bool:
    """A card other than a jack may be laid just if it follows the wish, or else the top card."""
    return (
        game.over
        or game.step is not Step.PLAY
        or all(
            game.is_legal(MauMau.lay, card)
            == (
                card in game.hands[game.turn]
                and (
                    shares_suit_or_rank(card, game.top)
                    if game.wish is None
                    else card.suit is game.wish
                )
            )
            for card in Card
            if card.rank is not Rank.JACK
        )
    )


@at_rest(cites=Rule.JACK, unless=[JackOnJack.NAMED_SUIT, JackOnJack.NONE])
def a_jack_always_fits(game: MauMau) -> bool:
    """In an ordinary turn, any jack in the hand may be laid."""
    return (
        game.over
        or game.step is not Step.PLAY
        or all(
            game.is_legal(MauMau.lay, card)
            for card in game.hands[game.turn]
            if card.rank is Rank.JACK
        )
    )


@at_rest(cites=Rule.DRAW, unless=[FreeDraw.MAY_DRAW])
def only_the_stuck_draw(game: MauMau) -> bool:
    """Nobody has the choice between laying a card and drawing one."""
    return not game.is_legal(MauMau.ask) or not any(
        game.is_legal(MauMau.lay, card) for card in Card
    )


@across(MauMau.lay, MauMau.pass_on, cites=(Rule.MATCH, Rule.WISH))
def a_laid_card_is_on_top(before: MauMau, after: MauMau, card: Card) -> bool:
    """A card goes from the mover's hand to the top, and ends any wish."""
    return card in before.hands[before.turn] and after.top is card and after.wish is None


@across(MauMau.draw, cites=Rule.DRAW)
def one_card_is_drawn(before: MauMau, after: MauMau, card: Card) -> bool:
    """The mover gets the card, and may then neither draw another nor lay another."""
    return (
        card in after.hands[before.turn]
        and not after.is_legal(MauMau.ask)
        and not any(after.is_legal(MauMau.draw, other) for other in Card)
        and not any(after.is_legal(MauMau.lay, other) for other in Card if other is not card)
    )


@across(MauMau.draw, cites=Rule.DRAW, unless=[DrawnCard.TURN_ENDS])
def a_drawn_card_may_be_laid(before: MauMau, after: MauMau, card: Card) -> bool:
    """A drawn card may be laid at once if it fits."""
    return after.is_legal(MauMau.lay, card) == before.fits(card)


@across(MauMau.next_turn, cites=Rule.ORDER)
def turns_go_left(before: MauMau, after: MauMau) -> bool:
    """The turn passes to the left."""
    return after.turn == (before.turn + 1) % before.player_count


@across(MauMau.reshuffle, cites=Rule.RESHUFFLE)
def the_top_card_stays(before: MauMau, after: MauMau) -> bool:
    """Only an empty pile is refilled, and with all discards but the top card."""
    return after.top is before.top and all(
        card not in before.pile and after.pile.count(card) == before.discards.count(card)
        for card in Card
    )


# Special cards


def laid_sevens(game: MauMau) -> int:
    return sum(game.discards.count(card) for card in Card if card.rank is Rank.SEVEN)


@lemma(cites=Rule.SEVEN, using=[play_has_a_top_card])
def only_sevens_are_owed_for(game: MauMau) -> bool:
    """Cards are owed only while a seven is on top, and at most two for each seven laid."""
    if game.step is Step.PENALTY:
        return game.shows(Rank.SEVEN)
    if game.step is Step.ANSWER:
        return game.shows(Rank.SEVEN) and 2 <= game.owed <= 2 * laid_sevens(game) + 2
    if game.step is Step.EFFECT and game.shows(Rank.SEVEN):
        return game.owed <= 2 * laid_sevens(game)
    return game.owed == 0


@across(MauMau.take_effect, cites=Rule.SEVEN)
def a_seven_costs_two(before: MauMau, after: MauMau) -> bool:
    """After a seven the next player owes two cards more. No other card adds to the debt."""
    if not before.shows(Rank.SEVEN):
        return after.owed == before.owed
    return after.owed == before.owed + 2 and after.turn == before.left_of(before.turn)


@across(cites=Rule.SEVEN, using=[only_sevens_are_owed_for])
def debts_are_paid_in_cards(before: MauMau, after: MauMau) -> bool:
    """A debt falls only by a card drawn, unless there is no card left to draw."""
    return (
        after.owed >= before.owed
        or not (before.pile or before.discards)
        or (
            after.owed == before.owed - 1
            and len(after.hands[before.turn]) == len(before.hands[before.turn]) + 1
        )
    )


@across(MauMau.take_effect, cites=Rule.EIGHT)
def an_eight_skips(before: MauMau, after: MauMau) -> bool:
    """After an eight the next player's turn is over at once. After a plain card it is to come."""
    if before.shows(Rank.SEVEN) or before.shows(Rank.JACK):
        return True
    skipped = before.left_of(before.turn) if before.shows(Rank.EIGHT) else before.turn
    return after.turn == skipped and after.step is Step.NEXT


@across(MauMau.take_effect, cites=Rule.WISH)
def a_jack_grants_a_wish(before: MauMau, after: MauMau) -> bool:
    """A suit is named just after a jack, and by whoever laid it."""
    names = after.is_legal(MauMau.name_suit, Suit.CLUBS) and after.turn == before.turn
    return names == before.shows(Rank.JACK)


@across(MauMau.name_suit, cites=Rule.WISH)
def the_wish_is_noted(before: MauMau, after: MauMau, suit: Suit) -> bool:
    """The named suit is the one to follow."""
    return after.wish is suit


# The end


@lemma(cites=Rule.OUT, using=[the_deal_goes_round])
def at_most_one_is_out(game: MauMau) -> bool:
    """A hand is empty only at the end, or while its last seven is paid for."""
    if game.step is Step.DEAL:
        return not game.over
    out = sum(not hand for hand in game.hands)
    if game.ended():
        return out == 1
    if out == 0:
        return True
    mover_is_out = not game.hands[game.turn]
    return out == 1 and (
        (game.step is Step.EFFECT and game.shows(Rank.SEVEN) and mover_is_out)
        or (game.step is Step.PENALTY and not mover_is_out)
    )


@at_end(cites=(Rule.OUT, Rule.SCORE), using=[at_most_one_is_out])
def whoever_is_out_wins(game: MauMau) -> bool:
    """Exactly one player wins: the one without cards."""
    return sum(game.wins(seat) for seat in game.seats) == 1 and all(
        game.wins(seat) == (not game.hands[seat]) for seat in game.seats
    )


@across(MauMau.lay, MauMau.pass_on, cites=Rule.OUT, unless=[LastSeven.STILL_DRAWS])
def the_last_card_ends_the_game(before: MauMau, after: MauMau) -> bool:
    """The game ends just when a last card is laid."""
    return after.ended() == (not after.hands[before.turn])


# What can happen


@possible(cites=Rule.SEVEN, under=[SevenOnSeven.STACKS])
def four_sevens_in_a_row(game: MauMau) -> bool:
    """A player can owe eight cards."""
    return game.owed == 8


@possible(cites=Rule.RESHUFFLE, under=[NothingToDraw.UNRULED])
def nothing_is_left_to_draw(game: MauMau) -> bool:
    """A card can be due when none is left, even if nobody draws without need."""
    return game.stopped(NothingToDraw)


@possible(MauMau.lay, cites=(Rule.JACK, Rule.OUT))
def out_with_a_jack(before: MauMau, after: MauMau) -> bool:
    """A jack can be the last card."""
    return after.ended() and after.shows(Rank.JACK)


@can_loop(cites=Rule.RESHUFFLE, variant="mini")
def play_can_go_on_for_ever(game: MauMau) -> bool:
    """The same cards can be laid, shuffled and drawn again and again."""
    return game.step is Step.PLAY
