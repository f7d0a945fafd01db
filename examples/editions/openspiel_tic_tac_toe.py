"""OpenSpiel's tic-tac-toe, for `verify -C examples conform tic-tac-toe -- python THIS_FILE`."""

import json
import sys

import pyspiel


def moves(state):
    return {f"mark {action // 3} {action % 3}": action for action in state.legal_actions()}


def answer(state):
    returns, seats = state.returns(), range(2)
    # OpenSpiel counts a loss as -1, and the model as 0.
    told = {"legal": list(moves(state)), "scores": [max(one, 0) for one in returns]}
    if not state.is_terminal():
        return told | {"mover": state.current_player()}
    winners = [seat for seat in seats if returns[seat] == max(returns)]
    return told | {"winners": winners, "ending": "line" if any(returns) else "full-board"}


for line in sys.stdin:
    request = json.loads(line)
    if "new" in request:
        state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    else:
        state.apply_action(moves(state)[request["play"]])
    print(json.dumps(answer(state)), flush=True)
