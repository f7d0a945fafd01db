"""What to write into the sheet, and why. These are model-labelled judgements."""

from models.thirteen import questions as q
from models.thirteen.clauses import Rule
from verify import Advice

ADVICE = (
    Advice(
        (q.DealerAfterBust.PASSES, q.RowsAfterPass.STAY),
        asks="What happens when a pass ends, with a bust or without?",
        why="Rows that were cleared after every pass would hardly ever reach 13. 'Phase' appears"
        " only here, and means a pass ('Durchgang').",
        at=Rule.ALL_SERVED,
        replaces=True,
        wording="Once everyone has had a card, the pass is over and the rows stay. The deal moves"
        " on after every pass, also after a bust.",
        translation="Sind alle bedient, ist der Durchgang vorbei, und die Reihen bleiben liegen."
        " Der Startspieler wechselt nach jedem Durchgang, auch nach einer Auswertung.",
    ),
    Advice(
        (q.BustCheck.EACH_CARD, q.DrawChain.CONTINUES, q.PlainExtraCard.JOINS_ROW),
        asks="When does a draw card bring its extra card, and what does that card do?",
        why="The row is checked 'as soon as' a card comes, and a bust ends the pass 'at once'. One"
        " rule then serves for every card.",
        at=Rule.DRAW,
        wording="Check your row first: if you bust, take no extra card. Treat the extra card as if"
        " it were dealt to you, so a draw card brings another.",
        translation="Vorher wird die Summe geprüft: Ist die Grenze erreicht, entfällt die"
        " Zusatzkarte. Sonst gilt sie wie zugeteilt, kann also eine weitere bringen.",
    ),
    Advice(
        (
            q.HandOnExtraCard.MAY_REFUSE,
            q.HandOnBustCard.REFUSAL_FIRST,
            q.RefusedCard.COUNTS_AS_SERVED,
            q.RefusedExtraCard.NOTHING_MORE,
        ),
        asks="Which cards can a Hand refuse, and what follows?",
        why="The sheet says 'any' card, and a Hand that cannot stop a bust is nearly useless.",
        wording="You decide after seeing the card and before adding it up, for extra cards too. A"
        " refused card counts as received, and is not replaced.",
        translation="Er entscheidet nach dem Aufdecken und vor dem Zusammenzählen, auch bei"
        " Zusatzkarten. Eine abgelehnte Karte gilt als erhalten und wird nicht ersetzt.",
    ),
    Advice(
        (q.PileUsedUp.LAST_CARD_LEAVES, q.ShortStack.TOPPED_UP, q.PileOutTwice.EVERYONE_BANKS),
        asks="When exactly does the pile run out, and how does the game then end?",
        why="An empty pile is plain to see, and the moment decides which evaluation is the last."
        " Shuffling again and again could go on for ever.",
        at=Rule.LAST_EVALUATION,
        wording="Shuffle as soon as the last card is taken, and take any missing cards from the"
        " new pile. If that runs out too, everyone banks and the game ends.",
        translation="Gemischt wird, sobald die letzte Karte genommen ist; fehlende Karten kommen"
        " vom neuen Stapel. Geht auch der aus, legen alle ihre Pluskarten zur Seite, und das Spiel"
        " endet.",
    ),
    Advice(
        (q.TieBreakCards.BANKED, q.FullTie.SHARED),
        asks="Which cards break a tie, and what if the tie remains?",
        why="After the last evaluation only banked cards are left to count.",
        wording="Add up the values on your banked cards. If those are equal too, the win is"
        " shared.",
        translation="Gemeint sind die Zahlen auf den verdeckt gesammelten Karten. Sind auch sie"
        " gleich, wird der Sieg geteilt.",
    ),
    Advice(
        (q.ArrowOnEmptyRow.DISCARDED_ALONE, q.SecondArrow.TAKES_ROW_END),
        asks="What does an arrow take, and what if the row is empty?",
        why="Rows are empty after every evaluation, and keeping the arrow would need a rule of its"
        " own.",
        wording="That is the rightmost card, of whatever kind. If your row is empty, discard only"
        " the arrow.",
        translation="Das ist die Karte ganz rechts, gleich welcher Art. Bei leerer Reihe wird nur"
        " diese Karte abgeworfen.",
    ),
    Advice(
        q.LimitDuration.WHILE_IN_ROW,
        asks="How long does the limit of 18 last?",
        why="The card on the table then shows the limit, and nobody has to remember one. 'At risk'"
        " sounds like a warning, but means a bust.",
        replaces=True,
        wording="While a limit card lies in your row, you bust at 18 instead of 13. A second adds"
        " nothing; if you lose your last, 13 applies at once.",
        translation="Solange eine solche Karte in seiner Reihe liegt, löst er die Auswertung erst"
        " bei 18 aus. Eine zweite ändert nichts; verliert er die letzte, gilt sofort wieder 13.",
    ),
)
