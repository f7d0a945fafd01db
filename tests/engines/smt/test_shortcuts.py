"""The shortcuts for many kinds prove what is true, and no bug hides behind them."""

import pytest

from tests.helpers.programs import workspace_of
from verify.engines.smt import induction, prover
from verify.engines.smt.prover import prove
from verify.language.built_in import CONSERVED, NO_LOOP

RULES = """
class Tile(Piece):
    n: int

    @classmethod
    def kinds(cls):
        return map(cls, range(24))

class Step(Enum):
    DRAW = auto()
    KEEP = auto()

class Sample(Game):
    players = range(3, 4)
    clauses = Rule
    endings = End
    step: Step
    pile: Bag[Tile] = zone(box=1)
    held: Tile | None
    heaps: BySeat[Bag[Tile]] = zone()
    best: BySeat[int] = number(0, 23)
    drawn: int = number(0, 24)

    @chance(during=Step.DRAW, cites=Rule.ONLY)
    def turn_up(self, tile: Tile):
        draw(tile, self.pile)
        self.held, self.step = tile, Step.KEEP
        self.drawn += 1

    @automatic(during=Step.KEEP, cites=Rule.ONLY)
    def keep(self):
        tile = self.held
        seat = min((self.best[seat], seat) for seat in self.seats)[1]
        self.heaps[seat].add(tile)
        self.best[seat], self.held, self.step = tile.n, None, Step.DRAW
        if not self.pile:
            self.end(End.DONE)
"""
SIZES = """
@always(cites=Rule.ONLY)
def sizes(game):
    return sum(len(heap) for heap in game.heaps) + (game.held is not None) == game.drawn
"""
ADD = "self.heaps[seat].add(tile)"


def attempts(*ids, edit=(ADD, ADD), claims=SIZES):
    assert RULES.count(edit[0]) == 1
    model = workspace_of(RULES.replace(*edit), claims).load("sample")
    return prove(model.shape(model.setup()), ids)


def test_kinds_sizes_ranges_and_an_end_are_proved_without_a_lemma(monkeypatch):
    closed = []
    for name in ("without_like_kinds", "without_sizes"):
        shortcut = getattr(induction, name)

        def counted(system, goals, *rest, name=name, shortcut=shortcut):
            left = shortcut(system, goals, *rest)
            closed.extend([name] * (len(left) < len(goals)))
            return left

        monkeypatch.setattr(induction, name, counted)
    found = attempts(CONSERVED, "sizes", "numbers-in-range", "no-empty-draw", NO_LOOP)
    assert {id: str(one) for id, one in found.items() if not one.proved} == {}
    assert set(closed) == {"without_like_kinds", "without_sizes"}
    alone = attempts("numbers-in-range", claims="")["numbers-in-range"]
    assert "game.drawn + len(game.pile) == 24" in alone.lemmas


@pytest.mark.parametrize("n", [0, 1, 11, 23])
def test_a_bug_with_one_kind_is_not_proved_away(n):
    lost = f"self.heaps[seat].add(tile, int(tile.n != {n} or seat != 2))"
    assert not any(one.proved for one in attempts(CONSERVED, "sizes", edit=(ADD, lost)).values())


def test_a_card_that_turns_into_the_next_keeps_the_sizes_alone():
    found = attempts(
        CONSERVED, "sizes", edit=(ADD, "self.heaps[seat].add(Tile((tile.n + 1) % 24))")
    )
    assert (found[CONSERVED].proved, found["sizes"].proved) == (False, True)


def test_no_measure_is_found_for_a_game_that_can_go_on():
    back = "self.pile.add(tile); self.drawn -= 1"
    assert not attempts(NO_LOOP, edit=(ADD, back), claims="")[NO_LOOP].proved


def test_a_failed_proof_offers_a_lemma_that_can_be_pasted():
    claims = """
@always(cites=Rule.ONLY)
def odd(game):
    return game.drawn != 20 or max(game.best) > 0 or game.step is Step.KEEP
"""
    hint = attempts("odd", claims=claims)["odd"].hint
    lemma = hint[hint.index("@lemma") :]
    assert "lemma-for-odd" in attempts("lemma-for-odd", claims=f"{lemma}\n{claims}")


DEALT = """
class Card(Enum):
    LOW = auto()
    HIGH = auto()

class Step(Enum):
    FIRST = auto()
    DUEL = auto()
    LAST = auto()

class Sample(Game):
    players = range(2, 4)
    clauses = Rule
    endings = End
    step: Step
    pile: Bag[Card] = zone(box=1)
    heap: Bag[Card] = zone()

    @chance(during=(Step.FIRST, Step.DUEL, Step.LAST), cites=Rule.ONLY)
    def turn_up(self, card: Card):
        draw(card, self.pile, to=self.heap)
        if self.step is Step.LAST:
            self.end(End.DONE)
        elif self.player_count == 4 and self.step is Step.FIRST:
            self.step = Step.DUEL
        else:
            self.step = Step.LAST
"""


def no_empty_draw(claims=""):
    model = workspace_of(DEALT, claims).load("sample")
    return prove(model.shape(model.setup()), ["no-empty-draw"])["no-empty-draw"]


def test_a_step_that_no_game_of_this_count_enters_is_ruled_out():
    assert no_empty_draw().proved


def test_the_offered_lemma_can_be_pasted_and_is_not_offered_twice(monkeypatch):
    monkeypatch.setattr(prover, "strengthen", lambda *_: None)
    monkeypatch.setattr(prover, "step_facts", lambda *_: None)
    offer = no_empty_draw().hint.partition("@lemma")[2]
    assert "game.player_count != 2 or" in offer
    again = no_empty_draw("@lemma" + offer.replace("game: Sample", "game"))
    assert not again.proved
    assert "lemma-for-no-empty-draw" in again.hint
    assert "@lemma" not in again.hint
