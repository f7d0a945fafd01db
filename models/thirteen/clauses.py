"""The rule sheet, sentence by sentence."""

from verify import Clause, Ending, clause


class Rule(Clause):
    PILE = clause("The 109 cards are shuffled into a face-down pile.", at=("Set-up", 2))
    COUNT_OFF = clause("The dealer counts off one card per player, unseen.", at=("Pass", 1))
    GIVE = clause("The dealer turns up a card and picks who gets it.", at=("Pass", 3))
    ONE_CARD_EACH = clause("In one pass each player can get exactly one card.", at=("Pass", 5))
    BUST = clause("A row that adds up to 13 or more ends the pass at once.", at=("Pass", 8))
    EVALUATION = clause("The busted row is discarded; the others bank.", at=("Evaluation", 1))
    NEXT_DEALER = clause("The deal passes to the left.", at=("Evaluation", 4))
    RESHUFFLE = clause("When the pile is used up, the discards become a new one.", at=("End", 1))
    LAST_EVALUATION = clause("Play then goes on until the next evaluation.", at=("End", 2))
    WINNER = clause("Most points wins, then the higher sum of values.", at=("End", 4))
    ARROW = clause("An arrow is discarded with the row's last card.", at=("Cards", 7))
    DRAW = clause("A draw card brings the top card of the pile.", at=("Cards", 12))
    HAND = clause("A Hand lets its holder refuse one later card.", at=("Cards", 15))


class End(Ending):
    LAST_BUST = "The first bust after the reshuffle ends the game."
    PILE_OUT_TWICE = "The pile has run out a second time."
