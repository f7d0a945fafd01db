"""A property can say which moves are legal, and every engine reads it alike."""

import pytest

from tests.helpers.programs import workspace_of
from verify.compiler.ir.interpret import interpret
from verify.compiler.lowering.lower import lower, lower_property
from verify.engines.reference.engine import Engine

RULES = """
class Step(Enum):
    DRAW = auto()
    KEEP = auto()

class Sample(Game):
    players = range(2, 3)
    clauses, endings = Rule, End
    step: Step
    turn: Seat
    bag: Bag[Card] = zone(copies=3)

    def set_up(self):
        for card in Card:
            self.bag.add(card, card.value)

    @chance(during=Step.DRAW, cites=Rule.ONLY)
    def draw(self, card: Card):
        weight(self.bag.count(card))
        self.step = Step.KEEP

    @decision(during=Step.KEEP, by="turn", cites=Rule.ONLY)
    def keep(self, to: Seat):
        require(to != self.turn)
        self.end(End.DONE)
"""
MEASURE = """
@terminates(cites=Rule.ONLY)
def legality(game):
    draws = sum(game.weight_of(Sample.draw, card) for card in Card)
    return draws, game.is_legal(Sample.keep, 0), game.is_legal(Sample.keep, 1)
"""


@pytest.mark.parametrize(("moves", "expected"), [(0, (8, 0, 0)), (1, (0, 0, 1)), (2, (0, 0, 0))])
def test_step_guard_and_end_decide(moves, expected):
    model = workspace_of(RULES, MEASURE).load("sample")
    engine, claim = Engine(model), model.properties["legality"]
    state = engine.start()
    for _ in range(moves):
        state = engine.apply(state, engine.legal(state)[0].action)
    program = lower(engine.shape)
    assert claim.function(state) == expected
    assert interpret(lower_property(program, claim), program.layout.encode(state), []) == expected
