"""What must be possible."""

from models.canal_grande.board import Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import Card
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.phases import numbers_run_out
from properties.canal_grande.terms import total
from properties.canal_grande.votes import most_trophies, most_votes
from verify import can_loop, possible


@possible(CanalGrande.reshuffle, cites=(Rule.TURN_UP, Rule.SPY))
def action_pile_runs_out(before: CanalGrande, after: CanalGrande) -> bool:
    """An action card can be needed when its pile is empty."""
    return not before.pile


@possible(cites=(Rule.NUMBER_CARDS, Rule.TURN_UP))
def number_pile_runs_out(game: CanalGrande) -> bool:
    """With a low mix, the number pile can run out before anybody has reached 10."""
    return numbers_run_out(game)


@possible(CanalGrande.call_vote, cites=(Rule.VOTE, Rule.HAND_OVER))
def nobody_can_use_a_doge(before: CanalGrande, after: CanalGrande) -> bool:
    """A Doge can find both players without a district to vote on."""
    return Card.DOGE in after.discards and after.step is Step.RESOLVE


@possible(CanalGrande.call_vote, cites=Rule.HAND_OVER)
def challenge_is_handed_over(before: CanalGrande, after: CanalGrande) -> bool:
    """The opponent of the Doge's owner can become the challenger."""
    return after.step is Step.CHALLENGE and after.bidder != after.taker


@possible(cites=Rule.TIE)
def phase_ends_in_a_tie(game: CanalGrande) -> bool:
    """A phase can end with equal sums."""
    return game.step is Step.NEW_PHASE and total(game, 0) == total(game, 1)


@possible(cites=Rule.GAME_END)
def fifteen_trophies_do_not_win(game: CanalGrande) -> bool:
    """A player can hold 15 trophies and not have won."""
    return not game.over and max(game.scores) == most_trophies(game)


@possible(cites=Rule.GAME_END)
def game_lasts_until_vote_27(game: CanalGrande) -> bool:
    """A game can last until the 27th vote."""
    return game.ended() and sum(game.scores) == most_votes(game) + 1


@can_loop(cites=(Rule.PHASES, Rule.GAME_END))
def game_can_go_on_for_ever(game: CanalGrande) -> bool:
    """Once votes have emptied both hands, nothing but traitors and Doges may turn up, phase after
    phase.
    """
    return game.step is Step.TURN_UP and not game.hands[0] and not game.hands[1]


@possible(CanalGrande.choose, cites=Rule.SPLIT)
def first_offer_can_be_one_card(before: CanalGrande, after: CanalGrande) -> bool:
    """The first offer can be a single card."""
    return len(before.first_offer) == 1


@possible(CanalGrande.choose, cites=Rule.SPLIT)
def second_offer_can_be_one_card(before: CanalGrande, after: CanalGrande) -> bool:
    """The second offer can be a single card."""
    return len(before.second_offer) == 1
