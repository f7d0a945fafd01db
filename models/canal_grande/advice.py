"""What to write into the sheet, and why. These are model-labelled judgements."""

from models.canal_grande import questions as q
from models.canal_grande.clauses import Rule
from verify import Advice

ADVICE = (
    Advice(
        q.Raising.UNTIL_PASS,
        asks="How does the bidding go on after a raise, and who wins the vote?",
        why="With one reply only, the defender has the last word, and holding a Doge is a"
        " handicap. The sheet never says who wins.",
        wording="Raise in turn, each time above the other's total, until one of you passes. The"
        " other wins the vote.",
        translation="Es wird abwechselnd erhöht, jeweils über die Gesamtzahl des Gegners, bis"
        " einer passt. Der andere gewinnt die Abstimmung.",
    ),
    Advice(
        (
            q.DrawnTraitor.ACTS_AT_ONCE,
            q.DrawnDoge.CALLS_VOTE,
            q.BonusTraitor.ACTS_AT_ONCE,
            q.SpyDraws.ACTION_CARDS,
        ),
        asks="What happens to a traitor or Doge that is drawn from the pile?",
        why="The sheet lists the cards that are replaced, so the others keep their effect. No rule"
        " lets them into a hand.",
        at=Rule.DRAWN_SPY,
        wording="Spies draw action cards. A Doge among them joins your offer. A drawn traitor acts"
        " at once, also at the end of a phase.",
        translation="Spione ziehen Aktionskarten. Ein Doge darunter gehört zum eigenen Angebot."
        " Ein nachgezogener Verräter wirkt sofort, auch am Ende eines Durchgangs.",
    ),
    Advice(
        (
            q.GondolaCount.ONE,
            q.GondolaWorth.NONE,
            q.GondolaInOpening.ALLOWED,
            q.CardBeforeGondola.ONCE_A_VOTE,
            q.LatePassengers.SAME_BID,
            q.EmptyGondola.NEEDS_A_CARD,
        ),
        asks="How many gondolas may be laid, when, and what do they count?",
        why="The sheet has 'a gondola' here and 'the gondola' of the loser, both singular, and"
        " says only of its cards that they count.",
        wording="You may lay only one gondola in a vote, at any time after your first card. It"
        " brings at least one card, takes none later, and does not count itself.",
        translation="Jeder darf pro Abstimmung nur eine Gondel einsetzen, jederzeit nach seiner"
        " ersten Karte. Sie bringt mindestens 1 Karte mit, wird nicht nachbeladen und zählt selbst"
        " nicht.",
    ),
    Advice(
        (
            q.LosersOtherCards.BACK_TO_HAND,
            q.LosersPassengers.LIKE_OTHER_CARDS,
            q.LostCards.DISCARDED,
        ),
        asks="What becomes of the cards that the loser of a vote has laid?",
        why="Naming just two losses makes sense only if the rest is kept.",
        wording="Both are discarded. All other cards, those on the gondola too, return to the"
        " hand.",
        translation="Beides kommt auf die Ablage. Alle übrigen Karten, auch die aus der Gondel,"
        " nimmt er zurück auf die Hand.",
    ),
    Advice(
        q.OfferOrder.FIXED,
        why="The list ends with the Doge, so a player has all new cards before a vote, and nothing"
        " has to be decided.",
        at=Rule.OTHER_OFFER_WAITS,
        wording="Carry out the cards in the order of this list.",
        translation="Die Karten werden in der Reihenfolge dieser Liste ausgeführt.",
    ),
    Advice(
        (
            q.OnlyBannedDistricts.HANDS_OVER,
            q.NoChallenger.NO_VOTE,
            q.HandedOverDistrict.CHALLENGER,
            q.DistrictBan.BOTH_PLAYERS,
            q.BanLength.WHOLE_ROUND,
        ),
        asks="Which districts are open, and what if the Doge's owner, or nobody, holds one?",
        why="'This round' covers both offers, and a card that may not be laid is as good as none.",
        at=Rule.HAND_OVER,
        wording="Only districts count that nobody has picked in this round. The challenger picks."
        " If neither can challenge, discard the Doge.",
        translation="Es zählen nur Bezirke, die in dieser Runde noch niemand gewählt hat. Der"
        " Herausforderer wählt. Kann keiner herausfordern, wird der Doge abgelegt.",
    ),
    Advice(
        (q.ActionPileEmpty.RESHUFFLE, q.NumberPileEmpty.PHASE_ENDS),
        asks="What happens when a pile runs out within a phase?",
        why="Players expect the reshuffle. Number cards have no discards to shuffle, so the phase"
        " has to end.",
        at=Rule.PHASE_END,
        wording="It also ends if fewer than 3 number cards are left. If the action pile runs out"
        " before that, shuffle the discards into a new one.",
        translation="Er endet auch, wenn keine 3 Zahlenkarten mehr übrig sind. Geht vorher der"
        " Aktionsstapel aus, wird die Ablage zum neuen Stapel gemischt.",
    ),
    Advice(
        (q.BonusDuty.MAY_DECLINE, q.BonusOnTie.NOBODY, q.BonusTiming.BEFORE_SHUFFLE),
        asks="Must the lower sum draw its 3 cards, and who draws on a tie?",
        why="The sheet says 'may', and 'must' later in the same sentence. On a tie no sum is"
        " lower.",
        wording="Draw all 3 or none, before the shuffle. On a tie nobody draws.",
        translation="Er nimmt alle 3 oder keine, und zwar vor dem Mischen. Bei gleicher Summe"
        " zieht niemand.",
    ),
    Advice(
        q.Stalemate.DRAW,
        why="Without district cards no vote can be held, and bad luck can keep it so for ever.",
        wording="If neither player holds a district card when a phase ends, the game is a draw.",
        translation="Hat nach einem Durchgang keiner mehr eine Bezirkskarte auf der Hand, endet"
        " das Spiel unentschieden.",
    ),
)
