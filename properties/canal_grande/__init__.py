"""What must hold in Canal Grande, and what must be possible."""

# ruff: noqa: F403, I001
from properties.canal_grande.cards import *
from properties.canal_grande.stages import *
from properties.canal_grande.offers import *
from properties.canal_grande.draws import *
from properties.canal_grande.bids import *
from properties.canal_grande.getting_ahead import *
from properties.canal_grande.votes import *
from properties.canal_grande.phases import *
from properties.canal_grande.legal import *
from properties.canal_grande.goals import *
