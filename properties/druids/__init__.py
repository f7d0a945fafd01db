"""What must hold in Druids, and what must be possible."""

from properties.druids.choices import *  # noqa: F403
from properties.druids.components import *  # noqa: F403
from properties.druids.endings import *  # noqa: F403
from properties.druids.hands import *  # noqa: F403
from properties.druids.opening import *  # noqa: F403
from properties.druids.scoring import *  # noqa: F403
from properties.druids.situations import *  # noqa: F403
from properties.druids.track import *  # noqa: F403
