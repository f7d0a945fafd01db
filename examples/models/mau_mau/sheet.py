"""A rule sheet for Mau-Mau, as loose as a kitchen-table explanation, and what it leaves open."""

from verify import AMBIGUOUS, CONFLICTING, SILENT, Clause, Ending, Question, clause, option


class Rule(Clause):
    DECK = clause("Take a pack of 32 cards: seven to ace, in four suits.", at=("Set-up", 1))
    DEAL = clause("Deal five to each player, and keep the rest as a pile.", at=("Set-up", 2))
    START = clause("Turn up one card of the pile to start the discards.", at=("Set-up", 3))
    ORDER = clause("Turns go to the left, beginning next to the dealer.", at=("Play", 1))
    MATCH = clause("Lay one card that shares its suit or rank with the top card.", at=("Play", 2))
    DRAW = clause("If you have nothing to lay, draw a card.", at=("Play", 3))
    RESHUFFLE = clause(
        "When there is no pile to draw from, shuffle the discards under the top card into one.",
        at=("Play", 4),
    )
    SEVEN = clause("A seven makes the next player draw two cards.", at=("Special cards", 1))
    EIGHT = clause("An eight makes the next player miss a turn.", at=("Special cards", 2))
    JACK = clause("A jack goes on any card.", at=("Special cards", 3))
    WISH = clause(
        "Whoever lays it names a suit, and the next card must be of that suit.",
        at=("Special cards", 4),
    )
    OUT = clause("The game is won as soon as somebody lays their last card.", at=("End", 1))
    SCORE = clause("The others lose a point for each card that they hold.", at=("End", 2))


class End(Ending):
    OUT = "A player has no cards left."


class SevenOnSeven(Question, kind=SILENT, cites=(Rule.SEVEN, Rule.MATCH), quote="draw two cards"):
    """May a player answer a seven with another, instead of drawing?"""

    STACKS = option(
        "Yes, and the cards to draw add up.",
        wording="Instead of drawing you may lay a seven: the next player then owes two cards more.",
    )
    MUST_DRAW = option(
        "No, the cards are drawn first.", wording="A seven cannot be passed on.", readers="many"
    )


class AfterPenalty(Question, kind=SILENT, cites=Rule.SEVEN, quote="draw two cards"):
    """Does a player who has drawn for a seven still take a turn?"""

    PLAYS_ON = option(
        "Yes, the turn follows.", wording="After drawing for a seven, take your turn as usual."
    )
    TURN_ENDS = option(
        "No, drawing was the turn.", wording="Drawing for a seven ends your turn.", readers="many"
    )


class JackOnJack(Question, kind=CONFLICTING, cites=(Rule.JACK, Rule.WISH), quote="any card"):
    """Which jacks may be laid on a jack?"""

    ANY = option("Any jack.", wording="A jack goes on any card, whatever suit was named.")
    NAMED_SUIT = option(
        "Only that of the named suit.",
        wording="Once a suit is named, even a jack must follow it.",
        readers="few",
    )
    NONE = option("None.", wording="A jack goes on any card but a jack.")


class FreeDraw(Question, kind=AMBIGUOUS, cites=Rule.DRAW, quote="nothing to lay"):
    """May a player draw who holds a card that fits?"""

    MUST_LAY = option(
        "No, a card that fits must be laid.",
        wording="You may draw only if none of your cards fits.",
    )
    MAY_DRAW = option(
        "Yes, drawing is always allowed.", wording="If you cannot or will not lay a card, draw one."
    )


class DrawnCard(Question, kind=SILENT, cites=Rule.DRAW, quote="draw a card"):
    """May a card that was just drawn be laid at once?"""

    MAY_LAY = option("Yes, if it fits.", wording="If the drawn card fits, you may lay it at once.")
    TURN_ENDS = option(
        "No, it waits for a later turn.", wording="Drawing a card ends your turn.", readers="many"
    )


class FirstCard(Question, kind=SILENT, cites=Rule.START, quote="Turn up one card"):
    """What does a seven, an eight or a jack do when it is turned up at the start?"""

    NO_EFFECT = option("Nothing.", wording="The card that is turned up has no special effect.")
    AS_IF_LAID = option(
        "What it does when it is laid.",
        wording="The card that is turned up counts as laid by the dealer.",
    )
    UNRULED = option("The sheet does not say.")


class LastSeven(Question, kind=CONFLICTING, cites=(Rule.OUT, Rule.SEVEN), quote="as soon as"):
    """Does the next player still draw when somebody goes out with a seven?"""

    NO_DRAW = option("No, the game is over.", wording="A player's last card has no special effect.")
    STILL_DRAWS = option(
        "Yes, and those cards count.",
        wording="If the last card is a seven, the next player draws what is owed before scoring.",
    )


class NothingToDraw(Question, kind=SILENT, cites=Rule.RESHUFFLE, quote="no pile to draw from"):
    """What if a card must be drawn, and every card but the top one is in a hand?"""

    LET_OFF = option(
        "The player is let off.", wording="If there is no card left to draw, go on without it."
    )
    UNRULED = option("The sheet does not say.")
