"""A small card game in which each test writes the middle."""

import textwrap

from tests.helpers.checks import check_game
from tests.helpers.programs import workspace_of
from verify.checking.plan import Plan
from verify.engines.reference.replay import replay
from verify.language.built_in import HIDDEN

RULES = """
class Step(Enum):
    DEAL = auto()
    PLAY = auto()
    MORE = auto()

class Sample(Game):
    players = range({players}, {players} + 1)
    clauses = Rule
    endings = End
    questions = (Doubt,)

    step: Step
    turn: Seat
    mark: int = number(0, 9)
    pile: Bag[Card] = zone(copies=1, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(copies=1, seen_by={hands})
    shown: Bag[Card] = zone(copies=1)
{fields}

    def set_up(self):
        for card in Card:
            self.pile.add(card)

    def worth(self, seat):
        return sum(card.value for card in self.hands[seat])

    @chance(during=Step.DEAL, by="turn", cites=Rule.ONLY{dealt})
    def deal(self, card: Secret[Card]):
        weight(self.pile.count(card))
        self.pile.remove(card)
        self.hands[self.turn].add(card)
        self.turn = self.left_of(self.turn)
        if self.turn == 0:
            self.step = Step.PLAY

{moves}
"""
PLAY = """
@decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
def play(self):
{body}
    self.end(End.DONE)
"""


def game(body="pass", *, moves="", fields="", hands="OWNER", dealt="", players=2, claims=""):
    moves = moves or PLAY.format(body=_indented(body))
    parts = {"moves": _indented(moves), "fields": _indented(fields)}
    rules = RULES.format(
        **parts, hands=hands, dealt=dealt and f", seen_by={dealt}", players=players
    )
    return workspace_of(rules, textwrap.dedent(claims))


def judged(workspace, id=HIDDEN, **plan):
    plan = Plan(properties=(id,), use_cache=False, **plan)
    [verdict] = check_game(workspace, "sample", plan).verdicts
    for trace in filter(None, (verdict.trace, verdict.twin)):
        assert replay(workspace.load("sample"), trace).legal
    return verdict


def line_of(workspace, verdict):
    return workspace.files[verdict.where.file].splitlines()[verdict.where.line - 1].strip()


def _indented(text):
    return textwrap.indent(textwrap.dedent(text).strip("\n"), "    ")
