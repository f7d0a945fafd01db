"""Lets `verify conform` play a game that is written in Python. It needs no other package.

End your program with `serve(new_game)`. `new_game(players, settings, unknowns)`, which may be a
class, gives an object with these methods. Only the first two are required.

    legal()      the moves on offer, spelt as in logs; none once the game is over
    play(move)   makes one of them, and all that follows by itself
    mover()      the seat that decides, or "chance"
    weights()    when chance moves: a number or a Fraction for each legal move
    scores()     by seat
    view(seat)   all that the seat is shown, as anything that JSON can hold
    winners()    once the game is over: a list of seats
    ending()     once the game is over: the id of the ending
"""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from fractions import Fraction
from typing import Any


class Responder:
    def __init__(self, new_game: Callable[..., Any]) -> None:
        self.new_game = new_game

    def answer(self, line: str) -> str:
        request = json.loads(line)
        if setup := request.get("new"):
            self.players = setup["players"]
            self.game = self.new_game(self.players, setup["settings"], setup["unknowns"])
        else:
            self.game.play(request["play"])
        state: dict[str, Any] = {"legal": [str(move) for move in self.game.legal()]}
        for key in (
            ("mover", "weights", "scores") if state["legal"] else ("scores", "winners", "ending")
        ):
            is_due = key != "weights" or state.get("mover") in (None, "chance")
            if is_due and hasattr(self.game, key):
                state[key] = getattr(self.game, key)()
        if hasattr(self.game, "view"):
            state["views"] = [self.game.view(seat) for seat in range(self.players)]
        return json.dumps(state, default=_fraction)


def _fraction(value: object) -> str:
    if not isinstance(value, Fraction):
        raise TypeError(f"JSON cannot hold a {type(value).__name__}. Give lists, dicts and texts.")
    return str(value)


def serve(new_game: Callable[..., Any]) -> None:
    """Answer until the input ends. What the game prints goes to standard error."""
    responder, answers = Responder(new_game), sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            print(responder.answer(line), file=answers, flush=True)
