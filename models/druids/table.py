"""The size of the game, everything that lies on the table, and who has won."""

from enum import Enum, auto

from models.druids.clauses import End, Rule
from models.druids.components import (
    GEM_VALUES,
    MOST_PLAYERS,
    PLACES_PER_COLOUR,
    SERVANT_VALUES,
    Colour,
    Gem,
    LaidServant,
    Place,
    Servant,
)
from models.druids.questions import TiedScore, WhoWins
from verify import (
    NOBODY,
    OWNER,
    Array,
    Bag,
    BySeat,
    Game,
    Record,
    Row,
    Seat,
    number,
    setting,
    state,
    zone,
)


class Step(Enum):
    LAY_OUT = auto()
    DEAL = auto()
    PICK_SERVANTS = auto()
    SCORE = auto()
    PAY = auto()
    WALK = auto()
    EXTEND_TRACK = auto()
    NEW_PLACE = auto()
    LAY = auto()
    REFILL = auto()
    DRAW_GEM = auto()
    DRAW_SERVANT = auto()


class Site(Record):
    """One position in the row: a place, and the cards laid at it."""

    card: Place | None = state(label="colour")
    gems: Bag[Gem] = zone(seen_by=NOBODY, label="gems above")
    servants: Row[LaidServant] = zone(
        capacity=lambda game: game.player_count * game.servant_values,
        copies=1,
        seen_by=NOBODY,
        label="below",
    )


def place_copies(game: "Table", place: Place) -> int:
    return PLACES_PER_COLOUR if place.series <= game.colours else 0


def gem_copies(game: "Table", gem: Gem) -> int:
    return int(gem.series <= game.colours and gem.value <= game.gem_values)


class Table(Game):
    players = range(2, MOST_PLAYERS + 1)

    colours: int = setting(6, low=1, high=len(Colour), about="Colours of gems and places.")
    gem_values: int = setting(9, low=1, high=len(GEM_VALUES), about="Gems of each colour.")
    servant_values: int = setting(6, low=1, high=len(SERVANT_VALUES), about="Servants a player.")
    row_length: int = setting(6, low=1, high=6, about="Places in the row at the start.")
    starting_gems: int = setting(4, low=1, high=9, about="Gems dealt to each player.")
    starting_servants: int = setting(3, low=1, high=6, about="Servants in a starting hand.")
    hand_size: int = setting(7, low=2, high=15, about="Cards in a full hand.")
    ripe_size: int = setting(3, low=1, high=9, about="Cards that a place needs to be scored.")
    last_scoring: int = setting(11, low=1, high=12, about="The scoring that ends the game.")
    track_cards: int = setting(6, low=3, high=12, about="Point cards in the track.")
    card_spaces: int = setting(5, low=1, high=10, about="Spaces on a point card.")

    step: Step
    mover: Seat = state(label="player to move")
    start_player: Seat

    row: Array[Site] = state(length=lambda game: game.row_length, label="place")
    supply: Bag[Place] = zone(box=place_copies, seen_by=NOBODY, label="new places")
    scored_places: Bag[Place]
    pile: Bag[Gem] = zone(box=gem_copies, seen_by=NOBODY, label="gem pile")
    discards: Bag[Gem]
    gems: BySeat[Bag[Gem]] = zone(seen_by=OWNER, label="gems in hand")
    servants: BySeat[Bag[Servant]] = zone(copies=1, seen_by=OWNER, label="servants in hand")
    reserves: BySeat[Bag[Servant]] = zone(copies=1, seen_by=OWNER, label="reserve")

    # A pawn is past the front of the track only when its last payment has lapped somebody.
    pawns: BySeat[int] = number(
        0, lambda game: game.track_spaces + game.all_gem_points, label="spaces from the rear"
    )
    cards_moved: int = number(
        0,
        lambda game: game.last_scoring * game.all_gem_points // game.card_spaces,
        label="point cards moved",
    )
    lapped: bool
    scorings: int = number(0, lambda game: game.last_scoring)

    position: int = number(0, lambda game: game.row_length - 1, label="place being scored")
    pool: int = number(0, lambda game: game.all_gem_points)
    is_lone: bool = state(label="lone servant")
    payee: Seat = state(label="player being paid")
    owed: int = number(0, lambda game: game.all_gem_points, label="spaces still to go")

    laid: int = number(0, 2, label="cards laid this turn")
    laid_servant: bool = state(label="servant laid this turn")
    drew_gem: bool = state(label="gem drawn this turn")

    @property
    def all_gem_points(self) -> int:
        return self.colours * self.gem_values * (self.gem_values + 1) // 2

    @property
    def track_spaces(self) -> int:
        return self.track_cards * self.card_spaces

    def is_in_row(self, place: Place) -> bool:
        return any(site.card is place for site in self.row)

    def cards_in_hand(self, seat: Seat) -> int:
        return len(self.gems[seat]) + len(self.servants[seat])

    def score(self, seat: Seat) -> int:
        return self.cards_moved * self.card_spaces + self.pawns[seat]

    def finish(self, ending: End) -> None:
        if self.goes_by(WhoWins.MOST_POINTS):
            self.cite(Rule.MOST_POINTS)
            if sum(self.wins(seat) for seat in self.seats) == 1 or self.goes_by(TiedScore.SHARED):
                self.end(ending)


def positions(game: Table) -> range:
    return range(game.row_length)
