"""The whole game: its set-up and its winner, and the parts that the other modules hold."""

from models.canal_grande import questions
from models.canal_grande.advice import ADVICE
from models.canal_grande.board import Step
from models.canal_grande.clauses import NOTES, End, Rule
from models.canal_grande.components import Card
from models.canal_grande.draws import Draws
from models.canal_grande.offers import Offers
from models.canal_grande.phases import Phases
from models.canal_grande.rule_text import RULE_TEXT
from models.canal_grande.votes import Votes
from verify import Seat, Secret, chance, require, weight

# As at full size, every kind of card is there, both endings and an endless play are possible, and
# there are more district cards than the players can share without one of them winning.
MINI = {
    "districts": 2,
    "district-cards": 2,
    "gondolas": 1,
    "traitors": 2,
    "spies": 1,
    "doges": 1,
    "number-cards": 3,
    "starters": 1,
    "starting-hand": 1,
    "round-actions": 2,
    "round-numbers": 1,
    "spy-cards": 1,
    "phase-limit": 2,
    "bonus-cards": 1,
    "full-set": 2,
}


class CanalGrande(Phases, Votes, Draws, Offers):
    title = "Canal Grande"
    source = (
        "Short rules in German by Roland Winner, 3 September 2008, for the magazines SPIELEREI and"
        " H@LL9000 (www.hall9000.de)."
    )
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = questions
    notes = NOTES
    advice = ADVICE
    rule_text = RULE_TEXT
    variants = {"mini": MINI}
    table = (
        ("pile", "discards", "number_pile"),
        ("turned_up", "first_offer", "second_offer", "waiting"),
        ("hands",),
        ("laid",),
        ("numbers",),
        ("trophies",),
    )

    def set_up(self) -> None:
        self.cite(Rule.ACTION_CARDS, Rule.TWO_PILES, Rule.FACE_DOWN)
        self.cite(Rule.NUMBER_CARDS, Rule.SHUFFLE_NUMBERS)

    @chance(during=Step.DEAL, by="taker", cites=(Rule.STARTING_HANDS, Rule.REST_TO_PILE))
    def deal(self, card: Secret[Card]) -> None:
        """{actor} is dealt: {card}.

        The cards shuffled for the deal count as part of the pile, where the spare ones end up.
        """
        require(card.is_district and card in self.pile, reason="only districts are dealt")
        weight(self.starters - sum(self.hands[seat].count(card) for seat in self.seats))
        self.pile.move(card, self.hands[self.taker])
        if len(self.hands[1]) == self.starting_hand:
            self.cite(Rule.START_PLAYER, Rule.FIRST_ROLES)
            self.begin_round(0)
        elif len(self.hands[0]) == self.starting_hand:
            self.taker = 1

    def score(self, seat: Seat) -> int:
        return len(self.trophies[seat])

    def wins(self, seat: Seat) -> bool:
        return self.has_every_district(seat) or self.has_full_set(seat)
