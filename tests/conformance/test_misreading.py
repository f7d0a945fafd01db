"""A log gives the game that its writer meant, or an error."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from verify.conformance.judge import judge
from verify.conformance.log import read_log
from verify.model.workspace import Workspace
from verify.players.spelling import is_part_of, read_move
from verify.results.trace import Step
from verify.support.errors import VerifyError

STEPS = """
from verify import *

class Rule(Clause):
    MOVE = clause("Step, pick tokens, mark a square or lay a card.", at=("Play", 1))

class End(Ending):
    DONE = "Done."

class Card(Piece):
    name: str

    @classmethod
    def kinds(cls):
        return map(cls, ("red 2", "red plus 2", "draw +4", "3|4", "10♥", "b", "b minus"))

class Steps(Game):
    players, clauses, endings = range(2, 3), Rule, End
    turn: Seat
    points: int = number(-20, 20)

    def score(self, seat):
        return self.points

    @decision(by="turn", cites=Rule.MOVE, among={"by": range(-3, 13)})
    def step_by(self, by: int):
        self.points = by

    @decision(by="turn", cites=Rule.MOVE, among={"tokens": range(1, 6)})
    def pick(self, tokens: Subset):
        self.points = len(tokens)

    @decision(by="turn", cites=Rule.MOVE, among={"row": range(3), "toColumn": range(-2, 3)})
    def mark(self, row: int, toColumn: int):
        self.points = row + toColumn

    @decision(by="turn", cites=Rule.MOVE, among={"place": range(3)})
    def lay(self, card: Card, place: int):
        self.points = place
