"""The deck, and what is true of the table at all times."""

from models.thirteen.clauses import Rule
from models.thirteen.components import ARROW, DOUBLE_GIFT, GIFT, HAND, LIMIT, Card, Family
from models.thirteen.questions import BustCheck, ShortStack
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from properties.thirteen.terms import pluses, points_of, room
from verify import across, always, at_rest, fact, lemma, sees

COUNTS = (
    *(Rule.PLAIN_COUNT, Rule.PLUS_COUNT, Rule.DRAW_COUNT, Rule.ARROW_COUNT),
    *(Rule.LIMIT_COUNT, Rule.HAND_COUNT, Rule.GIFT_COUNT, Rule.DOUBLE_GIFT_COUNT),
)


def is_thinned(game: Thirteen) -> bool:
    return game.keep_one_in > 1 or not game.double_gifts


@fact(cites=Rule.PILE)
def deck_is_complete(game: Thirteen) -> bool:
    """The families add up to 109 cards and 69 points."""
    return is_thinned(game) or (len(game.pile) == 109 and points_of(game.pile) == 69)


@always(cites=(Rule.OTHER_ROWS, Rule.GIFT))
def banks_lie_face_down(game: Thirteen) -> bool:
    """Nobody sees another player's banked cards."""
    return not any(sees(game, a, "banks", b) for a in game.seats for b in game.seats if a != b)


def has_family(game: Thirteen, family: Family, cards: int, lowest: int, highest: int) -> bool:
    values = sum(card in game.pile for card in Card if card.family is family)
    return (
        sum(card.family is family for card in game.pile) == cards
        and all(lowest <= card.value <= highest for card in game.pile if card.family is family)
        and values == highest - lowest + 1
    )


@fact(cites=COUNTS)
def families_are_as_listed(game: Thirteen) -> bool:
    """Each family has the number of cards and the values that the sheet lists."""
    pile = game.pile
    return is_thinned(game) or (
        has_family(game, Family.PLAIN, 21, 1, 4)
        and has_family(game, Family.PLUS, 21, 0, 4)
        and has_family(game, Family.DOUBLE_PLUS, 18, 1, 5)
        and has_family(game, Family.DRAW, 21, 0, 4)
        and (pile.count(ARROW), pile.count(LIMIT), pile.count(HAND)) == (6, 5, 8)
        and (pile.count(GIFT), pile.count(DOUBLE_GIFT)) == (6, 3)
    )


def split_in_pile(game: Thirteen, family: Family) -> tuple[int, ...]:
    return tuple(game.pile.count(card) for card in Card if card.family is family)


@fact(cites=(Rule.PLAIN_COUNT, Rule.PLUS_COUNT, Rule.DRAW_COUNT))
def values_follow_the_unknowns(game: Thirteen) -> bool:
    """Each family splits over its values as its unknown says, from the lowest value up."""
    return (
        split_in_pile(game, Family.PLAIN) == game.plain
        and split_in_pile(game, Family.PLUS) == game.plus
        and split_in_pile(game, Family.DOUBLE_PLUS) == game.double_plus
        and split_in_pile(game, Family.DRAW) == game.draw
    )


@fact(cites=(Rule.PLAYERS, Rule.FIRST_DEALER))
def first_seat_deals(game: Thirteen) -> bool:
    """Two to five play, and seat 0 starts by counting off cards."""
    return 2 <= game.player_count <= 5 and game.dealer == 0 and game.step is Step.COUNT_OFF


@always(cites=(Rule.ARROW, Rule.GIFT, Rule.DOUBLE_GIFT, Rule.OTHER_ROWS))
def cards_lie_where_they_belong(game: Thirteen) -> bool:
    """No row holds an arrow or a gift, and banks hold only cards with points."""
    return all(
        ARROW not in row and GIFT not in row and DOUBLE_GIFT not in row for row in game.rows
    ) and all(pluses(card) > 0 for bank in game.banks for card in bank)


@always(cites=Rule.SCORE)
def score_is_banked_points(game: Thirteen) -> bool:
    """A score is the number of plus signs in the player's bank."""
    return all(game.score(seat) == points_of(game.banks[seat]) for seat in game.seats)


@always(cites=Rule.SCORE)
def at_most_69_points(game: Thirteen) -> bool:
    """All players together never have more than 69 points."""
    return sum(game.scores) <= 69


@across(cites=Rule.OTHER_ROWS)
def banks_never_shrink(before: Thirteen, after: Thirteen) -> bool:
    """No card ever leaves a bank."""
    return all(
        after.banks[seat].count(card) >= before.banks[seat].count(card)
        for seat in after.seats
        for card in Card
    )


@always(cites=(Rule.COUNT_OFF, Rule.ONE_CARD_EACH))
def stack_matches_players(game: Thirteen) -> bool:
    """The dealer holds one card for each player still to be served, unless dealing short."""
    if game.step is Step.COUNT_OFF:
        return len(game.stack) < game.player_count and not any(game.served)
    if game.step is Step.EVALUATE:
        return not game.stack
    cards = len(game.stack) + (game.step is Step.GIVE)
    waiting = game.player_count - sum(game.served)
    return (cards > 0 or game.step is not Step.TURN_UP) and (
        cards == waiting or (cards < waiting and game.reads(ShortStack.DEALT_SHORT))
    )


@lemma(cites=(Rule.CHECK, Rule.BUST))
def only_unchecked_rows_are_over(game: Thirteen) -> bool:
    """A row is at or over its limit only while its check is still to come."""
    is_drawing = game.is_extra or game.step is Step.EXTRA_CARD
    is_open = game.step is Step.CHECK or (is_drawing and game.reads(BustCheck.AFTER_EXTRA_CARDS))
    return all(room(game, seat) > 0 or (is_open and seat == game.receiver) for seat in game.seats)


@at_rest(
    cites=(Rule.CHECK, Rule.BUST, Rule.LIMIT_EFFECT),
    using=[only_unchecked_rows_are_over],
    unless=[BustCheck.AFTER_EXTRA_CARDS],
)
def no_row_rests_over_its_limit(game: Thirteen) -> bool:
    """No row rests at or over its limit."""
    return all(room(game, seat) > 0 for seat in game.seats)
