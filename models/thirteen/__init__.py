"""Jetzt schlägt's 13: a push-your-luck card game in which the dealer hands out the risk."""

from models.thirteen.policy import sensible
from models.thirteen.rules import Thirteen

__all__ = ["Thirteen", "sensible"]
