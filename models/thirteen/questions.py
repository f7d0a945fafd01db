"""Where the sheet can be read in several ways. The first option is the baseline."""

from models.thirteen.clauses import Rule
from verify import AMBIGUOUS, CONFLICTING, SILENT, Question, option


class BustCheck(
    Question, kind=AMBIGUOUS, cites=(Rule.CHECK, Rule.DRAW), quote="Sobald jemand 1 Karte erhält"
):
    """Does a draw card that takes the row to its limit bust before its extra card comes?"""

    EACH_CARD = option(
        "It does: the row is checked after every card, and a bust brings no extra card.",
        wording="If the draw card itself makes you bust, take no extra card.",
    )
    AFTER_EXTRA_CARDS = option(
        "The row is checked only when no extra card is due, so an arrow or limit card can save it.",
        wording="Take and handle all your extra cards first, and only then check your row.",
        readers="many",
    )


class DrawChain(Question, kind=AMBIGUOUS, cites=Rule.DRAW, quote="nach Symbol darauf behandeln"):
    """If the extra card is a draw card too, does it bring another?"""

    CONTINUES = option(
        "It does, for as long as draw cards come.",
        wording="If the extra card is a draw card, it brings another, and so on.",
    )
    ONE_EXTRA_CARD = option(
        "It joins the row and brings nothing.",
        wording="A draw card that comes as an extra card brings no further card.",
    )


class PlainExtraCard(Question, kind=AMBIGUOUS, cites=Rule.DRAW, quote="nach Symbol darauf"):
    """What happens to a plain extra card, which has no symbol to follow?"""

    JOINS_ROW = option(
        "It joins the row, like a card from the dealer.",
        wording="Handle the extra card as if the dealer had given it to you.",
    )
    DISCARDED = option(
        "With no symbol it does nothing, and is discarded.",
        wording="If the extra card shows only a number, discard it.",
        readers="few",
    )


class HandOnExtraCard(
    Question, kind=AMBIGUOUS, cites=(Rule.HAND_EFFECT, Rule.DRAW), quote="die er erhält"
):
    """Can a Hand refuse the extra card that a draw card brings?"""

    MAY_REFUSE = option(
        "It can, after the card is seen.",
        wording="A Hand can also refuse an extra card, after you have seen it.",
    )
    MUST_TAKE = option(
        "It cannot: an extra card is taken, not given.",
        wording="A Hand can refuse only a card that the dealer gives you.",
        readers="many",
    )


class HandOnBustCard(
    Question,
    kind=CONFLICTING,
    cites=(Rule.HAND_EFFECT, Rule.CHECK),
    quote="Sobald jemand 1 Karte erhält, prüft er",
):
    """Can a Hand refuse the card that would take the row to its limit?"""

    REFUSAL_FIRST = option(
        "It can: the refusal comes before the check.",
        wording="You may refuse a card before you add it up, even one that would make you bust.",
    )
    CHECK_FIRST = option(
        "It cannot: the check comes as soon as the card does.",
        wording="A Hand cannot refuse a card whose value takes your row to its limit.",
    )


class RefusedCard(Question, kind=SILENT, cites=(Rule.HAND_EFFECT, Rule.ALL_SERVED)):
    """Has a player who refuses the dealer's card had a card in this pass?"""

    COUNTS_AS_SERVED = option(
        "Yes, and gets no other.",
        wording="A refused card still counts as your card for this pass.",
    )
    REPLACED = option(
        "No: the top card of the pile replaces it, and is handled as an extra card.",
        wording="If you refuse the dealer's card, take an extra card from the pile instead.",
    )


class RefusedExtraCard(Question, kind=SILENT, cites=(Rule.HAND_EFFECT, Rule.DRAW)):
    """Is another extra card due when one is refused?"""

    NOTHING_MORE = option(
        "No: the draw card has had its effect.",
        wording="If you refuse an extra card, you take no other.",
    )
    DRAW_AGAIN = option(
        "Yes: the player draws until a card is taken.",
        wording="If you refuse an extra card, take another.",
        readers="few",
    )


class WhichHand(Question, kind=SILENT, cites=(Rule.HAND_EFFECT, Rule.ARROW)):
    """Which of several Hands does a refusal use up? It decides what a later arrow takes."""

    OLDEST = option("The one laid first.", wording="With several Hands, discard the leftmost.")
    NEWEST = option(
        "The one laid last.", wording="With several Hands, discard the rightmost.", readers="few"
    )


class ArrowOnEmptyRow(Question, kind=SILENT, cites=Rule.ARROW):
    """What happens to an arrow when the row is empty?"""

    DISCARDED_ALONE = option(
        "It is discarded alone.", wording="If your row is empty, discard only the arrow."
    )
    UNRULED = option("The sheet does not say.")


