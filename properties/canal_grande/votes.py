"""Calling a vote and settling it, and the end of the game."""

from models.canal_grande.board import Step
from models.canal_grande.clauses import End, Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    BanLength,
    DistrictBan,
    HandedOverDistrict,
    LosersOtherCards,
    LosersPassengers,
    LostCards,
    NoChallenger,
    OnlyBannedDistricts,
)
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.cards import cards_keep_to_their_places
from properties.canal_grande.stages import bids_fit_the_step
from properties.canal_grande.terms import (
    gains,
    has_all_districts,
    has_set,
    may_challenge,
    may_pick,
    other,
    same,
)
from verify import across, always, at_end


@across(CanalGrande.call_vote, cites=(Rule.DOGE, Rule.VOTE, Rule.NAME_DISTRICT, Rule.HAND_OVER))
def right_player_challenges(before: CanalGrande, after: CanalGrande) -> bool:
    """The Doge's owner challenges if possible, and else the opponent. Otherwise the Doge is
    discarded, as far as the readings have a rule.
    """
    owner, opponent = before.taker, other(before.taker)
    is_called = after.step is Step.CHALLENGE and not after.over
    is_dropped = (
        after.step is Step.RESOLVE
        and gains(before.discards, after.discards, Card.DOGE)
        and not after.over
    )
    if may_challenge(before, owner):
        return is_called and after.bidder == owner
    if any(card.is_district for card in before.hands[owner]):
        if before.reads(OnlyBannedDistricts.UNRULED):
            return after.stopped(OnlyBannedDistricts)
        if before.reads(OnlyBannedDistricts.NO_VOTE):
            return is_dropped
    if may_challenge(before, opponent):
        if before.reads(HandedOverDistrict.OWNER):
            return after.step is Step.NAME_DISTRICT and after.bidder == opponent and not after.over
        return is_called and after.bidder == opponent
    return after.stopped(NoChallenger) if before.reads(NoChallenger.UNRULED) else is_dropped


@across(CanalGrande.challenge, cites=(Rule.NAME_DISTRICT, Rule.OPENING_BID, Rule.OTHER_DISTRICT))
def challenge_opens_the_bidding(before: CanalGrande, after: CanalGrande, district: Card) -> bool:
    """The challenger picks an open district from the hand, and begins a bid with a card of it."""
    seat = before.bidder
    return (
        may_pick(before, seat, district)
        and after.district is district
        and district in after.picked[seat]
        and gains(before.laid[seat], after.laid[seat], district)
        and after.step is Step.BID
        and after.bid_begun
    )


@across(CanalGrande.name_district, cites=(Rule.NAME_DISTRICT, Rule.HAND_OVER))
def named_district_is_opened(before: CanalGrande, after: CanalGrande, district: Card) -> bool:
    """Where the owner names the district, the opponent opens it, or else no vote is held."""
    seat = before.bidder
    if not may_pick(before, seat, district):
        return after.step is Step.RESOLVE and gains(before.discards, after.discards, Card.DOGE)
    is_laid = gains(before.laid[seat], after.laid[seat], district)
    return is_laid and after.step is Step.BID and after.district is district


@across(cites=Rule.OTHER_DISTRICT)
def votes_are_remembered_for_the_round(before: CanalGrande, after: CanalGrande) -> bool:
    """A district is marked by a challenge alone, and stays marked until the round ends."""
    if before.step is Step.END_ROUND:
        return not after.picked[0] and not after.picked[1]
    is_named = before.step is Step.NAME_DISTRICT and after.step is Step.BID
    is_challenge = before.step is Step.CHALLENGE or is_named
    return (is_challenge or after.district is before.district) and all(
        (card in after.picked[seat])
        == (
            card in before.picked[seat]
            or (is_challenge and seat == before.bidder and card is after.district)
        )
        for seat in after.seats
        for card in DISTRICTS
    )


@across(
    CanalGrande.challenge,
    cites=Rule.OTHER_DISTRICT,
    unless=[DistrictBan.PER_PLAYER, BanLength.NEXT_VOTE],
)
def no_district_twice_in_a_round(before: CanalGrande, after: CanalGrande, district: Card) -> bool:
    """No district is voted on twice in a round."""
    return district not in before.picked[0] and district not in before.picked[1]


