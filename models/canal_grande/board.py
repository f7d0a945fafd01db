"""The size of the game, what lies on the table, and who sees it."""

from enum import Enum, auto

from models.canal_grande.components import Card
from verify import (
    NOBODY,
    OWNER,
    Array,
    Bag,
    BySeat,
    Game,
    Row,
    Seat,
    number,
    setting,
    state,
    unknown,
    zone,
)


class Step(Enum):
    DEAL = auto()
    TURN_UP = auto()
    TURN_UP_NUMBERS = auto()
    SPLIT = auto()
    LAY_OUT = auto()
    CHOOSE = auto()
    TAKE = auto()
    RESOLVE = auto()
    STEAL = auto()
    DRAW = auto()
    DRAW_NUMBERS = auto()
    CALL_VOTE = auto()
    CHALLENGE = auto()
    BID = auto()
    CLEAR_LOSER = auto()
    AWARD = auto()
    END_ROUND = auto()
    OFFER_BONUS = auto()
    NEW_PHASE = auto()
    LATE_THEFT = auto()
    NAME_DISTRICT = auto()


class Drawing(Enum):
    """Why cards are being drawn."""

    SPY = auto()
    BONUS = auto()


def most_held(game: "Board") -> int:
    return max(game.district_cards, game.gondolas)


def most_actions(game: "Board") -> int:
    return max(most_held(game), game.traitors, game.spies, game.doges)


def most_numbers(game: "Board") -> int:
    return game.number_cards - 2


def round_size(game: "Board") -> int:
    return game.round_actions + game.round_numbers


def most_offered(game: "Board") -> int:
    return max(game.round_actions, game.round_numbers)


def most_waiting(game: "Board") -> int:
    return max(most_offered(game), game.doges)


def even_mix(game: "Board") -> tuple[int, ...]:
    """Spare cards go to the lowest values."""
    return tuple((game.number_cards + spare) // 3 for spare in (2, 1, 0))


def action_copies(game: "Board", card: Card) -> int:
    if card.is_district:
        return game.district_cards if card.value <= game.districts else 0
    if card is Card.GONDOLA:
        return game.gondolas
    if card is Card.TRAITOR:
        return game.traitors
    if card is Card.SPY:
        return game.spies
    return game.doges if card is Card.DOGE else 0


def number_copies(game: "Board", card: Card) -> int:
    return game.number_mix[card.number - 1] if card.number else 0


class Board(Game):
    districts: int = setting(6, low=2, high=6, about="Districts.")
    district_cards: int = setting(5, low=2, high=5, about="Cards of each district.")
    gondolas: int = setting(6, low=0, high=6, about="Gondolas.")
    traitors: int = setting(7, low=1, high=7, about="Traitors.")
    spies: int = setting(3, low=0, high=3, about="Spies.")
    doges: int = setting(6, low=1, high=6, about="Doges.")
    number_cards: int = setting(14, low=3, high=14, about="Number cards.")
    starters: int = setting(2, low=1, high=2, about="Cards of each district shuffled for the deal.")
    starting_hand: int = setting(4, low=1, high=4, about="Cards dealt to each player.")
    round_actions: int = setting(5, low=1, high=5, about="Action cards turned up in a round.")
    round_numbers: int = setting(3, low=1, high=3, about="Number cards turned up in a round.")
    spy_cards: int = setting(2, low=1, high=2, about="Cards that a spy draws.")
    phase_limit: int = setting(10, low=1, high=10, about="The sum that ends a phase.")
    bonus_cards: int = setting(3, low=1, high=3, about="Cards that the lower sum draws.")
    full_set: int = setting(4, low=2, high=4, about="Trophies of one district that win.")

    number_mix: tuple[int, ...] = unknown(
        even_mix,
        low=1,
        total=lambda game: game.number_cards,
        about="How many number cards show 1, 2 and 3.",
    )

    step: Step
    pile: Bag[Card] = zone(
        box=action_copies, copies=most_actions, seen_by=NOBODY, label="action pile"
    )
    discards: Bag[Card] = zone(copies=most_actions)
    number_pile: Bag[Card] = zone(box=number_copies, copies=most_numbers, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(copies=most_held, seen_by=OWNER, label="hand")
    numbers: BySeat[Bag[Card]] = zone(copies=most_numbers)
    trophies: BySeat[Bag[Card]] = zone(copies=lambda game: game.district_cards)

    divider: Seat
    turned_up: Row[Card] = zone(capacity=round_size)
    in_first: Array[bool] = state(length=round_size, label="meant for the first offer")
    first_offer: Bag[Card] = zone(copies=most_offered)
    second_offer: Bag[Card] = zone(copies=most_offered)

    taker: Seat = state(label="taking cards")
    is_last_offer: bool = state(label="second offer taken")
    waiting: Bag[Card] = zone(copies=most_waiting, label="still to act")
    drawing: Drawing | None = state(label="drawing for")
    draws_left: int = number(0, lambda game: max(game.spy_cards, game.bonus_cards))
    kept_theft: BySeat[bool] = state(label="theft kept for the next offer")

    picked: BySeat[Bag[Card]] = zone(copies=1, marker=True, label="districts picked this round")
    district: Card = state(label="district of the latest vote")
    bidder: Seat
    laid: BySeat[Bag[Card]] = zone(copies=most_held, label="bid")
    bid_begun: bool
    last_gondola: BySeat[Card | None] = state(marker=True, label="on the last gondola")
    gondola_in_bid: bool = state(label="gondola loaded in this bid")

    @property
    def chooser(self) -> Seat:
        return self.left_of(self.divider)

    @property
    def rival(self) -> Seat:
        """The player against whom the bidder bids."""
        return self.left_of(self.bidder)

    def number_sum(self, seat: Seat) -> int:
        return sum(card.number for card in self.numbers[seat])

    def begin_round(self, divider: Seat) -> None:
        self.divider = divider
        self.taker = self.chooser
        self.step = Step.TURN_UP

    def begin_drawing(self, why: Drawing) -> None:
        self.drawing = why
        self.draws_left = self.spy_cards if why is Drawing.SPY else self.bonus_cards
        self.step = Step.DRAW
