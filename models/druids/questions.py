"""Where the sheet can be read in several ways. The first option is the baseline."""

from models.druids.clauses import Rule
from verify import AMBIGUOUS, CONFLICTING, SILENT, Question, option


class OpeningPlaces(Question, kind=SILENT, cites=Rule.ROW, quote="6 von 12"):
    """Which six places does the game start with?"""

    RANDOM = option("Any six, by chance.", wording="Shuffle the places and lay out the top six.")
    ONE_OF_EACH_COLOUR = option(
        "One of each colour, in random order.",
        wording="Lay out one place of each colour, and shuffle the other six.",
        readers="few",
    )


class TrackStart(Question, kind=SILENT, cites=Rule.TRACK):
    """Where does a player with no points stand?"""

    FIRST_SPACE = option("On the first space.", wording="All pawns start on the first space.")
    BEFORE_THE_TRACK = option(
        "Before the first space, which is worth one point. The pawn counts as on the first card.",
        wording="Pawns start before the first space, and count as standing on the first card.",
    )


class StartingServants(Question, kind=AMBIGUOUS, cites=Rule.SERVANTS, quote="3 beliebige"):
    """Do players choose the three servants that they start with?"""

    CHOSEN = option("They choose.", wording="Choose three of your servants for your hand.")
    DRAWN = option(
        "They draw them blind.", wording="Shuffle your servants and draw three.", readers="few"
    )


class WhoMayScore(Question, kind=SILENT, cites=(Rule.MAY_SCORE, Rule.ONE_SERVANT)):
    """May a player score a place without having a servant there?"""

    ANYONE = option("Yes: anyone's servant will do.", wording="The servant may be any player's.")
    OWN_SERVANT_ONLY = option(
        "No: one servant there must be the player's own.",
        wording="At least one of the cards must be a servant of your own.",
    )


class ScoringsPerTurn(Question, kind=SILENT, cites=(Rule.MAY_SCORE, Rule.TURN)):
    """May a player score several places in one turn?"""

    ONE = option("No, one at most.", wording="Score at most one place in a turn.")
    SEVERAL = option("Yes, one after the other.", wording="Score as many places as you like.")


class MatchingGems(Question, kind=AMBIGUOUS, cites=Rule.POOL, quote="zu den Mystischen Orten"):
    """The sheet matches gems to the places, in the plural. Which colour must a gem have?"""

    SCORED_PLACE = option(
        "That of the place being scored.", wording="Only gems in this place's colour count."
    )
    ANY_OPEN_PLACE = option(
        "That of any place in the row.",
        wording="A gem here counts if any place in the row has its colour.",
    )


class LoneServant(Question, kind=CONFLICTING, cites=(Rule.LOWEST_FIRST, Rule.LAST_TAKES_REST)):
    """A servant that is alone at a place is both the lowest and the last. What does it earn?"""

    TAKES_ALL = option("The whole pool.", wording="A lone servant earns the whole pool.")
    OWN_VALUE = option(
        "Its value at most, and the rest is lost.",
        wording="A lone servant earns no more than its value; the rest is lost.",
    )


class TiedServants(
    Question, kind=AMBIGUOUS, cites=(Rule.EARLIER_FIRST, Rule.LAST_TAKES_REST), quote="geht vor"
):
    """When the highest servants are equal, does precedence mean being paid first, or the rest?"""

    EARLIER_PAID_FIRST = option(
        "The earlier one is paid first, so the latest takes the rest.",
        wording="Pay equal servants in the order laid; the one laid last takes the rest.",
    )
    EARLIER_TAKES_REST = option(
        "The earliest of the highest servants is paid last, and takes the rest.",
        wording="Of several highest servants, the one laid first is paid last and takes the rest.",
        readers="many",
    )


class ShortPool(Question, kind=AMBIGUOUS, cites=Rule.POOL_RUNS_OUT, quote="nur solange"):
    """What does a servant earn when the pool holds less than its value?"""

    PAID_IN_PART = option(
        "What is left.", wording="If the pool cannot pay a servant in full, it gets what is left."
    )
    PASSED_OVER = option(
        "Nothing, unless it is the last, which takes what is left.",
        wording="Skip a servant that cannot be paid in full; the last one takes what is left.",
        readers="few",
    )


class ServantsReturn(Question, kind=AMBIGUOUS, cites=Rule.SERVANTS_RETURN, quote="Spieler zurück"):
    """Where do the servants go after a scoring?"""

    RESERVE = option("To their owners' reserves.", wording="Servants go back to the reserve.")
    HAND = option(
        "To their owners' hands, which may then hold more than seven cards.",
        wording="Servants go back to the hand, even if it then holds more than seven cards.",
        readers="many",
    )