def lost(game: CanalGrande, card: Card) -> int:
    """How many of a card the loser of the vote loses."""
    laid = game.laid[other(game.bidder)].count(card)
    if card is game.district:
        return min(laid, 1)
    return laid if card is Card.GONDOLA or game.reads(LosersPassengers.LOST) else 0


@across(
    CanalGrande.clear_loser,
    cites=Rule.VOTE_LOSER,
    using=[cards_keep_to_their_places, bids_fit_the_step],
)
def loser_pays(before: CanalGrande, after: CanalGrande) -> bool:
    """The loser loses the first card and the gondolas. These and the other cards go where the
    readings say.
    """
    winner, loser = before.bidder, other(before.bidder)
    returns = before.reads(LosersOtherCards.BACK_TO_HAND)
    return after.bidder == winner and all(
        after.laid[loser].count(card) == 0
        and after.hands[loser].count(card) - before.hands[loser].count(card)
        == (before.laid[loser].count(card) - lost(before, card) if returns else 0)
        and after.hands[winner].count(card) - before.hands[winner].count(card)
        == (lost(before, card) if before.reads(LostCards.TO_WINNER) else 0)
        and after.pile.count(card) == before.pile.count(card)
        for card in Card
    )


@across(CanalGrande.award, cites=Rule.VOTE_WINNER)
def vote_gives_one_trophy(before: CanalGrande, after: CanalGrande) -> bool:
    """The winner gets one trophy, of the vote's own district, and discards the rest of the bid
    and the Doge.
    """
    winner, loser = before.bidder, other(before.bidder)
    return (
        gains(before.trophies[winner], after.trophies[winner], before.district)
        and same(before.trophies[loser], after.trophies[loser])
        and after.step is Step.RESOLVE
        and all(
            after.discards.count(card) - before.discards.count(card)
            == before.laid[winner].count(card) - (card is before.district) + (card is Card.DOGE)
            for card in Card
        )
    )


@across(cites=(Rule.VOTE_WINNER, Rule.TROPHIES_STAY))
def trophies_come_only_from_votes(before: CanalGrande, after: CanalGrande) -> bool:
    """Nothing but the award of a vote changes anyone's trophies."""
    return before.step is Step.AWARD or all(
        same(before.trophies[seat], after.trophies[seat]) for seat in after.seats
    )


@always(cites=Rule.GAME_END, using=[bids_fit_the_step])
def game_ends_with_a_winning_set(game: CanalGrande) -> bool:
    """The game ends exactly when a player has all 6 districts or 4 of one, by that ending."""
    all_districts = sum(has_all_districts(game, seat) for seat in game.seats)
    sets = sum(has_set(game, seat) for seat in game.seats)
    return all_districts == game.ended(End.SIX_DISTRICTS) and sets == game.ended(
        End.FOUR_OF_A_DISTRICT
    )


ENDING = (game_ends_with_a_winning_set, cards_keep_to_their_places)


@at_end(cites=Rule.GAME_END, using=ENDING)
def one_player_wins(game: CanalGrande) -> bool:
    """Short of a stalemate there is one winner, who has the winning set. Trophies are the score."""
    return (game.wins(0) != game.wins(1) or game.ended(End.STALEMATE)) and all(
        game.wins(seat) == (has_all_districts(game, seat) or has_set(game, seat))
        and game.score(seat) == sum(game.trophies[seat].count(card) for card in DISTRICTS)
        for seat in game.seats
    )


def most_trophies(game: CanalGrande) -> int:
    """One short of a set in all districts but one: 15."""
    return (game.districts - 1) * (game.full_set - 1)


def most_votes(game: CanalGrande) -> int:
    """Each player misses a district, and they share the cards of the others: 26."""
    shared = min(game.district_cards, 2 * (game.full_set - 1))
    return (game.districts - 2) * shared + 2 * (game.full_set - 1)


@always(cites=Rule.GAME_END, using=ENDING)
def sixteenth_trophy_wins(game: CanalGrande) -> bool:
    """Nobody holds 16 trophies without having won."""
    return all(
        len(game.trophies[seat]) <= most_trophies(game) or (game.ended() and game.wins(seat))
        for seat in game.seats
    )


@always(cites=Rule.GAME_END, using=ENDING)
def vote_27_decides_at_the_latest(game: CanalGrande) -> bool:
    """A game that goes on has had at most 26 votes, so district cards for another remain."""
    trophies = len(game.trophies[0]) + len(game.trophies[1])
    return game.ended() or trophies <= most_votes(game) < game.districts * game.district_cards
