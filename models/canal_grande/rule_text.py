"""A fingerprint of each sentence of the German sheet, whose text is not ours to copy."""

from models.canal_grande.clauses import Rule

RULE_TEXT = (
    "3:4d17cafa49",  # The title.
    ("7:20adb4cc94", Rule.TWO_PILES),
    ("27:ca34fe7e4a", Rule.STARTING_HANDS),
    ("8:01f02c161c", Rule.REST_TO_PILE),
    ("3:89b9c2aaea", Rule.SHUFFLE_NUMBERS),
    ("6:a2c665fc1c", Rule.FACE_DOWN),
    ("3:802c9f9a93", Rule.START_PLAYER),
    "2:0397ccccd9",  # A heading.
    ("8:4eb54c235d", Rule.PHASES),
    ("12:2faaf6e8f6", Rule.ROLES),
    ("13:a106997eca", Rule.FIRST_ROLES),
    "3:0b3d5c06b8",  # A heading.
    ("20:a15cc357cf", Rule.TURN_UP),
    ("19:a8e6d0443e", Rule.SPLIT),
    ("11:2d97e8d44e", Rule.CHOOSE),
    ("7:8842edbf9b", Rule.OTHER_OFFER_WAITS),
    ("6:2b98aceef2", Rule.NUMBERS),
    ("15:45b1f765ae", Rule.TRAITOR),
    ("6:f1c708c19d", Rule.DISTRICTS),
    ("6:b2ee091a7f", Rule.GONDOLAS),
    ("10:caa3f114f8", Rule.SPY),
    ("9:cd8ed7d7be", Rule.DRAWN_SPY),
    ("5:53f14c8eed", Rule.DOGE),
    ("6:55928dfbdb", Rule.VOTE),
    ("13:d3528f0409", Rule.NAME_DISTRICT),
    ("10:5a3cafc6e3", Rule.OPENING_BID),
    ("27:087d008aae", Rule.HAND_OVER),
    ("12:2f6a0fdfa7", Rule.PASS_OR_RAISE),
    ("37:90bb89ecdb", Rule.REINFORCE),
    ("21:a00df7c2f1", Rule.VOTE_WINNER),
    ("12:785daa549d", Rule.VOTE_LOSER),
    ("13:ea3fbaf78c", Rule.OTHER_DISTRICT),
    ("9:cb619b03ec", Rule.DIVIDER_FOLLOWS),
    ("10:460e7d0977", Rule.NEXT_ROUND),
    "3:1e9efff462",  # A heading.
    ("22:7b4d7c435e", Rule.PHASE_END),
    ("22:d8664fbac7", Rule.BONUS),
    ("14:df57de62ca", Rule.HIGHER_DIVIDES),
    ("7:adf91a62f3", Rule.TIE),
    ("12:d181ae4a85", Rule.SHUFFLE),
    ("15:b1ddf824ad", Rule.HANDS_STAY),
    ("6:a56a02d25a", Rule.TROPHIES_STAY),
    "2:58cd076a1c",  # A heading.
    ("27:532f97b86c", Rule.GAME_END),
    "6:4f69970ecc",  # The credit.
    "14:0c3a378669",  # The credit.
    "10:744b2f331b",  # The credit.
)
