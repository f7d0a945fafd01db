"""Any Python callable as a player. It is given its seat's view and the legal moves."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias

from verify.engines.native.callbacks import CallingMachine, Decider
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Games, Playouts, playouts
from verify.engines.native.stepper import choice_of
from verify.engines.native.watches import Watch
from verify.engines.reference.visibility import SeatView, viewer
from verify.language.game import Game
from verify.language.policies import Policy
from verify.players.moves import LegalMove
from verify.players.policies import RANDOM
from verify.support.errors import VerifyError, raised_at

Bot: TypeAlias = Callable[[SeatView, list[LegalMove]], LegalMove | str]
"""Gives one of the legal moves, or its spelling."""
Player: TypeAlias = Policy | Bot


def name_of(player: Player) -> str:
    if isinstance(player, Policy):
        return player.name
    return str(getattr(player, "__name__", type(player).__name__))


def ask(bot: Bot, view: SeatView, legal: Sequence[LegalMove]) -> int:
    """The position of the move that a bot picks."""
    seat = view.seat
    try:
        answer = bot(view, list(legal))
    except Exception as error:
        where = f" at {place}" if (place := raised_at(error)) else ""
        what = f"raised {type(error).__name__}{where}: {error}"
        raise VerifyError(f"The bot {name_of(bot)} in seat {seat} {what}") from error
    for at, move in enumerate(legal):
        if move is answer:
            return at
    spellings = list(map(str, legal))
    if isinstance(answer, LegalMove | str) and str(answer) in spellings:
        return spellings.index(str(answer))
    what = f"gave {answer!r:.100}, which is not a legal move"
    fix = "A bot is called as bot(view, legal), and returns one of `legal`."
    raise VerifyError(f"The bot {name_of(bot)} in seat {seat} {what}. {fix}")


def seated(machine: Machine, players: Sequence[Player]) -> tuple[Machine, list[Policy]]:
    """A machine and `policies` with which `playouts` and `actions_of` ask the bots."""
    move_of = functools.cache(lambda word: LegalMove.of(choice_of(machine.shape, word)))

    def decider(seat: int, bot: Bot) -> Decider:
        see, decode = viewer(machine.shape, seat).of_cells, machine.memory.decode
        setup = machine.setup
        return lambda state, words: ask(bot, see(decode(state), setup), list(map(move_of, words)))

    bots = {s: decider(s, one) for s, one in enumerate(players) if not isinstance(one, Policy)}
    policies = [one if isinstance(one, Policy) else RANDOM for one in players]
    return CallingMachine(machine, bots) if bots else machine, policies


def playouts_with_bots(
    machine: Machine,
    seed: int,
    games: Games,
    players: Sequence[Player],
    *,
    watch: Sequence[Watch] = (),
    start: Game | None = None,
) -> Playouts:
    """With a player for each seat. A bot's move uses up one roll of the dice, as any move does."""
    calling, policies = seated(machine, players)
    return playouts(calling, seed, games, policies=policies, watch=watch, start=start)
