"""A fingerprint of each sentence of the German sheet, whose text is not ours to copy."""

from models.thirteen.clauses import Rule

RULE_TEXT = (
    "6:89212b7f36",  # The title.
    ("6:fdce2b0af3", Rule.FIRST_DEALER),
    ("9:088ea0f12f", Rule.PILE),
    "2:0397ccccd9",  # A heading.
    "2:ee1a07d0df",  # A heading.
    ("14:7fc63e9062", Rule.COUNT_OFF),
    ("10:f3a47bfa0c", Rule.UNSEEN),
    ("16:890a1eaf94", Rule.GIVE),
    ("7:a6b80b2a46", Rule.DEALER_TOO),
    ("12:17cb45973d", Rule.ONE_CARD_EACH),
    ("12:28303b21aa", Rule.OPEN_ROW),
    ("10:5f97fb8012", Rule.RIGHT_END),
    ("19:59e0fb0f24", Rule.CHECK),
    ("8:c4192f5272", Rule.SAFE),
    ("6:6f057f8f0a", Rule.NEXT_CARD),
    ("9:2f560c5cb0", Rule.BUST),
    ("14:8b804ac904", Rule.LEFTOVERS),
    ("21:efac36271e", Rule.BUSTED_ROW),
    ("26:9ac91bb97c", Rule.OTHER_ROWS),
    ("11:4af7ab73fb", Rule.ALL_SERVED),
    ("12:f0301e7caa", Rule.NEXT_DEALER),
    ("14:c7c3c94f75", Rule.RESHUFFLE),
    ("15:8dd23e140a", Rule.LAST_EVALUATION),
    ("7:6062a37ff0", Rule.SCORE),
    ("9:b184364cc4", Rule.WINNER),
    ("9:479aaae1ea", Rule.TIE_BREAK),
    "2:1afb1e96a2",  # A heading.
    "1:d4735e3a26",  # A heading.
    ("7:efad1f2ee0", Rule.PLAIN_LAID),
    ("10:511f9133af", Rule.PLAIN_EFFECT),
    ("10:e496efeeb5", Rule.PLAIN_COUNT),
    "2:d522a6bbaf",  # A heading.
    ("7:efad1f2ee0", Rule.PLUS_LAID),
    ("9:0409786eec", Rule.PLUS_POINTS),
    ("22:fd4b7db575", Rule.PLUS_COUNT),
    ("15:075c420d0a", Rule.ARROW),
    ("6:4de84c02d0", Rule.ARROW_COUNT),
    "3:4aa7b546dc",  # A heading.
    ("7:efad1f2ee0", Rule.LIMIT_LAID),
    ("15:f7244ecf0c", Rule.LIMIT_EFFECT),
    ("6:9e73bf41bc", Rule.LIMIT_COUNT),
    "1:d4735e3a26",  # A heading.
    ("19:1e06521254", Rule.DRAW),
    ("9:6c58ae728e", Rule.DRAW_COUNT),
    "1:fa18c06733",  # A heading.
    ("7:efad1f2ee0", Rule.HAND_LAID),
    ("23:891794743e", Rule.HAND_EFFECT),
    ("6:9afef8bbd8", Rule.HAND_COUNT),
    "1:a318c24216",  # A heading.
    ("17:e69646e312", Rule.GIFT),
    ("6:4de84c02d0", Rule.GIFT_COUNT),
    "2:75f9d4f11a",  # A heading.
    ("17:e69646e312", Rule.DOUBLE_GIFT),
    ("6:0f54d4c68c", Rule.DOUBLE_GIFT_COUNT),
    "30:06618f62c9",  # The credit.
)
