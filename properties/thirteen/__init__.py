"""What must hold in Jetzt schlägt's 13, and what must be possible."""

from properties.thirteen.cards import *  # noqa: F403
from properties.thirteen.ending import *  # noqa: F403
from properties.thirteen.invariants import *  # noqa: F403
from properties.thirteen.passes import *  # noqa: F403
from properties.thirteen.possibilities import *  # noqa: F403
