"""Tables of Druids to start a test from. Cards are moved into place, and never made."""

from models.druids.components import Colour, Gem, LaidServant, Place, Servant
from models.druids.rules import Druids
from verify import Scenario

RED, BLUE, GREEN, GOLD, PURPLE, ORANGE = Colour
GEMS = list(Gem)


def red(*values):
    return [Gem(RED, value) for value in values]


def blue(*values):
    return [Gem(BLUE, value) for value in values]


class Table(Scenario):
    """By default, seat 0's first turn.

    The row is red, blue, green, gold, purple, orange. Everyone holds servants 1 to 3, and four of
    the last gems: seat 0 orange 6 to 9.
    """

    def __init__(self, *readings, players=2, dealt=True):
        super().__init__(Druids, players, readings=readings)
        if dealt:
            self.lay_out().deal()
            for value in (1, 2, 3) * players:
                self.play(Druids.pick_servant, Servant(value))

    def lay_out(self):
        for place in Place:
            self.play(Druids.lay_out, place)
        return self

    def deal(self):
        for gem in GEMS[::-1][: 4 * self.game.player_count]:
            self.play(Druids.deal_gem, gem)
        return self

    def put(self, gems=(), servants=(), at=0):
        """Lay gems from the pile, and servants given as (owner, value), at a place."""
        game = self.game
        for gem in gems:
            game.pile.remove(gem)
            game.row[at].gems.add(gem)
        for owner, value in servants:
            servant = Servant(value)
            is_held = servant in game.servants[owner]
            (game.servants if is_held else game.reserves)[owner].remove(servant)
            game.row[at].servants.append(LaidServant(owner, value))
        return self

    def pawns(self, *spaces):
        for seat, space in enumerate(spaces):
            self.game.pawns[seat] = space
        return self

    def score(self, gems, servants):
        """Score the red place, with these cards at it."""
        return self.put(gems, servants).play(Druids.score_place, 0)

    def lay_two_gems(self):
        self.play(Druids.skip_scoring)
        for _ in range(2):
            self.play(Druids.lay_gem, *self.options(Druids.lay_gem)[0])
        return self

    def draw(self, gems=1):
        for _ in range(gems):
            self.play(Druids.take_gem)
            self.play(Druids.draw_gem, *self.options(Druids.draw_gem)[0])
        return self

    def turn(self):
        return self.lay_two_gems().draw(2)

    @property
    def scores(self):
        return self.game.scores

    @property
    def payments(self):
        return [line for line in self.story if " earns " in line]
