"""Kernels that choose moves: by a script that may no longer fit, or else by the dice.

A script is read as one queue for each move, so that it keeps its meaning after an earlier
change: the cards still come in the same order, and the players still decide alike.
"""

from verify.engines.native.codegen.buffers import Halves, Struct
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below, pick
from verify.engines.native.kernels.engine import action_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, mixed


class Script(Struct):
    actions: Halves
    length: int = 0
    heads: Halves
    """For each move, a position before which its entries are used up."""
    marks: Halves
    """For each action, 1 while `follow` takes it for legal."""
    is_even: bool = False
    """Whether the dice ignore the weights of chance moves."""
    draws: int = 1
    """The dice pick this many times, and the pick that `taste` likes best is made."""
    taste: int = 0


@kernel
def roll(run: Runner, script: Script) -> int:
    """A taste lasts for a game, so that it can, say, pass every time. Random play never does."""
    chosen, best = NEVER, NEVER
    for _ in range(script.draws):
        action = action_of(run.choices[below(run, run.count)]) if script.is_even else pick(run)
        liked = action if script.taste & 1 else run.rules.move_of[action].number
        if (liking := mixed(script.taste + liked) >> 1) > best:
            chosen, best = action, liking
    return chosen


@kernel
def follow(run: Runner, script: Script) -> int:
    """The earliest entry among the moves that are legal; with other arguments if it must be."""
    at, latest = script.length, NEVER
    for choice in range(run.count):
        if (move := run.rules.move_of[action_of(run.choices[choice])].number) != latest:
            at, latest = min(at, _head(run, script, move)), move
    if at == script.length:
        return roll(run, script)
    wanted = script.actions[at]
    script.heads[run.rules.move_of[wanted].number] = at + 1
    for choice in range(run.count):
        if action_of(run.choices[choice]) == wanted:
            return wanted
    return _substitute(run, script, at)


@kernel
def trade(script: Script, first: int, taken: int, spared: int) -> None:
    """An action was made ahead of its turn, so the one that it displaced gets that turn."""
    for at in range(first, script.length):
        if script.actions[at] == taken:
            script.actions[at] = spared
            return


@kernel
def _head(run: Runner, script: Script, move: int) -> int:
    at = script.heads[move]
    while at < script.length and run.rules.move_of[script.actions[at]].number != move:
        at += 1
    script.heads[move] = at
    return at


@kernel
def _substitute(run: Runner, script: Script, at: int) -> int:
    """Of the legal actions of the same move, the one that the script needs last."""
    move, left, chosen = run.rules.move_of[script.actions[at]], 0, NEVER
    for choice in range(run.count):
        if run.rules.move_of[action := action_of(run.choices[choice])] == move:
            script.marks[action] = 1
            left += 1
    later = at + 1
    while left > 1 and later < script.length:
        left -= script.marks[script.actions[later]]
        script.marks[script.actions[later]] = 0
        later += 1
    skipped = below(run, left)
    for choice in range(run.count):
        if script.marks[action := action_of(run.choices[choice])]:
            chosen = action if skipped == 0 else chosen
            script.marks[action], skipped = 0, skipped - 1
    trade(script, later, chosen, script.actions[at])
    return chosen
