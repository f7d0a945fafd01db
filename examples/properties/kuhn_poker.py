"""What must hold in Kuhn poker, and what must be possible."""

from models.kuhn_poker import BestCard, Card, End, KuhnPoker, Rule, Step
from verify import always, at_end, lemma, possible, terminates


@lemma(cites=Rule.DEAL)
def one_card_each(game: KuhnPoker) -> bool:
    """Each player who has been dealt to holds one card, until the showdown lays it open."""
    return all(
        len(game.shown[seat]) == game.ended(End.SHOWDOWN)
        and len(game.hands[seat]) + len(game.shown[seat])
        == (game.step is not Step.DEAL or seat < game.turn)
        for seat in game.seats
    )


@always(cites=(Rule.ANTE, Rule.OPEN, Rule.ANSWER))
def stakes_follow_the_betting(game: KuhnPoker) -> bool:
    """Only a bet that waits for its answer leaves the stakes unequal."""
    mine, theirs = game.stakes[game.turn], game.stakes[game.left_of(game.turn)]
    if game.step is Step.SHOWDOWN:
        return mine == theirs >= 1
    return mine == 1 and theirs == 1 + (game.step is Step.ANSWER)


@always(cites=(Rule.FOLD, Rule.SHOWDOWN))
def chips_are_conserved(game: KuhnPoker) -> bool:
    """One player wins what the other loses."""
    return sum(game.scores) == 0


@at_end(
    cites=Rule.SHOWDOWN,
    using=[one_card_each, stakes_follow_the_betting],
    unless=[BestCard.LOWEST],
)
def higher_card_wins_a_showdown(game: KuhnPoker) -> bool:
    """A showdown is won by the higher card alone."""
    return not game.ended(End.SHOWDOWN) or all(
        game.wins(seat) == (game.rank(seat) > game.rank(game.left_of(seat))) for seat in game.seats
    )


@lemma(cites=Rule.OPEN)
def nobody_checks_twice(game: KuhnPoker) -> bool:
    """Until there is a bet, exactly the players before the mover have checked."""
    if game.step is Step.DEAL:
        return not any(game.checked)
    return game.step is not Step.OPEN or all(
        game.checked[seat] == (seat < game.turn) for seat in game.seats
    )


@terminates(cites=Rule.OPEN, using=[nobody_checks_twice])
def the_hand_ends(game: KuhnPoker) -> tuple[int, int]:
    """Every move leads to a later step of the hand, or to a later seat within the step."""
    return Step.SHOWDOWN.value - game.step.value, 1 - game.turn


@possible(cites=Rule.FOLD)
def a_bluff_can_work(game: KuhnPoker) -> bool:
    """The jack can take the pot from the king."""
    return game.ended() and any(
        game.wins(seat) and Card.JACK in game.hands[seat] and Card.QUEEN in game.deck
        for seat in game.seats
    )
