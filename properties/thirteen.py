"""What must hold in Jetzt schlägt's 13, and what must be possible."""

from models.thirteen.clauses import Rule
from models.thirteen.components import Card
from models.thirteen.rules import Step, Thirteen
from verify import across, always, at_end, fact, lemma, possible


@fact(cites=Rule.PILE)
def deck_is_complete(game: Thirteen) -> bool:
    """The families add up to 109 cards and 69 points."""
    return len(game.pile) == 109 and sum(card.points for card in game.pile) == 69


@always(cites=Rule.PILE)
def cards_are_conserved(game: Thirteen) -> bool:
    """Each kind of card is conserved by every move."""
    return all(
        game.pile.count(card)
        + game.discards.count(card)
        + game.counted.count(card)
        + game.in_play.count(card)
        + sum(game.rows[seat].count(card) + game.banks[seat].count(card) for seat in game.seats)
        == game.copies(card)
        for card in Card
    )


@lemma(cites=Rule.GIVE)
def one_card_in_play(game: Thirteen) -> bool:
    """A card is in play exactly while it is being given or offered."""
    held = game.step in (Step.GIVE, Step.OFFER)
    return game.over or all(game.in_play.count(c) == (held and c is game.card) for c in Card)


@across(cites=Rule.EVALUATION)
def banks_never_shrink(before: Thirteen, after: Thirteen) -> bool:
    """No card ever leaves a bank."""
    return all(
        after.banks[seat].count(card) >= before.banks[seat].count(card)
        for seat in after.seats
        for card in Card
    )


@at_end(cites=Rule.WINNER)
def best_standing_wins(game: Thirteen) -> bool:
    """The winners are exactly the seats with the greatest (points, value sum)."""
    best = max(game.standing(seat) for seat in game.seats)
    return all(game.wins(seat) == (game.standing(seat) == best) for seat in game.seats)


@possible(cites=Rule.WINNER)
def tie_on_points(game: Thirteen) -> bool:
    """Two players can finish with the most points."""
    return game.ended() and sum(score == max(game.scores) for score in game.scores) > 1
