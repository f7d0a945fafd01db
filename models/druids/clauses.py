"""The rule sheet, sentence by sentence, and its flaws that change no play."""

from verify import Clause, Ending, Note, clause

REVIEWS = "published reviews (hall9000.de, spieletest.at, poeppelkiste.de)"


class Rule(Clause):
    ROW = clause("Six of the twelve mystic places start face up in a row.", at=("Set-up", 1))
    TRACK = clause("The six point cards are joined into a track.", at=("Set-up", 2))
    GEMS = clause(
        "Gems come in six colours, each with the values 1 to 9. Everyone starts with four in hand.",
        at=("Set-up", 3),
    )
    SERVANTS = clause(
        "Everyone owns six servants, with the values 1 to 6, and starts with any three in hand.",
        at=("Set-up", 4),
    )
    TURN = clause("A turn has three parts, in this order: score, lay, refill.", at=("Turn", 1))
    MAY_SCORE = clause("The player may score a place, and need not.", at=("Scoring", 1))
    THREE_CARDS = clause("That place must already hold three cards or more.", at=("Scoring", 2))
    ONE_SERVANT = clause("A servant must be among them.", at=("Scoring", 3))
    TURN_UP = clause("Every card at the place is turned face up.", at=("Scoring", 4))
    POOL = clause(
        "Only gems that match the place in colour count. Their values add up to the pool.",
        at=("Scoring", 5),
    )
    LOWEST_FIRST = clause("The lowest servant earns its owner its own value.", at=("Scoring", 6))
    RISING_ORDER = clause("The others follow in the same way, in rising order.", at=("Scoring", 7))
    LAST_TAKES_REST = clause(
        "The last servant, which is the highest, earns whatever is left.", at=("Scoring", 8)
    )
    EARLIER_FIRST = clause(
        "Between equal servants, the one laid earlier has precedence.", at=("Scoring", 9)
    )
    POOL_RUNS_OUT = clause("Points are paid only while the pool lasts.", at=("Scoring", 10))
    MOVE_AT_ONCE = clause(
        "Each servant's points are marked on the track straight away.", at=("Scoring", 11)
    )
    SERVANTS_RETURN = clause("The servants go back to their owners.", at=("Scoring", 12))
    GEMS_DISCARDED = clause("The gems are discarded.", at=("Scoring", 13))
    NEW_PLACE = clause("The scored place is discarded for a new one.", at=("Scoring", 14))
    TWO_CARDS = clause("The player must lay exactly two cards.", at=("Laying", 1))
    FACE_DOWN = clause(
        "They go from the hand to one place or two, face down: gems above it, servants below.",
        at=("Laying", 2),
    )
    NOT_TWO_SERVANTS = clause("They may not both be servants.", at=("Laying", 3))
    COLUMN = clause(
        "On each side of a place, the cards are laid one below the other.", at=("Laying", 4)
    )
    NEXT_PLAYER = clause("The start player changes.", at=("Refilling", 1))
    REFILL = clause(
        "The player brings the hand back to seven cards, with any mix of gems and servants.",
        at=("Refilling", 2),
    )
    LAST_SCORING = clause("The game is over straight after the eleventh scoring.", at=("End", 1))
    LAPPED = clause(
        "It is also over at once if the last point card would have to move to the front"
        " while a player stands on it.",
        at=("End", 2),
    )
    PLAYERS = clause("Two to four play.", outside=REVIEWS)
    PLACE_COLOURS = clause("There are two places of each gem colour.", outside=REVIEWS)
    FIVE_SPACES = clause("Each point card has five spaces.", outside=REVIEWS)
    MOST_POINTS = clause("The player with the most points wins.", outside=REVIEWS)


class End(Ending):
    ELEVENTH_SCORING = "The last scoring is done."
    LAPPED = "The rearmost point card would have to move with a player on it."
    NO_LEGAL_PAIR = "The player cannot lay two cards."


NOTES = (
    Note(
        Rule.TRACK,
        "The sheet mentions no pawns, nor how many spaces a point card has. The track is a road"
        " (Straße) here and a score bar (Punkteleiste) later.",
        "Give the number, and use one word.",
        wording="Each card has five spaces, and each player has a pawn.",
        translation="Diese Straße ist die Punkteleiste: Jede Karte hat 5 Felder, jeder Spieler"
        " eine Figur.",
        numbers={"card_spaces": (3, 5, 10)},
    ),
    Note(
        Rule.SERVANTS,
        "The three servants that stay out of the hand have no name and no place.",
        "Call them the reserve.",
        wording="The others lie face down in front of you, as your reserve.",
        translation="Die übrigen bilden verdeckt den eigenen Vorrat.",
    ),
    Note(
        Rule.GEMS,
        "Nothing says that the gems are shuffled, or that the rest form a pile.",
        "Say so.",
        wording="They come from a shuffled, face-down pile.",
        translation="Sie kommen von einem gemischten, verdeckten Stapel.",
    ),
    Note(
        Rule.FACE_DOWN,
        "The sheet does not say what players can see of laid cards, though tactics depend on it.",
        "Say that a servant's back shows its owner.",
        wording="A servant's back shows its owner, and nobody may look at laid cards again.",
        translation="Die Rückseite eines Dieners zeigt seinen Besitzer; gelegte Karten darf"
        " niemand mehr ansehen.",
    ),
    Note(
        Rule.ROW,
        "The sheet gives neither the number of players nor the colours of the places.",
        "Add both.",
        wording="The others form a face-down supply. There are two places of each colour, and 2 to"
        " 4 play.",
        translation="Die übrigen liegen verdeckt bereit. Jede Farbe hat 2 Orte; es spielen 2 bis 4"
        " Personen.",
    ),
    Note(
        Rule.LAST_SCORING,
        "Players get no way to count the scorings.",
        "Have them keep a tally.",
    ),
)
