"""Who sees a field or a secret, who notices a move, and choices that are made at once."""

import pytest

import verify
from tests.checking.secrecy.games import game, judged
from verify import FaceDown
from verify.engines.reference.narration import story
from verify.engines.reference.refusals import why_not_for
from verify.engines.reference.replay import replay
from verify.language.built_in import ANY_ORDER
from verify.language.claims import Evidence
from verify.support.errors import ModelError, VerifyError

TEAMS = "def team_of(self, seat):\n    return seat % 2"
AUDIENCES = {
    "OTHERS": [False, True, True],
    "TEAM": [True, False, True],
    "lambda game, seat, actor: seat in (actor, game.left_of(actor))": [True, True, False],
}


def dealt(workspace):
    table = verify.load("sample", workspace=workspace).start()
    while table.mover is None:
        table.play(table.roll())
    return table


@pytest.mark.parametrize("audience", AUDIENCES)
def test_views_narration_and_the_proof_agree_on_an_audience(audience):
    workspace = game(hands=audience, dealt=audience, fields=TEAMS, players=3)
    assert judged(workspace).verdict is Evidence.PROVED
    table = dealt(workspace)
    sees = [not isinstance(table.view(seat).hands[0][0], FaceDown) for seat in range(3)]
    run = replay(workspace.load("sample"), table.trace)
    hears = ["face-down" not in story(run, seat)[0][1] for seat in range(3)]
    assert sees == hears == AUDIENCES[audience]


@pytest.mark.parametrize("audience", AUDIENCES)
def test_a_hand_that_more_seats_see_than_its_deal_is_a_leak(audience):
    assert judged(game(hands=audience, fields=TEAMS, players=3)).verdict is Evidence.VIOLATED


@pytest.mark.parametrize(
    ("body", "verdict"), [("pass", Evidence.VIOLATED), ("self.reveal(self.hands)", Evidence.PROVED)]
)
def test_a_field_that_turns_face_up_needs_a_reveal(body, verdict):
    workspace = game(body, hands="lambda game, seat, owner: game.over or seat == owner")
    assert judged(workspace).verdict is verdict
    table = dealt(workspace)
    assert isinstance(table.view(1).hands[0][0], FaceDown)
    assert not isinstance(table.play("play").view(1).hands[0][0], FaceDown)


def test_only_the_named_seat_hears_a_reveal():
    workspace = game("self.reveal(self.hands[1], to=0)")
    table = dealt(workspace).play("play")
    told = [story(replay(workspace.load("sample"), table.trace), seat)[-1][1] for seat in (0, 1)]
    assert f"Revealed: hands[1] = [{table.view(None).hands[1][0]}]." in told[0]
    assert "Revealed" not in told[1]


@pytest.mark.parametrize(("hands", "verdict"), [("OWNER", "proved"), ("OTHERS", "violated")])
def test_a_property_can_say_who_sees_what(hands, verdict):
    claims = """
    @always(cites=Rule.ONLY)
    def private(game):
        return all(sees(game, a, "hands", b) == (a == b) for a in game.seats for b in game.seats)
    """
    assert judged(game(hands=hands, claims=claims), "private").verdict.value == verdict


FIDGET = """
    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY, noticed_by=OWNER)
    def fidget(self):
        require(self.jots[0] < 2)
        self.jots[0] += 1
        THEN

    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
    def stop(self):
        LAST
        self.end(End.DONE)
"""
NOTES = "jots: BySeat[int] = number(0, 2, seen_by=OWNER)"


@pytest.mark.parametrize(
    ("then", "last", "symptom"),
    [
        ("pass", "pass", None),
        ("self.reveal(self.jots[0]); self.mark = self.jots[0]", "pass", None),
        ("self.mark = 1", "pass", "of a move that it should not notice"),
        ("self.tell('Rustle')", "pass", "of a move that it should not notice"),
        ("self.reveal(True); self.mark = self.worth(0)", "pass", "sees `mark`"),
        ("pass", "self.mark = self.jots[0]", "sees `mark`"),
    ],
)
def test_a_move_can_go_unnoticed(then, last, symptom):
    workspace = game(moves=FIDGET.replace("THEN", then).replace("LAST", last), fields=NOTES)
    found = judged(workspace)
    assert found.verdict is (Evidence.VIOLATED if symptom else Evidence.PROVED)
    assert (symptom or "") in found.reason
    assert (judged(workspace, engines=("z3",)).verdict is Evidence.PROVED) == (symptom is None)


