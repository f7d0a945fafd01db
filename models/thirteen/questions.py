"""Where the sheet can be read in several ways. The first option is the baseline."""

from models.thirteen.clauses import Rule
from verify import AMBIGUOUS, SILENT, Question, option


class HandOnExtraCard(Question, kind=AMBIGUOUS, cites=(Rule.HAND, Rule.DRAW)):
    """Can a Hand refuse the extra card that a draw card brings?"""

    MAY_REFUSE = option("It can.", wording="A Hand can also refuse an extra card.")
    MUST_TAKE = option("It cannot.", wording="A Hand can refuse only a card from the dealer.")


class ArrowOnEmptyRow(Question, kind=SILENT, cites=Rule.ARROW):
    """What happens to an arrow when the row is empty?"""

    DISCARDED_ALONE = option("It is discarded alone.", wording="With no row, discard the arrow.")
    UNRULED = option("The sheet does not say.")


class BustCheck(Question, kind=AMBIGUOUS, cites=(Rule.BUST, Rule.DRAW)):
    """Is the row checked before a draw card brings its extra card?"""

    EACH_CARD = option("It is checked after every card.", wording="Check after every card.")
    AFTER_EXTRA_CARDS = option("Only when no extra card is due.", wording="Draw first, then check.")


class DealerAfterBust(Question, kind=AMBIGUOUS, cites=Rule.NEXT_DEALER):
    """Does the deal move on after a bust?"""

    PASSES = option("It passes left.", wording="After a bust, too, the deal passes left.")
    STAYS = option("The dealer deals again.", wording="After a bust the dealer deals again.")


class PileOutTwice(Question, kind=SILENT, cites=Rule.RESHUFFLE):
    """What happens when the pile runs out a second time?"""

    EVERYONE_BANKS = option("Everyone banks, and the game is over.", wording="Bank and stop.")
    RESHUFFLE_AGAIN = option("The discards are shuffled again.", wording="Shuffle again.")
    UNRULED = option("The sheet does not say.")


class FullTie(Question, kind=SILENT, cites=Rule.WINNER, final_scoring=True):
    """Who wins when points and value sums are both equal?"""

    SHARED = option("The win is shared.", wording="If these tie too, the win is shared.")
    UNRULED = option("The sheet does not say.")
