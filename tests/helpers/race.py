"""A small game with a secret, a question and an unknown, for planting bugs cheaply."""

from tests.helpers.checks import check_game
from tests.helpers.programs import workspace_of
from verify.checking.plan import Plan

FILE, PROPERTIES = "models/sample.py", "properties/sample.py"

RULES = '''
class Step(Enum):
    DRAW = auto()
    RUN = auto()

class Sample(Game):
    players = range(2, 4)
    clauses = Rule
    endings = End
    questions = (Doubt,)
    variants = {"mini": {"length": 3}}

    length: int = setting(8, low=2, high=40, about="How far the runner goes.")
    mix: tuple[int, ...] = unknown((1, 1), low=1, high=2, about="Red and blue cards.")
    step: Step
    turn: Seat
    runner: int = number(0, lambda game: game.length + 1)
    pile: Bag[Card] = zone(copies=2, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(copies=1, seen_by=OWNER)

    def set_up(self):
        for card in Card:
            self.pile.add(card, self.mix[card.suit is Suit.BLUE])

    def score(self, seat):
        return int(seat == self.turn)

    @chance(during=Step.DRAW, by="turn", cites=Rule.ONLY)
    def draw(self, card: Secret[Card]):
        """{actor} draws {card}."""
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.hands[self.turn].add(card)
        self.turn = self.left_of(self.turn)
        if self.turn == 0:
            self.step = Step.RUN

    @decision(during=Step.RUN, by="turn", cites=Rule.ONLY, among={"spaces": range(1, 3)})
    def run(self, spaces: int):
        """{actor} moves the runner by {spaces}."""
        self.runner += spaces
        if self.runner < self.length:
            self.turn = self.left_of(self.turn)
        elif self.runner == self.length:
            self.end(End.DONE)
        elif not self.stop_if_unruled(Doubt):
            self.runner -= self.reads(Doubt.LEFT)
            self.end(End.EARLY)
'''

CLAIMS = '''
@always(cites=Rule.ONLY)
def cards_stay(game):
    """No card is lost."""
    return all(
        game.pile.count(card) + sum(hand.count(card) for hand in game.hands)
        == game.mix[card.suit is Suit.BLUE]
        for card in Card
    )

@lemma(cites=Rule.ONLY)
def one_card_each(game):
    return all(
        len(game.hands[seat]) == (game.step is Step.RUN or seat < game.turn) for seat in game.seats
    )

@lemma(cites=Rule.ONLY)
def short_of_the_goal(game):
    return game.over or game.runner < game.length

@at_end(cites=Rule.ONLY, using=[short_of_the_goal], unless=[Doubt.RIGHT])
def runner_is_home(game):
    """The runner ends on the last space."""
    return game.runner == game.length

@possible(cites=Rule.ONLY)
def second_seat_wins(game):
    return game.ended() and game.wins(1)
'''


def race(*edits, claims=""):
    """Each edit is (old, new), made in the rules."""
    workspace = workspace_of(RULES, CLAIMS + claims)
    for old, new in edits:
        workspace = workspace.edited(FILE, old, new)
    return workspace


def verdict(workspace, id, **plan):
    plan = Plan(properties=(id,), use_cache=False, **plan)
    [only] = check_game(workspace, "sample", plan).verdicts
    return only