CHOOSE = """
    def must_choose(self, seat):
        return not self.has_chosen[seat]

    @simultaneous(during=Step.PLAY, by="must_choose", cites=Rule.ONLY, among={"bid": range(3)})
    def choose(self, seat: Seat, bid: Secret[int]):
        GUARD
        self.bids[seat], self.has_chosen[seat] = bid, True
        THEN

    @automatic(during=Step.PLAY, cites=Rule.ONLY)
    def compare(self):
        require(all(self.has_chosen))
        self.reveal(self.bids)
        self.mark = sum(self.bids)
        self.end(End.DONE)
"""
BIDS = """
    bids: BySeat[int] = number(0, 2, seen_by=OWNER)
    has_chosen: BySeat[bool]
    last: int = number(0, 9, seen_by=NOBODY)
"""


def auction(guard="pass", then="pass"):
    return game(moves=CHOOSE.replace("GUARD", guard).replace("THEN", then), fields=BIDS, players=3)


def test_simultaneous_choices_are_proved_secret_and_free_of_order():
    workspace = auction(then="self.last += bid")
    assert [judged(workspace).verdict, judged(workspace, ANY_ORDER).verdict] == [
        Evidence.PROVED
    ] * 2
    table = dealt(workspace)
    assert list(map(str, table.legal())) == ["choose 0 0", "choose 0 1", "choose 0 2"]
    assert table.play("choose 0 2").mover == 1


@pytest.mark.parametrize(
    ("guard", "then", "words"),
    [
        ("pass", "self.last = bid", "leave `last` at"),
        ("require(bid == 0 or bid != self.bids[0])", "pass", "changes what seat"),
        ("pass", "if bid == 2: self.end(End.EARLY)", "no choice"),
        ("pass", "self.reveal(bid, to=2)", "to seat 2, which has yet to choose"),
        (
            "pass",
            "if seat == 0 and self.has_chosen[1] and self.has_chosen[2]: self.last = 1",
            "last",
        ),
    ],
)
def test_choices_whose_order_matters_are_violated(guard, then, words):
    found = judged(workspace := auction(guard, then), ANY_ORDER)
    assert (found.verdict, words in found.reason) == (Evidence.VIOLATED, True)
    assert judged(workspace, ANY_ORDER, engines=("z3",)).verdict is Evidence.UNKNOWN


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"hands": "TEAM"}, "team_of"),
        ({"hands": "'owner'"}, "does not say who sees"),
        ({"hands": "lambda game: True"}, "the game and a seat"),
        ({"hands": "lambda game, seat, owner, more: True"}, "too many parameters"),
        ({"hands": "lambda game, seat: game.mark // game.mark"}, "cannot be said who sees"),
        ({"dealt": "lambda game, seat, whom: True"}, "depends on whom"),
        ({"fields": "note: bool = state(seen_by=OTHERS)"}, "has no owner"),
        ({"moves": CHOOSE.replace("Secret[int]", "int"), "fields": BIDS}, "would know bid"),
        ({"moves": CHOOSE.replace('by="must_choose"', 'by="turn"'), "fields": BIDS}, "no method"),
    ],
)
def test_a_wrong_declaration_is_refused(parts, message):
    with pytest.raises(ModelError, match=message):
        judged(game(**parts))


def test_a_choice_out_of_turn_is_refused_in_words():
    table = dealt(auction()).play("choose 0 1")
    for move, words in (("choose 2 0", "seat 1 is next"), ("choose 0 0", "no choice to make")):
        with pytest.raises(VerifyError, match=words):
            table.play(move)


def test_an_empty_field_of_numbers_is_inferred_to_be_known():
    moves = CHOOSE.replace("GUARD", "pass").replace("THEN", "self.sealed[seat] = bid")
    moves = moves.replace("not self.has_chosen[seat]", "self.sealed[seat] is None")
    fields = f"{BIDS}    sealed: BySeat[int | None] = number(0, 2, seen_by=OWNER)"
    assert judged(game(moves=moves, fields=fields, players=3)).verdict is Evidence.PROVED


@pytest.mark.parametrize(
    ("reason", "told"),
    [("f'seat 1 holds {self.hands[1]}'", None), ("f'you hold {len(self.hands[0])}'", "you hold 1")],
)
def test_a_seat_is_told_why_a_move_is_illegal_only_as_far_as_it_may_know(reason, told):
    moves = f"""
    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY)
    def play(self, is_bold: bool):
        require(not is_bold, reason={reason})
        self.end(End.DONE)
    """
    model = (workspace := game(moves=moves)).load("sample")
    run = replay(model, dealt(workspace).trace)
    reasons = [
        why_not_for(run.engine, run.states[-1], run.engine.shape.actions[-1], s).reason
        for s in (0, 1)
    ]
    assert reasons == [told or "a guard of the move does not hold", "it is not your move"]


def test_a_reveal_with_a_text_is_told_in_those_words():
    workspace = game("self.reveal(self.hands[1], 'the second hand')")
    table = dealt(workspace).play("play")
    told = story(replay(workspace.load("sample"), table.trace), 0)[-1][1]
    assert f"Revealed, the second hand: [{table.view(None).hands[1][0]}]." in told
