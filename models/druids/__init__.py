"""Druids: players lay gems and servants face down at mystic places, and share out the gems."""

from models.druids.policy import sensible
from models.druids.rules import Druids

__all__ = ["Druids", "sensible"]
