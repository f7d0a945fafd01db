"""OpenSpiel's Kuhn poker, for `verify -C examples conform kuhn-poker -- python THIS_FILE`."""

import json
import sys

import pyspiel

CARDS = ("jack", "queen", "king")
PASS, BET = 0, 1


def has_bet(state):
    return BET in state.history()[2:]


def moves(state):
    if state.is_chance_node():
        return {f"deal {CARDS[card]}": card for card in state.legal_actions()}
    names = ("fold", "call") if has_bet(state) else ("check", "bet")
    return {names[action]: action for action in state.legal_actions()}


def answer(state):
    returns, seats = state.returns(), range(2)
    views = [state.information_state_string(seat) for seat in seats]
    told = {"legal": list(moves(state)), "scores": returns, "views": views}
    if state.is_chance_node():
        return told | {"mover": "chance", "weights": [p for _, p in state.chance_outcomes()]}
    if not state.is_terminal():
        return told | {"mover": state.current_player()}
    ending = "fold" if has_bet(state) and state.history()[-1] == PASS else "showdown"
    return told | {"winners": [seat for seat in seats if returns[seat] > 0], "ending": ending}


for line in sys.stdin:
    request = json.loads(line)
    if "new" in request:
        state = pyspiel.load_game("kuhn_poker").new_initial_state()
    else:
        state.apply_action(moves(state)[request["play"]])
    print(json.dumps(answer(state)), flush=True)
