"""Z3 and the search over all pairs share no code that judges, so each checks the other."""

import random

from tests.checking.secrecy.games import game
from verify.checking.secrecy.all_pairs import compare_all
from verify.checking.secrecy.examiner import Examiner
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.smt.prover import prove
from verify.engines.validation.validate import validate_translation
from verify.language.built_in import HIDDEN

FIELDS = """
    note: BySeat[int] = number(0, 2, seen_by=OWNER)
    coin: bool = state(seen_by=lambda game, seat: game.mark == 2)
    kept: Card | None = state(seen_by=NOBODY)
    line: Row[Card] = zone(capacity=2, seen_by=NOBODY)
    rounds: int = number(0, 2)
"""
PUBLIC = [
    "self.mark",
    "self.turn",
    "1",
    "len(self.line)",
    "len(self.pile)",
    "int(self.kept is None)",
]
SECRET = ["self.worth(0)", "self.worth(self.turn)", "self.note[1]", "int(self.coin)", "bid"]
SECRET += ["(self.line[0].value if self.line else 0)"]


def statement(dice):
    number = dice.choice(dice.choice([PUBLIC, SECRET]))
    any_number = dice.choice(PUBLIC + SECRET)
    to = dice.choice(["", "", ", to=0", ", to=self.left_of(self.turn)"])
    plain = [
        f"self.mark = {number} % 3",
        f"self.note[self.turn] = {number} % 3",
        f"self.coin = {number} > 1",
        f"self.tell(f'It is {{{number}}}')",
    ]
    return dice.choice(
        [
            *plain,
            f"self.reveal({number}{to}); {dice.choice(plain)}",
            f"self.reveal({number}{to}); {dice.choice(plain)}",
            f"if {any_number} > 1: self.reveal({number}{to}); {dice.choice(plain)}",
            f"self.reveal(self.hands[self.turn]{to}); self.hands[self.turn].move_all(self.shown)",
            f"self.reveal(self.line{to}); self.line.move_all(self.shown)",
            "for card in Card:\n            if card in self.hands[0]: self.hands[0].remove(card); "
            + dice.choice(["self.line.append(card)", "self.kept = card"]),
        ]
    )


def generated(seed):
    dice = random.Random(seed)
    is_quiet = dice.random() < 0.3
    first, second, third = (statement(dice) for _ in range(3))
    guard = dice.choice(["True", "True", f"bid < 1 or {dice.choice(PUBLIC + SECRET)} > 1"])
    return game(
        fields=FIELDS,
        moves=f"""
    @decision(during=Step.PLAY, by="turn", cites=Rule.ONLY, among={{"bid": range(1, 3)}},
              noticed_by={"OWNER" if is_quiet else "EVERYONE"})
    def act(self, bid: Secret[int]):
        require(bid == 1 or {guard})
        {first}
        {"pass" if is_quiet else second}
        {"pass" if is_quiet else "self.step = Step.MORE"}

    @decision(during=(Step.PLAY, Step.MORE), by="turn", cites=Rule.ONLY)
    def finish(self):
        bid = 1
        {third}
        self.turn, self.step, self.rounds = self.left_of(self.turn), Step.PLAY, self.rounds + 1
        if self.rounds == 2:
            self.end(End.DONE)
""",
    ).load("sample")


def verdicts(seed):
    model = generated(seed)
    shape, examiner = model.shape(model.setup()), Examiner([HIDDEN], Dice(0))
    is_whole = compare_all(examiner, examiner.begin(Engine(model)), 10**6)
    assert is_whole != bool(examiner.found)
    if is_proved := prove(shape, [HIDDEN])[HIDDEN].proved:
        validate_translation(shape)
    return is_proved, not is_whole


def test_what_is_proved_has_no_leak_in_any_pair():
    found = {seed: verdicts(seed) for seed in range(6)}
    assert [seed for seed, (is_proved, leaks) in found.items() if is_proved and leaks] == []
    assert {(True, False), (False, True)} <= set(found.values())
