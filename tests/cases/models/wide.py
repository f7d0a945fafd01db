from verify import *


class Rule(Clause):
    A = clause("Do it.", at=("A", 1))


class End(Ending):
    DONE = "Done."


class Q0(Question, kind=AMBIGUOUS, cites=Rule.A, quote="Do"):
    """Q?"""

    X = option("x.", wording="x.")
    Y = option("y.", wording="y.")


class Card(Piece):
    v: int

    @classmethod
    def kinds(cls):
        return (cls(v) for v in range(2))


class G(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (Q0,)
    turn: Seat
    n: int = number(0, 1)
    todo: int = number(0, 5000)
    m: int = number(0, 2**30)
    row: Row[Card] = zone(capacity=2)
    bag: Bag[Card] = zone(copies=1)

    def score(self, seat: Seat) -> int:
        return self.m

    @decision(by="turn", cites=Rule.A, among={"k": range(1000)})
    def go(self, k: int) -> None:
        """{actor} goes {k}."""
        self.n = (self.n + 1) % 2
        self.todo = 0
        self.turn = self.left_of(self.turn)
        if len(self.row) < 2:
            self.row.append(Card(0))

    @automatic(cites=Rule.A)
    def tick(self) -> None:
        require(self.todo > 0)
        self.todo -= 1

    @decision(by="turn", cites=Rule.A)
    def stop(self) -> None:
        """{actor} stops."""
        if self.reads(Q0.Y):
            self.m += 1
        self.end(End.DONE)
