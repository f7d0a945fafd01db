"""Where the sheet can be read in several ways. The first option is the baseline."""

from models.canal_grande.clauses import Rule
from verify import AMBIGUOUS, CONFLICTING, SILENT, Question, option


class OfferOrder(Question, kind=AMBIGUOUS, cites=(Rule.CHOOSE, Rule.TRAITOR, Rule.SPY, Rule.DOGE)):
    """Must the traitors, spies and Doges of an offer act in the order of the sheet's list?"""

    FIXED = option(
        "Yes: traitors, then spies, then Doges.", wording="Carry out the cards in this order."
    )
    FREE = option(
        "No: their owner decides each time which is next.",
        wording="Carry out traitors, spies and Doges in any order you like.",
        readers="many",
    )


class StolenCard(Question, kind=SILENT, cites=Rule.TRAITOR):
    """Where does the card go that a traitor draws from the other hand?"""

    KEPT = option("To the hand of the traitor's owner.", wording="Add the card to your hand.")
    DISCARDED = option(
        "To the discards.", wording="Discard the card with the traitor.", readers="few"
    )


class TraitorOnEmptyHand(Question, kind=SILENT, cites=Rule.TRAITOR):
    """What does a traitor do when the other hand is empty?"""

    NO_EFFECT = option(
        "Nothing; it is discarded.", wording="If that hand is empty, just discard the traitor."
    )
    UNRULED = option("The sheet does not say.", readers="few")


class SpyDraws(Question, kind=AMBIGUOUS, cites=Rule.SPY, quote="je 2 Karten nachziehen"):
    """Does a spy draw 2 cards for each spy, or 2 from each pile?"""

    ACTION_CARDS = option("2 action cards.", wording="For each spy, draw 2 action cards.")
    FROM_EACH_PILE = option(
        "2 action cards, then 2 number cards as far as that pile lasts.",
        wording="For each spy, draw 2 action cards and, if any are left, 2 number cards.",
        readers="few",
    )


