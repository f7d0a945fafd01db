"""The rule sheet, sentence by sentence."""

from verify import Clause, Ending, Note, all_draw, clause

SET_UP, COURSE, ROUND, PHASE, END = "Set-up", "Course of play", "A round", "New phase", "End"
RULEBOOK = "a third party's transcription of the rulebook"


class Rule(Clause):
    ACTION_CARDS = clause(
        "There are 52 action cards: 5 of each of 6 districts, 3 spies, 7 traitors, 6 gondolas"
        " and 6 Doges.",
        outside=RULEBOOK,
    )
    NUMBER_CARDS = clause("There are 14 number cards, with values from 1 to 3.", outside=RULEBOOK)

    TWO_PILES = clause("Action cards and number cards form separate piles.", at=(SET_UP, 1))
    STARTING_HANDS = clause(
        "Two cards of each district are shuffled, and each player gets 4 of them as a hand.",
        at=(SET_UP, 2),
    )
    REST_TO_PILE = clause("Those left over are shuffled into the action cards.", at=(SET_UP, 3))
    SHUFFLE_NUMBERS = clause("The number cards are shuffled.", at=(SET_UP, 4))
    FACE_DOWN = clause("Both piles lie face down.", at=(SET_UP, 5))
    START_PLAYER = clause("One player is picked to start.", at=(SET_UP, 6))

    PHASES = clause("The game runs in phases, each of several rounds.", at=(COURSE, 1))
    ROLES = clause("The players take turns at being divider and chooser.", at=(COURSE, 2))
    FIRST_ROLES = clause(
        "The start player divides first, and the chooser is the first to use cards.", at=(COURSE, 3)
    )

    TURN_UP = clause("The divider turns up 5 action cards and 3 number cards.", at=(ROUND, 1))
    SPLIT = clause(
        "The divider makes two offers of all these cards, with at least one card in each.",
        at=(ROUND, 2),
    )
    CHOOSE = clause("The chooser takes one offer and carries out its cards.", at=(ROUND, 3))
    OTHER_OFFER_WAITS = clause("Meanwhile the other offer stays on the table.", at=(ROUND, 4))
    NUMBERS = clause("Number cards are laid face up in front of their taker.", at=(ROUND, 5))
    TRAITOR = clause(
        "A traitor draws one card, unseen, from the other player's hand, and is discarded.",
        at=(ROUND, 6),
    )
    DISTRICTS = clause("District cards go to the hand.", at=(ROUND, 7))
    GONDOLAS = clause("Gondolas go to the hand.", at=(ROUND, 8))
    SPY = clause("For a spy, 2 cards each are drawn, and the spy is discarded.", at=(ROUND, 9))
    DRAWN_SPY = clause("A spy among them is discarded and replaced by one card.", at=(ROUND, 10))
    DOGE = clause("A Doge is laid on the table.", at=(ROUND, 11))
    VOTE = clause("A vote in one district follows.", at=(ROUND, 12))
    NAME_DISTRICT = clause("The Doge's owner picks the district of the vote.", at=(ROUND, 13))
    OPENING_BID = clause("That player must lay at least one card of it.", at=(ROUND, 14))
    HAND_OVER = clause(
        "If the owner has no district card, the opponent challenges and lays at least one.",
        at=(ROUND, 15),
    )
    PASS_OR_RAISE = clause("The defender passes, or raises by bidding more cards.", at=(ROUND, 16))
    REINFORCE = clause(
        "In place of cards of the district, a player who has laid one may lay a gondola with any"
        " number of cards of one other district, which then count for the district of the vote.",
        at=(ROUND, 17),
    )
    VOTE_WINNER = clause(
        "The winner keeps the district card laid first as a trophy, and discards the other cards"
        " played and the Doge.",
        at=(ROUND, 18),
    )
    VOTE_LOSER = clause(
        "The loser loses the gondola and the district card laid first.", at=(ROUND, 19)
    )
    OTHER_DISTRICT = clause("Further votes in this round need another district.", at=(ROUND, 20))
    DIVIDER_FOLLOWS = clause("Then the divider does as the chooser did.", at=(ROUND, 21))
    NEXT_ROUND = clause("In the next round the other player divides.", at=(ROUND, 22))

    PHASE_END = clause(
        "The phase ends if, after a round, a player's number cards add up to 10 or more.",
        at=(PHASE, 1),
    )
    BONUS = clause(
        "The player with the lower sum may draw 3 action cards, and must discard and replace any"
        " Doge or spy.",
        at=(PHASE, 2),
    )
    HIGHER_DIVIDES = clause("The player with the higher sum divides next.", at=(PHASE, 3))
    TIE = clause("On a tie, the roles of the last round are swapped.", at=(PHASE, 4))
    SHUFFLE = clause(
        "Action cards and number cards are shuffled apart, each with their discards.", at=(PHASE, 5)
    )
    HANDS_STAY = clause("The players keep their hands, and their sums restart at 0.", at=(PHASE, 6))
    TROPHIES_STAY = clause("They keep their trophies too.", at=(PHASE, 7))

    GAME_END = clause(
        "The game ends at once when a player has a trophy of all 6 districts, or 4 of one.",
        at=(END, 1),
    )


class End(Ending):
    SIX_DISTRICTS = "A player has a trophy of every district."
    FOUR_OF_A_DISTRICT = "A player has a full set of trophies of one district."
    STALEMATE = all_draw("Neither player holds a district card at the end of a phase.")


NOTES = (
    Note(
        Rule.GAME_END,
        "The sheet says when the game ends, but names no winner.",
        "Add: that player wins.",
        wording="That player wins.",
        translation="Dieser Spieler gewinnt.",
    ),
    Note(
        Rule.OPENING_BID,
        "'Herausforderer' first appears in an exception, and 'Verteidiger' is never explained.",
        "Name both roles first.",
        wording="That player is the challenger, and the other the defender.",
        translation="Damit ist er Herausforderer, der andere Verteidiger.",
    ),
    Note(
        Rule.TWO_PILES,
        "The sheet lists no components, so nobody can tell whether a set is complete.",
        "List the action cards by kind, and the number cards by value.",
        wording="There are 52 action cards (5 of each of 6 districts, 3 spies, 7 traitors, 6"
        " gondolas, 6 Doges) and 14 number cards, from 1 to 3.",
        translation="Es gibt 52 Aktionskarten (6 Bezirke zu je 5, 3 Spione, 7 Verräter, 6 Gondeln,"
        " 6 Dogen) und 14 Zahlenkarten von 1 bis 3.",
    ),
    Note(
        Rule.HIGHER_DIVIDES,
        "It says 'new round' where it means the new phase, and so seems to contradict the rule"
        " that the roles alternate.",
        "Name the phase, and mark it as an exception.",
        replaces=True,
        wording="Instead of the usual swap, the higher sum divides first in the new phase.",
        translation="Statt des üblichen Wechsels verteilt im neuen Durchgang zuerst, wer die"
        " höhere Summe hat.",
    ),
    Note(
        Rule.SHUFFLE,
        "'All' action cards are shuffled, yet the next sentences exempt hands and trophies.",
        "Speak of the discards.",
        replaces=True,
        wording="Shuffle the discards into the action pile, and all number cards into theirs.",
        translation="Die Ablage wird in den Aktionsstapel gemischt; sämtliche Zahlenkarten bilden"
        " gemischt wieder ihren Stapel.",
    ),
    Note(
        Rule.SPLIT,
        "An offer is called both 'Angebot' and 'Gebot'. The second word means a bid, as in a vote.",
        "Write 'Angebot' throughout.",
    ),
)