class SecondArrow(Question, kind=AMBIGUOUS, cites=Rule.ARROW, quote="Die zuletzt … gelegte Karte"):
    """What does an arrow take when an earlier arrow has already taken the card laid last?"""

    TAKES_ROW_END = option(
        "The card that now ends the row.",
        wording="Discard the arrow with the rightmost card of your row.",
    )
    TAKES_NOTHING = option(
        "Nothing: the card that it names is gone.",
        wording="If you have laid no card since your last arrow, discard only the new arrow.",
        readers="few",
    )


class LimitDuration(
    Question, kind=AMBIGUOUS, cites=(Rule.LIMIT_EFFECT, Rule.ARROW), quote="ist jetzt"
):
    """Does the limit stay at 18 when an arrow takes the limit card?"""

    WHILE_IN_ROW = option(
        "No, it is back at 13.", wording="Your limit is 18 for as long as this card is in your row."
    )
    UNTIL_EVALUATION = option(
        "Yes, until the next evaluation.",
        wording="Your limit is 18 until the next evaluation, even if you lose this card.",
    )


class RowsAfterPass(Question, kind=SILENT, cites=(Rule.ALL_SERVED, Rule.OTHER_ROWS), quote="Phase"):
    """Do the rows stay on the table after a pass in which nobody busts?"""

    STAY = option("Yes, they grow until somebody busts.", wording="The rows stay as they are.")
    EVALUATED = option(
        "No: an evaluation follows every pass, just as after a bust.",
        wording="An evaluation follows, as after a bust, and everyone banks.",
    )


class DealerAfterBust(
    Question,
    kind=AMBIGUOUS,
    cites=(Rule.NEXT_DEALER, Rule.ALL_SERVED),
    quote="Hat jeder Spieler 1 Karte erhalten",
):
    """Does the deal also move on after a pass that a bust has cut short?"""

    PASSES = option(
        "It passes left after every pass.", wording="After a bust, too, the deal passes left."
    )
    STAYS = option(
        "No: after a bust the same dealer deals again.",
        wording="After a bust, the same dealer starts the next pass.",
        readers="many",
    )


class PileUsedUp(Question, kind=AMBIGUOUS, cites=Rule.RESHUFFLE, quote="aufgebraucht"):
    """When does the pile count as used up?"""

    LAST_CARD_LEAVES = option(
        "The moment its last card leaves it.",
        wording="As soon as the last card is taken from the pile, shuffle the discards.",
    )
    CARD_NEEDED = option(
        "Only when a card is needed and there is none.",
        wording="When you need a card and the pile is empty, shuffle the discards.",
        readers="many",
    )


class ShortStack(Question, kind=SILENT, cites=(Rule.COUNT_OFF, Rule.RESHUFFLE)):
    """What if the first pile runs out while the dealer is counting off cards?"""

    TOPPED_UP = option(
        "The rest comes from the new pile.",
        wording="If the pile runs out as you count, take the missing cards from the new one.",
    )
    DEALT_SHORT = option(
        "The dealer deals the few cards, and some players get none.",
        wording="If the pile runs out as you count, play this pass with the cards that you have.",
    )


class PileOutTwice(Question, kind=SILENT, cites=(Rule.RESHUFFLE, Rule.LAST_EVALUATION)):
    """What happens when a card is needed and the pile has run out a second time?"""

    EVERYONE_BANKS = option(
        "Everyone banks, even from a row that still awaits its check, and the game is over.",
        wording="If the pile runs out again, everyone banks their + and ++ cards; the game ends.",
    )
    RESHUFFLE_AGAIN = option(
        "The discards are shuffled again. With no discards, everyone banks and the game is over.",
        wording="Shuffle the discards whenever the pile runs out. With none, bank and stop.",
    )
    UNRULED = option("The sheet does not say.", readers="many")


class TieBreakCards(
    Question, kind=AMBIGUOUS, cites=Rule.TIE_BREAK, quote="Kartenwertsumme", final_scoring=True
):
    """Which cards' values break a tie on points?"""

    BANKED = option(
        "The banked cards.", wording="In a tie, the higher sum of values on banked cards wins."
    )
    LAST_ROW = option(
        "The row that the player held at the last evaluation. A busted row counts 0.",
        wording="In a tie, the higher last row wins. A busted row counts 0.",
        readers="many",
    )


class FullTie(Question, kind=SILENT, cites=Rule.TIE_BREAK, final_scoring=True):
    """Who wins when points and value sums are both equal?"""

    SHARED = option("The win is shared.", wording="If the sums are equal too, the win is shared.")
    UNRULED = option("The sheet does not say.", readers="many")
