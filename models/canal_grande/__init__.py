"""Canal Grande: one player divides the cards, the other chooses, and both bid for districts."""

from models.canal_grande.policy import SENSIBLE
from models.canal_grande.rules import CanalGrande

__all__ = ["SENSIBLE", "CanalGrande"]
