"""Mau-Mau: a traditional shedding game with hidden hands and special cards."""

from .game import MauMau
from .policy import sensible

__all__ = ["MauMau", "sensible"]
