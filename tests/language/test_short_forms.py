"""The box, one-line draws, points without a rule, and shared results, on every engine."""

import pytest

import verify
from tests.helpers.programs import workspace_of
from verify.support.errors import ModelError

RULES = """
class Outcome(Ending):
    COUNTED = "The points are counted."
    BOOM = all_lose("It blows up.")
    SAVED = all_win("All are saved.")
    STALE = all_draw("Nobody can go on.")

class Step(Enum):
    DRAW = auto()
    LAY = auto()

class Sample(Game):
    players = range(1, 4)
    clauses = Rule
    endings = Outcome
    questions = (Doubt,)

    step: Step
    turn: Seat
    pile: Bag[Card] = zone(box=lambda game, card: card.value, seen_by=NOBODY)
    hands: BySeat[Bag[Card]] = zone(seen_by=OWNER)
    line: Row[Card] = zone(capacity=2)
    spent: ByKind[Suit, Bag[Card]] = zone()
    latest: Card | None = state(marker=True)
    points: BySeat[int] = number(0, 9)

    def score(self, seat):
        return self.points[seat]

    def bonus(self):
        return 2 if self.goes_by(Doubt.RIGHT) else 1

    @chance(during=Step.DRAW, by="turn", cites=Rule.ONLY)
    def draw(self, card: Secret[Card]):
        draw(card, self.pile, to=self.hands[self.turn])
        self.step = Step.LAY

    @decision(during=Step.LAY, by="turn", cites=Rule.ONLY)
    def lay(self, card: Card):
        pick(card, self.hands[self.turn], to=self.line)
        self.latest = card
        if card.suit is Suit.BLUE:
            self.points[self.turn] += self.bonus()
        self.turn, self.step = self.left_of(self.turn), Step.DRAW
        if len(self.line) == 2:
            first = self.line[0]
            self.line.move(first, self.spent[first.suit])
            if first is card:
                self.end(Outcome.BOOM)
            elif first.value == card.value:
                self.end(Outcome.SAVED if card.value == 1 else Outcome.STALE)
            else:
                self.end(Outcome.COUNTED)
"""


def loaded(*edits, **options):
    rules = RULES
    for old, new in edits:
        assert rules.count(old) == 1
        rules = rules.replace(old, new)
    return verify.load("sample", workspace=workspace_of(rules), **options)


def played(game, *cards):
    table = game.start()
    for card in cards:
        table.play(f"draw {card}").play(f"lay {card}")
    return table


def verdicts(game, *ids):
    return {one.property: one for one in game.check(property=ids, jobs=1, no_cache=True).results}


def test_it_checks_green_with_its_components_proved_conserved():
    found = verdicts(loaded())
    assert all(one.is_ok() for one in found.values())
    for id in ("components-are-conserved", "each-ending-has-a-winner", "hidden-stays-hidden"):
        assert found[id].verdict.value == "proved"


@pytest.mark.parametrize(
    "edit",
    [
        ("self.line.move(first, self.spent[first.suit])", "self.line.remove(first)"),
        ("state(marker=True)", "state()"),
        ("to=self.line)", "to=self.line); self.spent[card.suit].add(card)"),
    ],
)
def test_a_lost_or_doubled_component_is_a_violation(edit):
    [found] = verdicts(loaded(edit), "components-are-conserved").values()
    assert found.verdict.value == "violated"


def test_a_draw_goes_by_the_copies_and_a_pick_by_the_hand():
    table = loaded().start()
    assert [move.weight for move in table.legal()] == [1, 3, 1, 3]
    assert list(map(str, table.play("draw blue-3").legal())) == ["lay blue-3"]


def test_a_point_without_a_rule_stops_the_game_right_there():
    table = played(loaded(players=2, readings={"doubt": "unruled"}), "blue-1")
    assert (table.ending, table.game.turn, table.scores) == ("unruled:doubt", 0, [0, 0])
    assert played(loaded(players=2, readings={"doubt": "right"}), "blue-1").scores == [2, 0]
    odds = loaded(readings={"doubt": "unruled"}).odds(ending="unruled:doubt")
    assert odds.probability == pytest.approx(1 - 4 / 8 * 3 / 7)


@pytest.mark.parametrize(
    ("cards", "winners", "words"),
    [
        (("blue-3", "blue-3"), [], "Everyone loses"),
        (("blue-1", "red-1"), [0, 1], "Everyone wins"),
        (("blue-3", "red-3"), [0, 1], "It is a draw"),
        (("blue-3", "red-1"), [0], "Seat 0 wins"),
    ],
)
def test_an_ending_can_name_the_result(cards, winners, words):
    own = ("    def bonus", "    def wins(self, seat): return seat == 0\n\n    def bonus")
    for game in (loaded(players=2), loaded(own, players=2)):
        table = played(game, *cards)
        assert (list(table.winners), words in table.story[-1]) == (winners, True)


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_a_solo_game_can_be_lost(engine):
    result = loaded(players=1).simulate(games=400, engine=engine, jobs=1).to_json()
    assert result["win_share"] == [pytest.approx(1 - result["endings"]["boom"])]
    assert result["endings"]["boom"] > 0


def test_a_team_wins_by_its_total():
    game = loaded(("Sample(Game)", "Sample(TeamGame)"), players=3)
    assert list(played(game, "blue-3", "red-1").winners) == [0, 2]
    assert all(one.is_ok() for one in verdicts(game).values())


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("to=self.line)", "to=self.line); require(self.line)"), "must be the last guard"),
        (("pick(card, self.hands", "draw(card, self.hands"), "use pick"),
        (("draw(card, self.pile", "pick(card, self.pile"), "use draw"),
        (("to=self.line)", "to=self.latest)"), "to a bag or a row"),
        (("pick(card", "require(self.bonus()); pick(card"), "only a move's effect"),
        (("zone(capacity=2)", "zone(capacity=2, box=1)"), "cannot start in line"),
    ],
)
def test_a_wrong_use_is_refused(edit, message):
    with pytest.raises(ModelError, match=message):
        loaded(edit).show()
