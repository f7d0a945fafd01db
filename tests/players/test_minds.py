"""Whatever its network, a mind values its moves alike in any two games that look alike to it."""

import random
from collections import defaultdict

import numpy as np
import pytest

from tests.checking.secrecy.games import game
from tests.checking.secrecy.test_generated import generated
from verify.engines.native.machine import Machine
from verify.engines.native.minds.senses import senses_of
from verify.engines.native.minds.vectors import UNITS
from verify.engines.reference.engine import Engine
from verify.engines.reference.observation import revealed, shown, standing
from verify.language.faults import Fault
from verify.players.learning.learned import Learned
from verify.players.learning.meanings import inputs_of
from verify.players.learning.sharing import BLOCKS
from verify.players.learning.training import Training

ROWS_AND_FIELDS = """
@decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
def lay(self, card: Secret[Card], in_row: bool):
    pick(card, self.hands[self.turn])
    if in_row:
        self.row.append(card)
    else:
        self.kept[self.turn] = card
    self.turn = self.left_of(self.turn)
    if self.turn == 0:
        self.step = Step.MORE

@decision(during=Step.MORE, by="turn", among={"n": range(3)}, cites=Rule.ONLY)
def act(self, n: int):
    if n == 0 and self.row:
        self.hands[self.turn].add(self.row.pop(0))
    elif n == 1:
        self.is_open = not self.is_open
    else:
        self.reveal(self.worth(1 - self.turn), to=self.turn)
    self.mark, self.turn = self.mark + 1, self.left_of(self.turn)
    if self.mark == 4:
        self.end(End.DONE)

def score(self, seat):
    return self.worth(seat) + (self.kept[seat] is Card(Suit.RED, 1))
"""
FIELDS = """
is_open: bool
row: Row[Card] = zone(capacity=2, seen_by=NOBODY)
kept: BySeat[Card | None] = state(seen_by=lambda game, seat: game.is_open)
"""


def noisy(machine):
    """Any change of an input changes its values."""
    inputs = inputs_of(machine.program).sharing.first.shape[0] // BLOCKS
    weights = np.random.default_rng(0).normal(0, 0.2, (inputs + 1, UNITS)).astype(np.float32)
    weights[0] = 0
    policy = Learned("noisy", machine, Training(weights[:-1], weights[-1], 0, False, 999))
    policy._network.tolerance = 2**40
    return policy


def values_by_history(policy, games):
    """For what a seat has observed up to a decision, the values that it gave in such games."""
    engine, found = Engine(policy.machine.model, policy.machine.setup), defaultdict(set)
    seats, dice = range(engine.setup.players), random.Random(0)
    for _ in range(games):
        state, actions, seen = engine.start(), [], [() for _ in seats]
        try:
            while (choices := engine.legal(state)) and len(actions) < 30:
                for seat in seats:
                    seen[seat] += (standing(engine, state, choices, seat),)
                if (mover := engine.mover(state, choices)) is not None and choices[1:]:
                    policy.preferred_after(actions)
                    values = policy._run.minds.values.array[: len(choices)]
                    found[mover, seen[mover]].add(tuple(values))
                actions.append(dice.choice(choices).action)
                state = engine.apply(state, actions[-1], (events := []).append)
                for seat in seats:
                    told = [(*revealed(one, seat).items(),) for one in events]
                    seen[seat] += (shown(engine, events, seat), *filter(None, told))
        except Fault:
            pass
    return found


@pytest.fixture
def rows_and_fields():
    return noisy(Machine(game(moves=ROWS_AND_FIELDS, fields=FIELDS).load("sample"), quick=True))


def test_with_rows_fields_reveals_and_a_changing_audience(rows_and_fields):
    found = values_by_history(rows_and_fields, 400)
    assert {len(values) for values in found.values()} == {1}
    assert len(set.union(*found.values())) > len(found) / 2


def test_a_mind_that_sees_everything_is_caught(rows_and_fields):
    for mind in rows_and_fields._run.minds.minds:
        mind.visible.array[: mind.run.rules.words] = -1
        mind.heaps._words.array[0] = mind.rows._words.array[0] = 0
    assert max(map(len, values_by_history(rows_and_fields, 100).values())) > 1


@pytest.mark.parametrize("seed", range(4))
def test_in_generated_games_that_leak_or_not(seed):
    policy = noisy(Machine(generated(seed), quick=True))
    assert {len(values) for values in values_by_history(policy, 100).values()} == {1}


def test_a_seat_knows_the_card_that_it_laid_face_down_and_no_other(rows_and_fields):
    policy, machine = rows_and_fields, rows_and_fields.machine
    engine, actions = Engine(machine.model), []
    state = engine.start()
    for _ in range(4):
        actions.append(engine.legal(state)[-1].action)
        state = engine.apply(state, actions[-1])
    policy.preferred_after(actions)
    [row] = (spot for spot in machine.shape.spots if spot.name == "row")
    for mind, card in zip(policy._run.minds.minds, state.row, strict=True):
        known = mind.known.array.view(np.uint8)[senses_of(machine.program).contents(row)]
        assert known.tolist() == [kind is card for kind in type(card)]
