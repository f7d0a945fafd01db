"""The strongly connected parts of a graph, after Tarjan. SciPy's come in no stated order."""

from verify.engines.native.codegen.buffers import Bytes, Halves, Struct
from verify.engines.native.codegen.kernel import kernel

_PLACED = 2**31 - 1


class Components(Struct):
    first: Halves
    """By node, and one more: its first edge."""
    target: Halves
    order: Halves
    """Each part after all that it leads to. Within one, most edges lead to an earlier node."""
    starts: Halves
    """By part, and one more: its first place in `order`."""
    loops: Bytes
    """By part."""
    count: int = 0


class DepthFirst(Struct):
    """Zeros for each node, but `cursor` begins as a copy of `first`."""

    cursor: Halves
    rank: Halves
    low: Halves
    path: Halves
    waiting: Halves
    ranked: int = 0


@kernel
def find_components(graph: Components, walk: DepthFirst, roots: int) -> None:
    """Of all that can be reached from the first nodes."""
    for root in range(roots):
        if not walk.rank[root]:
            _walk_from(graph, walk, root)


@kernel
def _walk_from(graph: Components, walk: DepthFirst, root: int) -> None:
    depth, waiting = _enter(walk, 0, root), 0
    while depth:
        node = walk.path[depth - 1]
        if walk.cursor[node] == graph.first[node + 1]:
            walk.waiting[waiting] = node
            depth, waiting = depth - 1, waiting + 1
            if walk.low[node] == walk.rank[node]:
                waiting = _close_part(graph, walk, node, waiting)
        elif walk.rank[target := graph.target[walk.cursor[node]]]:
            walk.low[node] = min(walk.low[node], walk.low[target])
            walk.cursor[node] += 1
        else:
            depth = _enter(walk, depth, target)


@kernel
def _enter(walk: DepthFirst, depth: int, node: int) -> int:
    walk.ranked += 1
    walk.path[depth], walk.rank[node], walk.low[node] = node, walk.ranked, walk.ranked
    return depth + 1


@kernel
def _close_part(graph: Components, walk: DepthFirst, head: int, waiting: int) -> int:
    """Gives how many nodes still wait."""
    left, place = waiting - 1, graph.starts[graph.count]
    while left and walk.rank[walk.waiting[left - 1]] > walk.rank[head]:
        left -= 1
    for at in range(left, waiting):
        graph.order[place + at - left], walk.low[walk.waiting[at]] = walk.waiting[at], _PLACED
    loops = waiting - left > 1
    for edge in range(graph.first[head], graph.first[head + 1]):
        loops |= graph.target[edge] == head
    graph.loops[graph.count] = loops
    graph.count += 1
    graph.starts[graph.count] = place + waiting - left
    return left
