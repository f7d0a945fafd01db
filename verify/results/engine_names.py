"""The names of the engines, in `--engine` and in results."""

ENGINES = Z3, EXHAUSTIVE, RANDOM, GUIDED, HYPOTHESIS, NATIVE, REFERENCE = (
    "z3",
    "exhaustive",
    "random",
    "guided",
    "hypothesis",
    "native",
    "reference",
)
GRAPH, PLAYOUTS = "graph", "playouts"
ALIASES = {GRAPH: (EXHAUSTIVE,), PLAYOUTS: (RANDOM, GUIDED)}
"""A verdict names its engine by these, and `--engine` takes them too."""
