"""Words that the properties share. They are worked out from the table, not taken from the rules."""

from models.druids.components import Gem, Place, Servant
from models.druids.questions import TrackCardMoves, TrackStart, WhoMayScore
from models.druids.rules import Druids
from models.druids.table import Step
from verify import Seat

OPENING = (Step.LAY_OUT, Step.DEAL, Step.PICK_SERVANTS)
PAYOUT = (Step.PAY, Step.WALK, Step.EXTEND_TRACK)
REFILLING = (Step.REFILL, Step.DRAW_GEM, Step.DRAW_SERVANT)


def gem_copies(game: Druids, gem: Gem) -> int:
    return int(gem.series <= game.colours and gem.value <= game.gem_values)


def servant_copies(game: Druids, servant: Servant) -> int:
    return int(servant.value <= game.servant_values)


def place_copies(game: Druids, place: Place) -> int:
    return 2 if place.series <= game.colours else 0


def hand(game: Druids, seat: Seat) -> int:
    return len(game.gems[seat]) + len(game.servants[seat])


def gems_left(game: Druids) -> int:
    return len(game.pile) + len(game.discards)


def holds_a_pair(game: Druids) -> bool:
    return len(game.gems[game.mover]) >= 1 and hand(game, game.mover) >= 2


def is_ripe(game: Druids, at: int) -> bool:
    site = game.row[at]
    return len(site.servants) >= 1 and len(site.servants) + len(site.gems) >= game.ripe_size


def may_score(game: Druids, at: int) -> bool:
    own = sum(servant.owner == game.mover for servant in game.row[at].servants)
    return is_ripe(game, at) and (own > 0 or not game.reads(WhoMayScore.OWN_SERVANT_ONLY))


def first_space(game: Druids) -> int:
    """The number that a pawn has on the rearmost space of the track."""
    return int(game.reads(TrackStart.BEFORE_THE_TRACK))


def last_space(game: Druids) -> int:
    """The number of the furthest space that a pawn reaches without a card being moved."""
    usable_cards = game.track_cards - game.reads(TrackCardMoves.ONE_CARD_AHEAD)
    return first_space(game) + usable_cards * game.card_spaces - 1


def rear_card_is_occupied(game: Druids) -> bool:
    return min(game.pawns) < first_space(game) + game.card_spaces


def is_tied(game: Druids) -> bool:
    return sum(score == max(game.scores) for score in game.scores) > 1
