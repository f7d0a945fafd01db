"""What to write into the sheet, and why. These are model-labelled judgements."""

from models.druids import questions as q
from models.druids.clauses import Rule
from verify import Advice

ADVICE = (
    Advice(
        (q.WhoWins.MOST_POINTS, q.TiedScore.SHARED),
        asks="Who has won?",
        why="The sheet stops without naming a winner. Published reviews say most points, and"
        " nothing else could break a tie.",
        at=Rule.MOST_POINTS,
        wording="Whoever then has the most points wins. A tie is shared.",
        translation="Wer dann die meisten Punkte hat, gewinnt. Bei gleicher Punktzahl wird der"
        " Sieg geteilt.",
    ),
    Advice(
        q.PlaceSupplyEmpty.ROW_SHRINKS,
        why="It needs no further rule, and the row lasts: the eleventh scoring still has two"
        " places to choose from.",
        wording="Once no new place is left, the row shrinks.",
        translation="Ist kein neuer Ort mehr übrig, wird die Reihe kürzer.",
    ),
    Advice(
        (
            q.LastPointCard.REARMOST,
            q.TrackCardMoves.WHEN_NEEDED,
            q.TrackStart.FIRST_SPACE,
            q.LappedMidPayout.PAYMENT_COMPLETED,
        ),
        asks="How does the score track work, and when does it end the game?",
        why="Only the rearmost card can be moved forward, and no rule explains that it ever is."
        " 'At once' speaks against finishing the payout.",
        at=Rule.MOVE_AT_ONCE,
        wording="Pawns start on the first space. When one would step off the track, move the"
        " rearmost card to the front. If a pawn is still on it, finish this servant's points and"
        " end the game.",
        translation="Die Figuren starten auf dem ersten Feld. Reicht die Leiste nicht, wandert die"
        " hinterste Karte nach vorn. Steht darauf noch eine Figur, zählt dieser Diener noch voll,"
        " und das Spiel endet.",
    ),
    Advice(
        (q.TiedServants.EARLIER_PAID_FIRST, q.LoneServant.TAKES_ALL, q.ShortPool.PAID_IN_PART),
        asks="Who takes the rest when servants are equal, or one is alone?",
        why="One order of payment then covers every case, and no points are lost.",
        wording="Pay equal servants in the order laid. Whoever is paid last takes the rest, even a"
        " lone servant.",
        translation="Gleich hohe Diener werden in Legereihenfolge bezahlt. Wer zuletzt an der"
        " Reihe ist, bekommt den Rest, auch als einziger Diener.",
    ),
    Advice(
        (
            q.ServantsReturn.RESERVE,
            q.GemPileEmpty.RESHUFFLE,
            q.NothingToTake.HAND_STAYS_SHORT,
            q.RefillServants.CHOSEN,
        ),
        asks="Where do scored servants go, and what is a hand refilled from?",
        why="Servants that went to the hand would push it past seven, and there would soon be none"
        " to refill with.",
        at=Rule.REFILL,
        wording="Pick servants from your reserve, to which scored ones return. Draw gems from the"
        " pile, shuffling the discards when it is empty. If nothing is left, play on with fewer.",
        translation="Diener wählt er aus seinem Vorrat, in den auch gewertete zurückkehren. Gemmen"
        " zieht er vom Stapel; ist der leer, wird die Ablage gemischt. Gibt es nichts mehr, spielt"
        " er mit weniger Karten.",
    ),
    Advice(
        q.StartPlayer.NEXT_TURN,
        asks="Whose turn is next, and what does a change of start player mean?",
        why="The heading stands over the rule for refilling, within a single turn. The sheet has"
        " no rounds, no first player and no direction.",
        replaces=True,
        wording="Refill your hand. Turns go round to the left, from a player picked at random.",
        translation="Hand auffüllen. Gespielt wird reihum nach links; wer beginnt, wird ausgelost.",
    ),
    Advice(
        (q.WhoMayScore.ANYONE, q.ScoringsPerTurn.ONE, q.MatchingGems.SCORED_PLACE),
        asks="Which places may a player score, and which gems count there?",
        why="The sheet asks for 'a servant', not one's own, and speaks of one chosen place.",
        at=Rule.ONE_SERVANT,
        wording="It may be anyone's. Score at most one place in a turn; only gems of its own"
        " colour count.",
        translation="Wem er gehört, ist egal. Pro Zug wird höchstens ein Ort gewertet; es zählen"
        " nur Gemmen in dessen Farbe.",
    ),
    Advice(
        q.NoLegalPair.GAME_ENDS,
        why="If play went on, a table at which nobody scores could pass for ever.",
        at=Rule.NOT_TWO_SERVANTS,
        wording="If you cannot lay two cards, the game ends.",
        translation="Kann jemand keine 2 Karten legen, endet das Spiel.",
    ),
)
