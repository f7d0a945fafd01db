"""A fingerprint of each sentence of the German sheet, whose text is not ours to copy."""

from models.druids.clauses import Rule

RULE_TEXT = (
    "2:826026348e",  # The title.
    ("12:455c035aae", Rule.ROW),
    ("8:e4f5423969", Rule.TRACK),
    ("23:eb049cdc4f", Rule.GEMS),
    ("28:0cef3cc860", Rule.SERVANTS),
    ("10:c78586ceb2", Rule.TURN),
    ("7:044cf8f677", Rule.MAY_SCORE),
    ("12:4720d6c279", Rule.THREE_CARDS),
    ("9:dbcba72cd3", Rule.ONE_SERVANT),
    ("6:aa5eb8119d", Rule.TURN_UP),
    ("23:a993375719", Rule.POOL),
    ("20:74e500f7f3", Rule.LOWEST_FIRST),
    ("10:1b41e4ea0d", Rule.RISING_ORDER),
    ("12:b516af9cf0", Rule.LAST_TAKES_REST),
    ("9:8172394f36", Rule.EARLIER_FIRST),
    ("12:06a7cae4d2", Rule.POOL_RUNS_OUT),
    ("10:1642972fd4", Rule.MOVE_AT_ONCE),
    ("11:119aabbfee", Rule.SERVANTS_RETURN),
    ("9:8386b07592", Rule.GEMS_DISCARDED),
    ("12:344b752c14", Rule.NEW_PLACE),
    ("9:089aaa5542", Rule.TWO_CARDS),
    ("28:8382a91234", Rule.FACE_DOWN),
    ("14:d324ec904f", Rule.NOT_TWO_SERVANTS),
    ("6:8aa170ac19", Rule.COLUMN),
    ("3:27ddddcd03", Rule.NEXT_PLAYER),
    ("19:c3c2f31ef0", Rule.REFILL),
    "2:58cd076a1c",  # A heading.
    ("6:0f7c2b287a", Rule.LAST_SCORING),
    ("18:f4066819b1", Rule.LAPPED),
    "25:1be837f7a3",  # The credit.
)
