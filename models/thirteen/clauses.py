"""The rule sheet, sentence by sentence, and its flaws that change no play."""

from verify import Clause, Ending, Note, clause

SOURCE = "Short rules by Roland Winner, 22 August 2007 (SPIELEREI and H@LL9000, www.hall9000.de)"


class Rule(Clause):
    PLAYERS = clause("Two to five people play.", outside="published reviews of the game")

    FIRST_DEALER = clause(
        "One player takes the start-player card, and so is the dealer.", at=("Set-up", 1)
    )
    PILE = clause("The 109 cards are shuffled into a face-down pile.", at=("Set-up", 2))

    COUNT_OFF = clause("The dealer takes one card per player from the pile.", at=("Pass", 1))
    UNSEEN = clause("These cards form a face-down stack that nobody looks at.", at=("Pass", 2))
    GIVE = clause("The dealer turns up the stack's top card and picks who gets it.", at=("Pass", 3))
    DEALER_TOO = clause("The dealer may pick themself.", at=("Pass", 4))
    ONE_CARD_EACH = clause("Within a pass, each player gets exactly one card.", at=("Pass", 5))
    OPEN_ROW = clause("The cards that a player gets lie face up in a row.", at=("Pass", 6))
    RIGHT_END = clause("A row grows at its owner's right-hand end.", at=("Pass", 7))
    CHECK = clause(
        "On getting a card, a player checks if the row totals 13 or more.", at=("Pass", 8)
    )
    SAFE = clause("A total under 13 has no effect.", at=("Pass", 9))
    NEXT_CARD = clause("The dealer then goes on to the next card.", at=("Pass", 10))
    BUST = clause("A total of 13 or more is a bust, and stops the pass at once.", at=("Pass", 11))
    LEFTOVERS = clause(
        "The rest of the stack goes back on top of the pile, unseen.", at=("Pass", 12)
    )

    BUSTED_ROW = clause(
        "The player who busts puts the whole row on the face-up discards.", at=("Evaluation", 1)
    )
    OTHER_ROWS = clause(
        "Everyone else banks the row's + and ++ cards face down, and discards the rest.",
        at=("Evaluation", 2),
    )

    ALL_SERVED = clause("The phase is over once everyone has had a card.", at=("Pass", 13))
    NEXT_DEALER = clause(
        "The start-player card goes to the left neighbour, who deals a new pass.", at=("Pass", 14)
    )

    RESHUFFLE = clause(
        "When the pile is used up, the discards are shuffled into a new one.", at=("End", 1)
    )
    LAST_EVALUATION = clause("From then on, the next evaluation is the last.", at=("End", 2))
    SCORE = clause("A player's score is the number of banked plus signs.", at=("End", 3))
    WINNER = clause("The highest score wins.", at=("End", 4))
    TIE_BREAK = clause("Among tied players, the higher sum of card values wins.", at=("End", 5))

    PLAIN_LAID = clause("A plain card joins the row.", at=("Plain card", 1))
    PLAIN_EFFECT = clause("It does nothing else, unless the row reaches 13.", at=("Plain card", 2))
    PLAIN_COUNT = clause("There are 21 plain cards, with values 1 to 4.", at=("Plain card", 3))

    PLUS_LAID = clause("A card with a value and + or ++ joins the row.", at=("Plus cards", 1))
    PLUS_POINTS = clause("It may later be worth 1 or 2 points.", at=("Plus cards", 2))
    PLUS_COUNT = clause(
        "There are 21 with + and values 0 to 4, and 18 with ++ and values 1 to 5.",
        at=("Plus cards", 3),
    )

    ARROW = clause(
        "An arrow is discarded together with the card laid last in the row.", at=("Arrow", 1)
    )
    ARROW_COUNT = clause("There are 6 arrows.", at=("Arrow", 2))

    LIMIT_LAID = clause("A limit card (13→18) joins the row.", at=("Limit card", 1))
    LIMIT_EFFECT = clause("Its owner now busts at 18 instead of 13.", at=("Limit card", 2))
    LIMIT_COUNT = clause("There are 5 limit cards.", at=("Limit card", 3))

    DRAW = clause(
        "A draw card joins the row, and its owner also takes the top card of the pile "
        "and does what its symbol says.",
        at=("Draw card", 1),
    )
    DRAW_COUNT = clause("There are 21 draw cards, with values 0 to 4.", at=("Draw card", 2))

    HAND_LAID = clause("A Hand joins the row.", at=("Hand", 1))
    HAND_EFFECT = clause(
        "Its owner may refuse any one card that they get later, and then discards both.",
        at=("Hand", 2),
    )
    HAND_COUNT = clause("There are 8 Hands.", at=("Hand", 3))

    GIFT = clause("A gift with + skips the row and is banked face down.", at=("Gift +", 1))
    GIFT_COUNT = clause("There are 6 gifts with +.", at=("Gift +", 2))
    DOUBLE_GIFT = clause("A gift with ++ is banked in the same way.", at=("Gift ++", 1))
    DOUBLE_GIFT_COUNT = clause("There are 3 gifts with ++.", at=("Gift ++", 2))


class End(Ending):
    LAST_BUST = "The first evaluation after the reshuffle is done."
    PILE_OUT_TWICE = "The pile has run out a second time."


NOTES = (
    Note(
        Rule.CHECK,
        "Limit cards, Hands and gifts have no value, yet values are added up.",
        "Say that they count 0.",
        wording="A card without a value counts 0, and so does the limit card.",
        translation="Karten ohne Wert zählen 0, ebenso die Karte 13→18.",
    ),
    Note(
        Rule.ONE_CARD_EACH,
        "'Exactly one card' is at odds with the draw card, which brings a second.",
        "Say that it means the dealer's cards.",
        wording="Extra cards from the pile do not count for this.",
        translation="Zusatzkarten vom Stapel zählen dabei nicht mit.",
    ),
    Note(
        Rule.PLAIN_EFFECT,
        "The check and the plain card name 13 as the limit, although a limit card raises it to 18.",
        "Speak of the player's limit.",
        replaces=True,
        wording="It does nothing else, unless the row reaches its limit.",
        translation="Sie hat keine Wirkung, solange die Reihe unter ihrer Grenze bleibt.",
    ),
    Note(
        Rule.PLAIN_COUNT,
        "No family of cards has a count for each value, so a box cannot be checked for gaps.",
        "List how many there are of each value.",
    ),
    Note(
        Rule.FIRST_DEALER,
        "The sheet gives no number of players, and no way to pick the first dealer.",
        "Add both.",
        wording="Pick that player at random; 2 to 5 play.",
        translation="Das Los entscheidet; es spielen 2 bis 5 Personen.",
    ),
    Note(
        Rule.SCORE,
        "The sheet does not say whether players may look at their own banked cards.",
        "Say that they may.",
        wording="You may look at your own at any time.",
        translation="Die eigenen darf man jederzeit ansehen.",
    ),
)
