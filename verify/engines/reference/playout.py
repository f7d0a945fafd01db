"""Seeded games. Every engine follows this recipe, so that a seed names the same games in all."""

from collections.abc import Iterator, Sequence

from verify.engines.reference.engine import Choice, Engine, Observer, locating_faults
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.language.policies import Policy
from verify.model.actions import Action

MOST_MOVES = 10_000
"""A playout that is still going after this many moves is counted as unfinished."""
GOLDEN, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_WORD = 2**64 - 1


class Dice:
    """SplitMix64 (Steele, Lea and Flood, 2014), with one stream for each game of a seed."""

    def __init__(self, seed: int, game: int = 0) -> None:
        self.state = _mixed((_mixed(seed & _WORD) + game) & _WORD)

    def below(self, limit: int) -> int:
        self.state = (self.state + GOLDEN) & _WORD
        return _mixed(self.state) * limit >> 64

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)


def _mixed(word: int) -> int:
    word = (word ^ word >> 30) * MIX_1 & _WORD
    word = (word ^ word >> 27) * MIX_2 & _WORD
    return word ^ word >> 31


def rating(policy: Policy, state: Game, action: Action) -> int:
    rate = policy.ratings.get(action.move.run.__name__)
    return rate(state, *action.arguments) if rate else 0


def preferred(policy: Policy, state: Game, choices: Sequence[Choice]) -> Sequence[Choice]:
    """The choices that a policy picks from, by their weights."""
    if not policy.ratings or choices[0].action.move.kind is MoveKind.CHANCE:
        return choices
    with locating_faults():
        ratings = [rating(policy, state, choice.action) for choice in choices]
    best = max(ratings)
    return [choice for choice, one in zip(choices, ratings, strict=True) if one == best]


def pick(choices: Sequence[Choice], dice: Dice) -> Action:
    """One roll for each move, even when there is only one choice."""
    roll = dice.below(sum(choice.weight for choice in choices))
    for action, weight in choices:
        roll -= weight
        if roll < 0:
            return action
    raise AssertionError("a roll lies below the sum of the weights")


def play(
    engine: Engine,
    state: Game,
    dice: Dice,
    policies: Sequence[Policy] = (),
    observer: Observer | None = None,
    taken: list[Action] | None = None,
    most_moves: int = MOST_MOVES,
) -> Iterator[Game]:
    """Play on, with one policy for each seat or at random, and yield each new state at rest.

    An action joins `taken` before it is made, so that the list also leads to a fault.
    """
    for _ in range(most_moves):
        choices: Sequence[Choice] = engine.legal(state)
        if not choices:
            return
        if policies and (mover := engine.mover(state, choices)) is not None:
            choices = preferred(policies[mover], state, choices)
        action = pick(choices, dice)
        if taken is not None:
            taken.append(action)
        state = engine.apply(state, action, observer)
        yield state