"""
WORKSPACE = Workspace(Path("steps"), {"models/steps.py": STEPS})
MODEL = WORKSPACE.load("steps")
SHAPE = MODEL.shape(MODEL.setup())


def read(body):
    return read_log(f"game: steps\n{body}", "log", WORKSPACE)


def moves(log):
    return [str(step) for step in log.trace.steps]


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        (
            "step-by -3",
            ["step-by −3", "step by –3", "step‑by\xa0－３", "step_by(-3);", "step-by--3"],
        ),
        ("step-by 3", ["step-by +3", "- step-by 3.", "• 0: step-by 3", "**Step by** '3'"]),
        ("step-by 3", ["step-by 3 #1 mistake", "step-by -> 3", "12. step by = 3", "step-by 3# hm"]),
        ("step-by 12", ["step-by 1\u200b2", "０：ｓｔｅｐ ｂｙ １２"]),
        (
            "pick 1,4",
            ["pick 4, 1", "pick {1; 4}", "pick 1 & 4", "pick 1+4", "pick 1 + 4", "pick 1 4 # 3"],
        ),
        ("pick 1,2", ["pick 1-2", "pick-1,2"]),
        ("pick 1,3,5", ["pick 1-3-5", "pick 5/3/1"]),
        ("pick none", ["pick none!", "Pick None…"]),
        ("mark 1 2", ["mark 1/2", "mark (1, 2)", "mark-1 2", "mark <1> <2>", "mark 1 > 2"]),
        ("lay red-2 1", ["lay red-2-1", "lay Red–2 - 1", "lay “red 2” → 1", "lay red 2 @ 1"]),
        ("lay draw-4 1", ["lay draw +4 1"]),
        ("lay 3-4 1", ["lay 3|4 1", "lay 3-4, 1"]),
        ("lay 10 1", ["lay 10♥ 1"]),
    ],
)
def test_what_can_mean_one_thing_is_read(meant, spellings):
    assert [moves(read(one)) for one in spellings] == [[meant]] * len(spellings)


@pytest.mark.parametrize(
    ("cause", "lines"),
    [
        ("may not be a minus sign", ["step-by - 3", "step-by-3", "step-by −(3)", "mark 1-2"]),
        ("may not be a minus sign", ["step-by - 12", "step-by -+3"]),
        ("several ways", ["pick 1-4", "pick 1 – 4", "pick 1..4", "pick 1…4", "pick 1-3,5"]),
        ("several ways", ["pick 1.5", "pick 1/2", "pick 1->4", "0: pick 1:4"]),
        ("does not fit", ["step-by 1.5", "step-by 1/2", "step-by 1,000", "pick 1,000"]),
        ("'3²' is no", ["step-by 3²"]),
        (
            "'#'",
            [
                "pick 1 #3",
                "pick 1 #+3",
                "pick #1, #3 # both",
                "step-by #3",
                "winners: 0, #1",
                "pick 1#",
            ],
        ),
        ("'?'", ["step-by 3?", "lay b? 1", "ending: done?", "variant: mini?"]),
        ("'!'", ["step-by 3!", "pick !1", "ending: !done"]),
        ("'-'", ["step-by 3-", "pick 2-", "lay b- 1", "lay -b 1"]),
        ("'+'", ["pick 2+", "lay red +2 1", "lay b+ 1", "step-by +-3"]),
        ("'.'", ["step-by .3", "pick 2.."]),
        ("'''", ["lay b' 1"]),
        ("U+00B1 PLUS-MINUS", ["step-by ±3"]),
        ("U+2660", ["lay 10♠ 1"]),
        ("U+202E", ["step-by \u202e12"]),
        ("U+001B", ["step-by \x1b3"]),
        ("may change", ["// step-by 3", "~~step-by 3~~", "step-by >3", "step-by 3%"]),
        ("U+2028", ["# a note\u2028step-by 3"]),
        ("not a whole number", ["winners: 0-1", "scores: - 2, 2", "scores: 2.5, 2"]),
        ("one number or two", ["scores: 1,000", "scores: 1,500 2,500"]),
    ],
)
def test_what_can_mean_more_is_refused_with_its_line(cause, lines):
    for line in lines:
        with pytest.raises(VerifyError, match=f"^log:2: .*{re.escape(cause)}") as refusal:
            read(line)
        assert str(refusal.value).isprintable()


def test_claims_take_typographic_signs():
    assert judge(read("step-by −3\nscores: −3，–3")).problem is None
    assert read("scores: 100,200").claims[0].value == [100, 200]


@pytest.mark.parametrize("mark", "\x0b\x0c\x1c\x85\u2028\u2029")
def test_lines_are_counted_as_editors_do(mark):
    assert read(f"pick 1{mark}pick 2\n{mark}\r\npick 3\rpick 4").lines == (2, 2, 4, 5)


@pytest.mark.parametrize("title", ["My game on Monday", "Date: 3 May", "=== 1 ==="])
def test_a_title_is_blamed_and_not_the_heading_below_it(title):
    for text, line in ((f"{title}\ngame: steps", 1), (f"game: steps\n{title}\nplayers: 2", 2)):
        with pytest.raises(VerifyError, match=f"^log:{line}: .*start it with #"):
            read_log(text, "log", WORKSPACE)


def traced(move, **arguments):
    step = {"move": move, "args": arguments}
    text = json.dumps({"format": 1, "game": "steps", "players": 2, "moves": [step]})
    return str(Step.of(judge(read_log(text, "trace", WORKSPACE)).run.actions[0]))


def test_a_trace_drops_no_sign():
    assert traced("Step By", by="−3") == "step-by -3"
    assert traced("lay", card=" Red 2", place=1) == "lay red-2 1"
    assert traced("step-by.", by=-3.0) == "step-by -3"
    with pytest.raises(VerifyError, match=r"'2\.5' is no by"):
        traced("step-by", by=2.5)
    assert traced("mark", row=1, toColumn=-2) == "mark 1 -2"
    for card in ("red -2", "red +2", "red −2", "b-", "-b", "b?", "red 2\nError"):
        with pytest.raises(VerifyError, match="is no card") as refusal:
            traced("lay", card=card, place=1)
        assert "\n" not in str(refusal.value)
    for move, name in (("step-by-", "by"), ("step-by", "-by")):
        with pytest.raises(VerifyError):
            traced(move, **{name: 3})


def test_a_part_of_a_move_drops_no_sign():
    assert is_part_of("step 3", read_move(SHAPE, "step-by 3"))
    assert is_part_of("lay red-2", read_move(SHAPE, "lay red-2 1"))
    for part in ("step - 3", "step-3", "step −3", "step 3?"):
        assert not is_part_of(part, read_move(SHAPE, "step-by 3"))
    assert not is_part_of("pick 1-4", read_move(SHAPE, "pick 1,2,4"))


FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
SAFE = {
    "minus": ["-", "−", "–", "﹣"],
    "plus": ["", "+"],
    "gap": [" ", "\t", "\xa0", "\u2009", ", ", "; "],
    "hyphen": ["-", " ", "_", "‑"],
    "run": [],
    "lead": ["", "7. ", "7) ", "- ", "• ", "0: ", "Seat 0 : "],
    "end": ["", ".", ";", " # 3", "\u200b", "\x0c"],
}
RISKY = {
    "minus": ["- ", "− ", "minus ", "⁻"],
    "plus": ["#", "+ ", "0", "№"],
    "gap": ["-", "—", " - ", "/", ".", "+", " #", "\u2028", ""],
    "hyphen": ["", " - ", "."],
    "run": ["-", "–", " - ", "..", "…", " to ", ":", "~", "→"],
    "lead": ["7 ", "(7) ", "-", "7: "],
    "end": ["!", "?", "…", " ✓"],
}


def respelt(data, action, ways):
    """The move as someone who means it might write it."""

    def one(part):
        return data.draw(st.sampled_from(ways[part]))

    def number(value):
        return (one("minus") if value < 0 else one("plus")) + str(abs(value))

    text = re.sub("-", lambda _: one("hyphen"), action.move.id)
    for value in Step.of(action).arguments.values():
        if isinstance(value, int):
            items = [number(value)]
        elif isinstance(value, str):
            items = [re.sub("-", lambda _: one("hyphen"), value)]
        elif value[1:] and value[-1] - value[0] < len(value) and ways["run"]:
            items = [f"{value[0]}{one('run')}{value[-1]}"]
        else:
            items = [*map(number, data.draw(st.permutations(value)))] or ["none"]
        for item in items:
            # Written tight, a gap would be part of a sign. Before no number, # is a comment.
            gap = one("gap")
            is_sign = not gap.strip("-—") and not item[0].isalnum()
            is_comment = "#" in gap and not re.match(r"[-−+]?[0-9]", item)
            text += (" " if is_sign or is_comment else gap) + item
    text = data.draw(st.sampled_from([str.lower, str.upper, str.title]))(text)
    text = one("lead") + text + one("end")
    return text.translate(FULL_WIDTH) if data.draw(st.booleans()) else text


GAMES = st.lists(
    st.one_of([st.sampled_from(actions) for actions in SHAPE.actions_of.values()]),
    min_size=1,
    max_size=2,
)
seeded = settings(max_examples=400, deadline=None, database=None)


@seed(1)
@seeded
@given(GAMES, st.sampled_from(["\n", "\r\n", "\r"]), st.data())
def test_a_harmless_respelling_gives_the_same_game(game, newline, data):
    log = read(newline.join(respelt(data, action, SAFE) for action in game))
    assert moves(log) == [str(Step.of(action)) for action in game]


@seed(1)
@seeded
@given(GAMES, st.sets(st.sampled_from(list(RISKY)), min_size=1, max_size=3), st.data())
def test_any_respelling_gives_the_same_game_or_names_the_line(game, risks, data):
    ways = {part: SAFE[part] + RISKY[part] * (part in risks) for part in SAFE}
    try:
        log = read("\n".join(respelt(data, action, ways) for action in game))
    except VerifyError as error:
        assert re.match(r"log:[23]: ", str(error))
    else:
        assert moves(log) == [str(Step.of(action)) for action in game]