class DrawnTraitor(Question, kind=SILENT, cites=(Rule.SPY, Rule.DRAWN_SPY, Rule.TRAITOR)):
    """What happens to a traitor that a spy draws?"""

    ACTS_AT_ONCE = option("It acts at once.", wording="A traitor that you draw acts at once.")
    NO_EFFECT = option(
        "It is discarded, and not replaced.",
        wording="Discard a traitor that you draw, without using or replacing it.",
        readers="few",
    )
    KEPT = option(
        "Its theft is kept for the start of the player's next offer.",
        wording="Discard a traitor that you draw, and steal a card when you next take an offer."
        " If you are owed one already, steal at once.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class DrawnDoge(Question, kind=SILENT, cites=(Rule.SPY, Rule.DRAWN_SPY, Rule.DOGE)):
    """What happens to a Doge that a spy draws?"""

    CALLS_VOTE = option(
        "It calls a vote, like a Doge of the offer.",
        wording="A Doge that you draw counts as part of your offer.",
    )
    REPLACED = option(
        "It is discarded and replaced, as at the end of a phase.",
        wording="Discard and replace any spy or Doge that you draw.",
        readers="many",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class ActionPileEmpty(Question, kind=SILENT, cites=(Rule.TURN_UP, Rule.SPY, Rule.BONUS)):
    """What happens when an action card is needed and its pile is empty?"""

    RESHUFFLE = option(
        "The discards become a new pile.",
        wording="When you need an action card and the pile is empty, shuffle the discards.",
    )
    UNRULED = option("The sheet does not say.")


class OnlyBannedDistricts(
    Question, kind=SILENT, cites=(Rule.HAND_OVER, Rule.OTHER_DISTRICT), quote="keine Bezirkskarte"
):
    """What if the Doge's owner holds district cards, but only of districts already voted on?"""

    HANDS_OVER = option(
        "The opponent challenges.",
        wording="If you hold no card of a district that is still open, your opponent challenges.",
    )
    NO_VOTE = option(
        "The Doge is discarded without a vote.",
        wording="If all your district cards are of districts already voted on, discard the Doge.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class NoChallenger(Question, kind=SILENT, cites=(Rule.VOTE, Rule.HAND_OVER)):
    """What happens to a Doge when neither player can open a vote?"""

    NO_VOTE = option(
        "It is discarded without a vote.", wording="If neither can challenge, discard the Doge."
    )
    UNRULED = option("The sheet does not say.", readers="many")


class HandedOverDistrict(Question, kind=CONFLICTING, cites=(Rule.HAND_OVER, Rule.NAME_DISTRICT)):
    """Who picks the district when the challenge passes to the opponent?"""

    CHALLENGER = option("The new challenger.", wording="The challenger picks the district.")
    OWNER = option(
        "Still the Doge's owner. If the opponent cannot open there, no vote is held.",
        wording="You still name the district. If your opponent cannot open it, discard the Doge.",
    )


class DistrictBan(Question, kind=AMBIGUOUS, cites=Rule.OTHER_DISTRICT, quote="in dieser Runde"):
    """Is a district that was voted on closed to both players for the round?"""

    BOTH_PLAYERS = option(
        "Yes.", wording="Neither player may pick that district again in this round."
    )
    PER_PLAYER = option(
        "No, only to the challenger who picked it.",
        wording="You may not pick a district that you have picked in this round.",
    )


class BanLength(Question, kind=AMBIGUOUS, cites=Rule.OTHER_DISTRICT, quote="ein anderer Bezirk"):
    """Must a third vote in a round avoid both earlier districts, or only the last one?"""

    WHOLE_ROUND = option("Both.", wording="A district stays closed until the round is over.")
    NEXT_VOTE = option(
        "Only the last.",
        wording="A district opens again once another one has been voted on.",
        readers="few",
    )


class Raising(Question, kind=AMBIGUOUS, cites=Rule.PASS_OR_RAISE, quote="PASSEN oder ERHÖHEN"):
    """May the challenger answer the defender's raise?"""

    UNTIL_PASS = option(
        "Yes: they bid in turn until one passes.", wording="Raise in turn until one of you passes."
    )
    ONE_REPLY = option(
        "No: the raise wins.", wording="A defender who raises wins the vote.", readers="many"
    )


class GondolaWorth(
    Question, kind=AMBIGUOUS, cites=(Rule.REINFORCE, Rule.PASS_OR_RAISE), quote="die nun … zählen"
):
    """Does a gondola itself count as a card of the bid?"""

    NONE = option("No, only its passengers do.", wording="The gondola itself does not count.")
    ONE = option("Yes, it counts 1.", wording="The gondola counts as one card, too.")


class GondolaCount(
    Question, kind=AMBIGUOUS, cites=(Rule.REINFORCE, Rule.VOTE_LOSER), quote="eine Gondel"
):
    """How many gondolas may a player lay in one vote?"""

    ANY = option("Any number.", wording="You may lay several gondolas, each with one district.")
    ONE = option("One.", wording="You may lay only one gondola in a vote.", readers="many")


class GondolaInOpening(
    Question, kind=AMBIGUOUS, cites=(Rule.REINFORCE, Rule.OPENING_BID), quote="Verstärkung"
):
    """May the opening bid already hold a gondola?"""

    ALLOWED = option("Yes.", wording="Any bid may be reinforced, the opening bid included.")
    RAISES_ONLY = option(
        "No, only a raise may.", wording="Only a raise may be reinforced.", readers="few"
    )


class CardBeforeGondola(Question, kind=AMBIGUOUS, cites=Rule.REINFORCE, quote="zuvor"):
    """Is the district card that must come before a gondola due once in a vote, or in each bid?"""

    ONCE_A_VOTE = option(
        "Once: a later raise may do without.",
        wording="Your first card in a vote must be of its district.",
    )
    EACH_BID = option(
        "Each bid begins with a card of the district.",
        wording="Begin every bid with a card of the district that is voted on.",
    )


class LatePassengers(Question, kind=SILENT, cites=Rule.REINFORCE, quote="beliebig viele Karten"):
    """May a later raise add passengers to the gondola that the player laid last?"""

    SAME_BID = option("No.", wording="A gondola takes cards only in the bid in which it is laid.")
    LATER_BIDS = option(
        "Yes.", wording="Later raises may add cards to your last gondola.", readers="few"
    )


class EmptyGondola(Question, kind=AMBIGUOUS, cites=Rule.REINFORCE, quote="beliebig viele"):
    """May a gondola be laid with no card on it?"""

    NEEDS_A_CARD = option("No.", wording="A gondola carries at least one card.")
    ALLOWED = option(
        "Yes, if the bid then leads. No earlier card may rely on it to get ahead.",
        wording="You may add an empty gondola to a bid that then leads.",
        readers="few",
    )


class LosersOtherCards(Question, kind=SILENT, cites=Rule.VOTE_LOSER):
    """What happens to the other cards that the loser of a vote has laid?"""

    BACK_TO_HAND = option(
        "They return to the hand.", wording="The loser takes the other cards back."
    )
    DISCARDED = option(
        "They are discarded.", wording="The loser discards the other cards.", readers="many"
    )


class LosersPassengers(Question, kind=AMBIGUOUS, cites=Rule.VOTE_LOSER, quote="seine Gondel"):
    """Does the loser lose a gondola's passengers with it?"""

    LIKE_OTHER_CARDS = option(
        "No, they fare like the loser's other cards.",
        wording="Cards on a gondola count among the loser's other cards.",
    )
    LOST = option(
        "Yes.", wording="The loser loses the gondola with all the cards on it.", readers="many"
    )


class LostCards(Question, kind=AMBIGUOUS, cites=Rule.VOTE_LOSER, quote="verliert"):
    """Where do the cards go that the loser of a vote loses?"""

    DISCARDED = option("To the discards.", wording="The loser discards these cards.")
    TO_WINNER = option(
        "To the winner's hand.", wording="The loser gives them to the winner.", readers="few"
    )


class BonusDuty(Question, kind=AMBIGUOUS, cites=Rule.BONUS, quote="darf"):
    """May the player with the lower sum do without the 3 cards?"""

    MUST_DRAW = option("No, they are always drawn.", wording="The lower sum draws 3 action cards.")
    MAY_DECLINE = option(
        "Yes: all 3 or none.",
        wording="The lower sum draws 3 action cards, or chooses to draw none.",
        readers="many",
    )


class BonusTraitor(Question, kind=SILENT, cites=(Rule.BONUS, Rule.TRAITOR)):
    """What happens to a traitor among the 3 cards drawn at the end of a phase?"""

    ACTS_AT_ONCE = option("It acts at once.", wording="A traitor among them acts at once.")
    NO_EFFECT = option(
        "It is discarded, and not replaced.",
        wording="Discard a traitor among them, without using or replacing it.",
        readers="few",
    )
    KEPT = option(
        "Its theft is kept for the start of the player's next offer.",
        wording="Discard a traitor among them, and steal a card when you next take an offer."
        " If you are owed one already, steal at once.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class BonusOnTie(Question, kind=SILENT, cites=(Rule.BONUS, Rule.TIE)):
    """Who draws the 3 cards when a phase ends with equal sums?"""

    NOBODY = option("Nobody.", wording="On a tie nobody draws.")
    BOTH = option(
        "Both, the start player first.", wording="On a tie both draw, the start player first."
    )


class BonusTiming(Question, kind=SILENT, cites=(Rule.BONUS, Rule.SHUFFLE)):
    """Are the 3 cards drawn before or after the discards are shuffled in?"""

    BEFORE_SHUFFLE = option(
        "Before, in the order of the sheet.", wording="Draw them before you shuffle."
    )
    AFTER_SHUFFLE = option(
        "After. What is discarded meanwhile is shuffled in too.",
        wording="Shuffle the discards into the pile before you draw, and again afterwards.",
        readers="few",
    )


class NumberPileEmpty(Question, kind=SILENT, cites=(Rule.TURN_UP, Rule.PHASE_END)):
    """What happens when nobody has reached 10, and too few number cards are left for a round?"""

    PHASE_ENDS = option(
        "The phase ends as if somebody had.",
        wording="The phase also ends when fewer than 3 number cards are left.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class Stalemate(Question, kind=SILENT, cites=(Rule.GAME_END, Rule.PHASES)):
    """Does anything end a game in which neither player gets a district card any more?"""

    PLAY_ON = option("No, play goes on.", wording="Play on, however long no vote can be held.")
    DRAW = option(
        "Yes: if neither holds one when a phase ends, it is a draw.",
        wording="If neither player holds a district card when a phase ends, the game is a draw.",
    )
