"""The properties that every game gets, by id."""

from verify.language.faults import FaultKind

CONSERVED = "components-are-conserved"
"""Only a game with a box gets it, as a property like its own."""
HIDDEN = "hidden-stays-hidden"
FAIR_POLICIES = "policies-see-only-their-view"
ANY_ORDER = "any-order-gives-the-same"
SECRECY = HIDDEN, FAIR_POLICIES, ANY_ORDER
ENDING_IN_REACH = "an-ending-stays-in-reach"
NO_LOOP = "no-endless-play"
MOVES, CLAUSES, ENDINGS, OPTIONS = COVERAGE = (
    "every-move-is-played",
    "every-clause-is-used",
    "every-ending-is-reached",
    "every-option-is-played",
)
FAULTS = {
    FaultKind.RANGE.value: "Every number stays within its declared range.",
    FaultKind.EMPTY_ZONE.value: "Nothing is drawn from an empty zone.",
    FaultKind.NO_MOVE.value: "Some move is legal until the game ends.",
    FaultKind.TWO_MOVERS.value: "One player, or chance, moves at a time.",
    FaultKind.NO_WINNER.value: "Each ending has a winner.",
    FaultKind.TWO_ENDINGS.value: "The game never reaches two endings at once.",
    FaultKind.ENDLESS_STEPS.value: "Steps that happen by themselves come to a stop.",
}
BUILT_IN = {
    **FAULTS,
    ENDING_IN_REACH: "An ending can be reached from every state.",
    NO_LOOP: "Play never comes back to a state that it has been in.",
    HIDDEN: "A player learns nothing hidden, except where the rules reveal it.",
    FAIR_POLICIES: "A policy decides by what its player sees.",
    ANY_ORDER: "Choices that are made at once give the same result in any order.",
    MOVES: "Every move is made in some game.",
    CLAUSES: "Every clause is carried out in some game.",
    ENDINGS: "Every ending is reached in some game.",
    OPTIONS: "Every option of every question is played in some game.",
}
