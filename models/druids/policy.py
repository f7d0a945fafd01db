"""A bot with no memory. At the places it reads only the backs: how many gems, whose servants."""

from models.druids.components import Gem, Place, Servant
from models.druids.rules import Druids
from verify import Policy

sensible = Policy(
    "sensible",
    "Claims places with high servants, feeds them matching gems, and scores them when it is not"
    " outnumbered there. Other gems go where they pay nobody.",
)


def own_servants(game: Druids, at: int) -> int:
    return sum(servant.owner == game.mover for servant in game.row[at].servants)


def rival_servants(game: Druids, at: int) -> int:
    return len(game.row[at].servants) - own_servants(game, at)


def matches(game: Druids, gem: Gem, at: int) -> bool:
    return game.row[at].card is Place(gem.colour)


@sensible.rates(Druids.score_place)
def score_own_places(game: Druids, at: int) -> int:
    own, rivals = own_servants(game, at), rival_servants(game, at)
    is_crowded = len(game.row[at].gems) >= 2 * game.ripe_size
    if own == 0 or (own < rivals and not is_crowded):
        return -1
    return 1 + len(game.row[at].gems) * own // (own + rivals)


@sensible.rates(Druids.lay_gem)
def feed_own_places(game: Druids, gem: Gem, at: int) -> int:
    own, rivals = own_servants(game, at), rival_servants(game, at)
    if not matches(game, gem, at):
        return -gem.value + (own > rivals)
    if own > 0 and own >= rivals:
        return 10 + gem.value * (1 if rivals else 2)
    return -10 - gem.value


@sensible.rates(Druids.lay_servant)
def claim_promising_places(game: Druids, servant: Servant, at: int) -> int:
    if own_servants(game, at):
        return -5
    held = sum(gem.value for gem in game.gems[game.mover] if matches(game, gem, at))
    return held + 2 * len(game.row[at].gems) + servant.value - 3 * rival_servants(game, at)


@sensible.rates(Druids.pick_servant)
def start_with_high_servants(game: Druids, servant: Servant) -> int:
    return servant.value


@sensible.rates(Druids.take_servant)
def keep_a_high_servant(game: Druids, servant: Servant) -> int:
    return servant.value if not game.servants[game.mover] else servant.value - 10


@sensible.rates(Druids.take_any_servant)
def keep_a_servant(game: Druids) -> int:
    return 1 if not game.servants[game.mover] else -1


@sensible.rates(Druids.stop_refilling)
def never_stop_short(game: Druids) -> int:
    return -100
