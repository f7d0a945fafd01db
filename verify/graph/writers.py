"""Writing a graph as SVG, DOT, GraphML or Mermaid. Labels stay text in each of them."""

import re
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import networkx as nx

from verify.language.names import printable

Network: TypeAlias = "nx.MultiDiGraph[int]"

_FILLS = {"start": "#dbeafe", "ending": "#dcfce7", "hole": "#fef3c7", "fault": "#fee2e2"}
_LINES = {"chance": "dashed", "automatic": "dotted"}
_ARROWS = {"decision": "==>", "chance": "-->", "automatic": "-.->"}


def to_dot(network: Network) -> str:
    """Decisions are solid lines, chance moves dashed and automatic steps dotted."""

    def quoted(label: str) -> str:
        # Graphviz reads backslash escapes and HTML entities even in a quoted label.
        escapes = {"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"}
        return f'"{printable(label).translate(str.maketrans(escapes))}"'

    lines = [
        "digraph game {",
        '  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11]',
        '  edge [fontname=Helvetica, fontsize=10, color="#475569", arrowsize=0.7]',
    ]
    for node, data in network.nodes(data=True):
        fill = _FILLS.get(data["kind"], "#f8fafc")
        lines.append(f'  {_name(node)} [label={quoted(data["label"])}, fillcolor="{fill}"]')
    for source, target, kind, label in _bundles(network):
        looks = f"label={quoted(textwrap.indent(label, ' '))}, style={_LINES.get(kind, 'solid')}"
        lines.append(f"  {_name(source)} -> {_name(target)} [{looks}]")
    return "\n".join([*lines, "}\n"])


def to_svg(network: Network) -> str:
    """The `<svg>` element alone, which is both a file and fit for a page."""
    import pygraphviz

    drawn: str = pygraphviz.AGraph(string=to_dot(network)).draw(format="svg", prog="dot").decode()
    # Graphviz names itself in comments, and puts our node numbers into tooltips.
    return re.sub(r"<!--.*?-->\n|<title>.*?</title>\n", "", drawn[drawn.index("<svg") :])


def to_mermaid(network: Network) -> str:
    """Decisions are thick lines, chance moves thin and automatic steps dotted."""

    def quoted(label: str) -> str:
        coded = re.sub(r"[^A-Za-z0-9 ,\n-]", lambda sign: f"#{ord(sign[0])};", printable(label))
        return '"' + coded.replace("\n", "<br>") + '"'

    lines = ["flowchart TD"]
    for node, data in network.nodes(data=True):
        label = quoted(data["label"])
        lines.append(
            f"  {_name(node)}" + (f"([{label}])" if data["kind"] in _FILLS else f"[{label}]")
        )
    for source, target, kind, label in _bundles(network):
        arrow = _ARROWS[kind] + (f"|{quoted(label)}|" if label else "")
        lines.append(f"  {_name(source)} {arrow} {_name(target)}")
    return "\n".join(lines) + "\n"


def to_graphml(network: Network) -> str:
    # An edge's key becomes its id, which GraphML wants unique in the whole graph.
    clean: Network = nx.MultiDiGraph(name=printable(network.name))
    for node, data in network.nodes(data=True):
        clean.add_node(node, **_flat(data))
    for key, (source, target, data) in enumerate(network.edges(data=True)):
        clean.add_edge(source, target, f"e{key}", **_flat(data))
    return "\n".join(nx.generate_graphml(clean)) + "\n"


class Format(NamedTuple):
    write: Callable[[Network], str]
    most: tuple[int, int] | None = None
    """Nodes and edges, for a format that is meant to be looked at."""


FORMATS = {
    ".svg": Format(to_svg, (300, 1000)),
    ".dot": Format(to_dot),
    ".gv": Format(to_dot),
    ".graphml": Format(to_graphml),
    ".mmd": Format(to_mermaid, (200, 500)),
    ".mermaid": Format(to_mermaid, (200, 500)),
}


def _bundles(network: Network) -> Iterator[tuple[int, int, str, str]]:
    """One line for the moves of a kind between two nodes. Loops at one node would overlap."""
    bundles: dict[tuple[int, int, str], list[dict[str, str]]] = {}
    for source, target, data in network.edges(data=True):
        bundles.setdefault((source, target, data["kind"] * (source != target)), []).append(data)
    for (source, target, _), moves in bundles.items():
        kinds = {move["kind"] for move in moves}
        kind = next(one for one in _ARROWS if one in kinds)
        yield source, target, kind, "\n".join(move["label"] for move in moves)


def _flat(data: dict[str, Any]) -> dict[str, Any]:
    """GraphML has no null and no lists."""
    joined = {key: " ".join(map(str, one)) for key, one in data.items() if isinstance(one, tuple)}
    flat = {**data, **joined, "label": printable(data["label"])}
    return {key: one for key, one in flat.items() if one is not None}


def _name(node: int) -> str:
    return f"n{node}" if node >= 0 else "fault"
