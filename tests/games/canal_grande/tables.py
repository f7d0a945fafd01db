"""Tables of Canal Grande to start a test from. Seat 0 divides first, so seat 1 acts first."""

from collections import Counter

from models.canal_grande.components import Card, Offer
from models.canal_grande.rules import CanalGrande as Canal
from verify import Scenario

A, B, C, D, E, F, GONDOLA, TRAITOR, SPY, DOGE, ONE, TWO, THREE = Card


def cards(*held):
    return Counter(held)


class Table(Scenario):
    def __init__(self, *readings, mix=(5, 5, 4)):
        super().__init__(Canal, readings=readings, unknowns={"number-mix": mix})

    def each(self, move, *played):
        for card in played:
            self.play(move, card)
        return self

    def deal(self):
        return self.each(Canal.deal, A, A, B, B, C, C, D, D)

    def hands(self, first=(), second=()):
        """Deal, then trade both hands for these cards of the pile."""
        game = self.deal().game
        for hand in game.hands:
            hand.move_all(game.pile)
        return self.put(game.hands[0], *first).put(game.hands[1], *second)

    def put(self, zone, *moved):
        for card in moved:
            (self.game.number_pile if card.number else self.game.pile).remove(card)
            zone.add(card)
        return self

    def turn_up(self, *shown):
        for card in shown:
            self.play(Canal.turn_up_number if card.number else Canal.turn_up, card)
        return self

    def offers(self, chosen, left=()):
        """Play a round up to the choice. The last districts and the lowest numbers of the piles
        fill up the offer that is left for the divider.
        """
        offered = [(card, True) for card in chosen] + [(card, False) for card in left]
        spare = Counter([*self.game.pile, *self.game.number_pile]) - cards(*chosen, *left)
        for fillers, size in (((F, E, D), 5), ((ONE, TWO, THREE), 8)):
            missing = size - sum(size == 8 or not card.number for card, _ in offered)
            supply = [card for card in fillers for _ in range(spare[card])]
            offered += [(card, False) for card in supply[:missing]]
        offered.sort(key=lambda pair: pair[0].number > 0)
        self.turn_up(*(card for card, _ in offered))
        first = frozenset(at for at, (_, is_chosen) in enumerate(offered, 1) if is_chosen)
        return self.play(Canal.split, first).play(Canal.choose, Offer.FIRST)

    def vote(self, challenger, defender=(), doges=1):
        """With these hands, seat 1 opens a vote in district A."""
        return self.hands(defender, challenger).offers([DOGE] * doges).play(Canal.challenge, A)

    def bid(self, *laid):
        """Lay cards and stop. A gondola is written as (GONDOLA, its first passenger)."""
        for card in laid:
            if isinstance(card, tuple):
                self.play(Canal.lay_gondola, card[1])
            elif card is self.game.district:
                self.play(Canal.lay_card)
            else:
                self.play(Canal.add_passenger, card)
        return self.play(Canal.stop)

    def concede(self):
        return self.play(Canal.pass_vote)

    def win(self, district, *more):
        """A vote that the defender does not contest."""
        return self.play(Canal.challenge, district).bid(*more).concede()

    def sums(self, first, second):
        """End the first round with these number cards laid out, 3 of them from its offers."""
        for seat, laid in enumerate((first[2:], second[1:])):
            self.put(self.game.numbers[seat], *laid)
        return self.offers(second[:1], first[:2])

    def can(self, move):
        return [arguments[0] if arguments else True for arguments in self.options(move)]

    def hand(self, seat):
        return Counter(self.game.hands[seat])

    @property
    def discards(self):
        return Counter(self.game.discards)
