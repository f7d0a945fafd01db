"""Every engine, and `play`, gives the same answer for each way in which readings can differ."""

import io
import sys
from pathlib import Path

import pytest

from verify.compare.proof import never_parts
from verify.compare.short_games import ShortGames
from verify.compare.witness_text import divergence_text
from verify.compare.witnesses import confirmed
from verify.engines.native.divergence import partings
from verify.engines.native.machine import Machine
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.language.sheet import Reading
from verify.model.workspace import Workspace
from verify.results.engine_names import GUIDED
from verify.search.find import Budget, find
from verify.search.goals import Goal

TOSS = Workspace.at(Path(__file__).parent / "differences")

# The question, the fewest moves after which its options part, and what `play` says there.
WAYS = [
    ("start", 0, "The table would have count: 1."),
    ("field", 2, "The table would have count: 1."),
    ("moves", 1, "'skip' would be illegal."),
    ("mover", 1, "Seat 1 would move next, not seat 0."),
    ("odds", 0, "The chances would be 2/3 for 'toss heads', not 1/2; 1/3 for 'toss tails'"),
    ("scores", 2, "the scores are 1 and 1"),
    ("winners", 2, "Seat 0 wins"),
    ("breakdown", 2, "The game would break down"),
    ("dead-end", 2, "no move is legal during passed"),
    ("kind-of-fault", 2, None),
    ("before-dead-end", 2, None),
    ("scale", None, None),
    ("tosser", None, None),
    ("running-scores", None, None),
    ("stop-scores", None, None),
    ("place-of-fault", None, None),
]


@pytest.fixture(scope="module")
def model():
    return TOSS.load("toss")


@pytest.fixture(scope="module")
def setup(model):
    return model.setup(readings={"stop": "unruled"})


@pytest.mark.parametrize(("question", "moves"), [way[:2] for way in WAYS])
class TestEngines:
    def test_reference(self, model, setup, question, moves):
        seen = ShortGames(Engine(model, setup), [Reading(question, "yes")], 100)
        assert min(map(len, seen.shortest.values()), default=None) == moves
        assert seen.complete or moves is not None

    def test_batch(self, model, setup, question, moves):
        found = partings(Machine(model, setup), [setup.reading(question, "yes")], 0, range(60))
        assert min(found[found != NEVER], default=None) == moves

    def test_guided_search(self, model, setup, question, moves):
        goal = Goal.parting(model.shape(setup), question, "yes")
        traces = find(model, setup, goal, Budget(2000, None, (GUIDED,))).traces
        assert min((len(trace.steps) for trace in traces), default=None) == moves

    def test_proof(self, model, setup, question, moves):
        assert never_parts(model, setup, Reading(question, "yes"), ()) == (moves is None)


@pytest.mark.parametrize(("question", "moves", "words"), [w for w in WAYS if w[2] or w[1] is None])
def test_play_says_what_differs(cli, monkeypatch, question, moves, words):
    lines = b"toss heads\nskip\nundo\nfinish\nundo\nstop"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines)))
    done = cli("-C", TOSS.root, "play", "toss", "--reading", "stop=unruled")
    told = " ".join(done.out.split()).partition(f"? {question} arises in step ")[2].split(" ? ")[0]
    assert done.status == 0
    assert told.startswith(f"{moves}.") and words in told if words else not told


@pytest.mark.parametrize(
    ("question", "words"),
    [("mover", "Seat 1 moves next."), ("odds", "The odds of what comes next are 2 : 1.")],
)
def test_a_witness_says_who_moves_and_with_which_chances(model, setup, question, words):
    option = Reading(question, "yes")
    actions = ShortGames(Engine(model, setup), [option], 100).shortest[option]
    trace = confirmed(model, setup, option, actions, "a test").trace
    assert divergence_text(model, trace, question, "no").branches[1].then == words


@pytest.mark.parametrize("factor", [-1, 0, 2**30])
def test_weights_in_proportion_that_break_the_game_are_not_proved_alike(factor):
    scaled = TOSS.edited("models/toss.py", "weight(2 if", f"weight({factor} if").load("toss")
    assert not never_parts(scaled, scaled.setup(), Reading("scale", "yes"), ())
