"""Games that another program logged or a person typed: are they legal, and by which readings?"""

from verify.logs.regression import replay_log

__all__ = ["replay_log"]