class PlaceSupplyEmpty(Question, kind=CONFLICTING, cites=(Rule.NEW_PLACE, Rule.LAST_SCORING)):
    """Eleven scorings need ten new places, and there are six. What happens when none is left?"""

    ROW_SHRINKS = option(
        "The scored place is not replaced.", wording="When no new place is left, the row shrinks."
    )
    RESHUFFLE = option(
        "All scored places are shuffled into a new supply.",
        wording="When no new place is left, shuffle all scored places into a new supply.",
        readers="many",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class NoLegalPair(Question, kind=SILENT, cites=(Rule.TWO_CARDS, Rule.NOT_TWO_SERVANTS)):
    """What happens when a player must lay two cards, and has no gem or only one card?"""

    GAME_ENDS = option("The game ends.", wording="If you cannot lay two cards, the game ends.")
    LAY_WHAT_YOU_CAN = option(
        "The player lays one card, or none from an empty hand, and play goes on.",
        wording="If you cannot lay two cards, lay one if you have one.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class StartPlayer(Question, kind=AMBIGUOUS, cites=Rule.NEXT_PLAYER, quote="Startspieler wechselt"):
    """Does a change of start player only mean that the next player takes a turn?"""

    NEXT_TURN = option(
        "Yes: turns simply go round to the left.", wording="Then it is the next player's turn."
    )
    NEW_EACH_ROUND = option(
        "No: when all have had a turn, the next round starts one seat further left."
        " Two players then take two turns each in a row.",
        wording="When all have had a turn, the player left of the start player starts a round.",
        readers="many",
    )


class RefillDuty(Question, kind=SILENT, cites=Rule.REFILL):
    """Scoring is marked optional and laying compulsory. Which is refilling, which has no mark?"""

    MUST_FILL = option("Compulsory.", wording="You must refill to seven cards.")
    MAY_STOP = option(
        "Optional: a player may stop short.",
        wording="You may refill to seven or fewer.",
        readers="few",
    )


class RefillOrder(Question, kind=SILENT, cites=Rule.REFILL):
    """May a player look at a drawn gem before deciding on the next card?"""

    CARD_BY_CARD = option("Yes.", wording="Take cards one at a time, and look at each.")
    SERVANTS_FIRST = option(
        "No: after the first gem, a servant may be taken only if the gems run out.",
        wording="First take the servants that you want, then fill up with gems.",
        readers="few",
    )


class RefillServants(Question, kind=AMBIGUOUS, cites=Rule.REFILL, quote="beliebig"):
    """Does a player who refills with a servant choose which one?"""

    CHOSEN = option("Yes.", wording="You may take any servant from your reserve.")
    DRAWN = option(
        "No, it is drawn blind.", wording="Shuffle your reserve and draw from it.", readers="few"
    )


class GemPileEmpty(Question, kind=SILENT, cites=(Rule.REFILL, Rule.GEMS_DISCARDED)):
    """What happens when a player wants a gem, and the pile is empty but there are discards?"""

    RESHUFFLE = option(
        "The discards are shuffled into a new pile.",
        wording="If you want a gem and the pile is empty, shuffle the discards into a new pile."
        " With no discards either, fill up with servants as far as you can.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class NothingToTake(Question, kind=SILENT, cites=Rule.REFILL):
    """What happens when a hand is short, and pile, discards and reserve are all empty?"""

    HAND_STAYS_SHORT = option(
        "The hand stays short.", wording="If nothing is left to take, play on with fewer cards."
    )
    UNRULED = option("The sheet does not say.")


class LastPointCard(Question, kind=AMBIGUOUS, cites=(Rule.LAPPED, Rule.TRACK), quote="letzter"):
    """Which point card is the last one?"""

    REARMOST = option(
        "The rearmost: the game ends when a player is left that far behind.",
        wording="The game ends if the rearmost card must move while a pawn is on it.",
    )
    FOREMOST = option(
        "The sixth: the game ends when the leader runs out of track.",
        wording="The game ends when a pawn would leave the track. No card ever moves.",
        readers="many",
    )


class TrackCardMoves(Question, kind=SILENT, cites=(Rule.LAPPED, Rule.TRACK), quote="müsste"):
    """When does the rearmost point card have to move to the front?"""

    WHEN_NEEDED = option(
        "When a pawn would step off the front of the track.",
        wording="When a pawn would step off the track, move the rearmost card to the front.",
    )
    ONE_CARD_AHEAD = option(
        "When a pawn would step onto the front card, so that a free card always lies ahead.",
        wording="Before a pawn steps onto the front card, move the rearmost card to the front.",
        readers="few",
    )


class LappedMidPayout(
    Question, kind=AMBIGUOUS, cites=(Rule.LAPPED, Rule.MOVE_AT_ONCE), quote="sofort"
):
    """A player is lapped while a servant is being paid. Which points still count?"""

    PAYMENT_COMPLETED = option(
        "That servant's points count in full, and later servants get none.",
        wording="The servant being paid gets all its points; later servants get none.",
    )
    PAWN_STOPS = option(
        "Only the steps up to the end of the track.",
        wording="The pawn stops where the track runs out, and all other points are lost.",
        readers="few",
    )
    PAYOUT_COMPLETED = option(
        "All: the whole pool is paid out first.",
        wording="Finish the scoring, then end the game.",
        readers="many",
    )


class WhoWins(Question, kind=SILENT, cites=(Rule.LAST_SCORING, Rule.LAPPED), final_scoring=True):
    """The sheet says when the game ends. Who has won?"""

    MOST_POINTS = option("The player with the most points.", wording="The most points win.")
    UNRULED = option("The sheet does not say.", readers="many")


class TiedScore(Question, kind=SILENT, cites=Rule.MOST_POINTS, final_scoring=True):
    """Who wins when several players have the most points?"""

    SHARED = option("They share the win.", wording="Players who tie for most points all win.")
    UNRULED = option("The sheet does not say.", readers="many")
