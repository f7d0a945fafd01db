"""The values of a game's nodes, as whole numbers from 0 to `ONE`.

An upper bound starts at `ONE`, is rounded up, and only falls, so it holds at every moment. A lower
bound is an upper bound of the mirrored game. Looking one move ahead is not enough where play can
go round for ever, since the nodes of a loop vouch for each other. So now and then each bound is cut
to the node's *reach*: the best that can be held on the whole way to an ending, or by endless play.
"""

from verify.engines.native.codegen.buffers import Bytes, Halves, PointerArray, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.components import Components

ONE = 1 << 61
TIE = 1 << 13
"""Values that are this near differ by rounding alone."""
LOWERS, LUCK, RAISES = -1, 0, 1
"""What the mover at a node does to the value."""
PAUSED, DONE, LOOSE, CUT_SHORT = range(4)
_FEWEST_SWEEPS, _FIRST_PAUSE = 64, 8
_HALF = 31
_LOW_BITS = (1 << _HALF) - 1


class Descent(Struct):
    """One upper bound. All but `weight` are by node."""

    weight: Halves
    """An edge of weight 0 is never taken."""
    aim: Bytes
    endless: Words
    bound: Words
    reach: Words
    """Outside the part at hand, the same as `bound`."""


class Squeeze(Struct):
    graph: Components
    descents: PointerArray[Descent]
    """Of the game, and of its mirror."""
    most_visits: int
    """To the nodes of one part."""
    visits: int = 0
    part: int = 0
    side: int = 0
    sweeps: int = 0
    pause: int = 0
    due: int = 0
    """The sweep after which the reach is next worked out."""
    is_widening: bool = False
    is_still: bool = False
    is_cut_short: bool = False


class Rivalry(Struct):
    graph: Components
    side: Halves
    """By node, whose choice it is. Negative for chance."""
    values: PointerArray[Words]
    """By side and node."""
    weight: Halves
    most_visits: int
    visits: int = 0
    part: int = 0
    sweeps: int = 0


@kernel
def squeeze(job: Squeeze, until: int) -> int:
    """Goes on to this many visits. LOOSE and CUT_SHORT speak of the part before `job.part`."""
    graph = job.graph
    while job.part < graph.count:
        if job.visits >= until:
            return PAUSED
        first, stop = graph.starts[job.part], graph.starts[job.part + 1]
        job.visits += stop - first
        if not graph.loops[job.part]:
            for descent in job.descents:
                _look_ahead(job, descent, first, stop)
            job.part += 1
        elif _sweep(job, job.descents[job.side], first, stop):
            job.sweeps, job.due, job.is_widening, job.side = 0, 0, False, 1 - job.side
            if not job.side:
                job.part += 1
                if job.is_cut_short:
                    job.is_cut_short = False
                    return CUT_SHORT
                if _is_loose(job, first, stop):
                    return LOOSE
    return DONE


@kernel
def play_selfishly(job: Rivalry, until: int) -> bool:
    """Each side keeps the moves that are best for itself. Whether there is more to do."""
    graph = job.graph
    while job.part < graph.count and job.visits < until:
        first, stop, change = graph.starts[job.part], graph.starts[job.part + 1], 0
        for at in range(first, stop):
            node = graph.order[at]
            if job.side[node] >= 0:
                _keep_best(graph, job.weight, job.values[job.side[node]], node)
            for values in job.values:
                value = _mean(graph, job.weight, values, node)
                change = max(change, max(value - values[node], values[node] - value))
                values[node] = value
        job.visits, job.sweeps = job.visits + stop - first, job.sweeps + 1
        is_spent = job.sweeps > _FEWEST_SWEEPS and job.sweeps * (stop - first) > job.most_visits
        if not graph.loops[job.part] or change <= 1 or is_spent:
            job.part, job.sweeps = job.part + 1, 0
    return job.part < graph.count


@kernel
def _sweep(job: Squeeze, descent: Descent, first: int, stop: int) -> bool:
    """One pass over a part that loops. Whether this bound is done with it."""
    order = job.graph.order
    job.sweeps += 1
    if job.sweeps > _FEWEST_SWEEPS and job.sweeps * (stop - first) > job.most_visits:
        for at in range(first, stop):
            descent.reach[order[at]] = descent.bound[order[at]]
        job.is_cut_short = True
        return True
    if not job.is_widening:
        job.is_still = not _look_ahead(job, descent, first, stop)
        job.is_widening = job.is_still or job.sweeps >= job.due
        for at in range(first, stop if job.is_widening else first):
            descent.reach[order[at]] = min(descent.bound[order[at]], descent.endless[order[at]])
    elif not _widen(job, descent, first, stop):
        has_fallen = False
        for at in range(first, stop):
            has_fallen |= descent.reach[order[at]] < descent.bound[order[at]]
            descent.bound[order[at]] = descent.reach[order[at]]
        job.pause = _FIRST_PAUSE if has_fallen or not job.due else 2 * job.pause
        job.is_widening, job.due = False, job.sweeps + job.pause
        return job.is_still and not has_fallen
    return False


@kernel
def _node_at(job: Squeeze, first: int, at: int, stop: int) -> int:
    """If a part takes long, every other sweep runs backwards, for what travels that way."""
    is_backwards = job.sweeps > _FEWEST_SWEEPS and job.sweeps & 1
    return job.graph.order[first + stop - 1 - at if is_backwards else at]


@kernel
def _look_ahead(job: Squeeze, descent: Descent, first: int, stop: int) -> bool:
    graph, bound, has_fallen = job.graph, descent.bound, False
    for at in range(first, stop):
        node = _node_at(job, first, at, stop)
        if descent.aim[node] == LUCK:
            value = _mean(graph, descent.weight, bound, node)
        else:
            value = _best(graph, descent.weight, bound, node, descent.aim[node])
        if value < bound[node]:
            bound[node], descent.reach[node], has_fallen = value, value, True
    return has_fallen


@kernel
def _widen(job: Squeeze, descent: Descent, first: int, stop: int) -> bool:
    reach, has_risen = descent.reach, False
    for at in range(first, stop):
        node = _node_at(job, first, at, stop)
        value = _best(job.graph, descent.weight, reach, node, descent.aim[node] or RAISES)
        if (value := min(value, descent.bound[node])) > reach[node]:
            reach[node], has_risen = value, True
    return has_risen


@kernel
def _best(graph: Components, weight: Halves, values: Words, node: int, aim: int) -> int:
    """With no move, the node's own value."""
    best = -2 * ONE
    for edge in range(graph.first[node], graph.first[node + 1]):
        if weight[edge]:
            best = max(best, aim * values[graph.target[edge]])
    return values[node] if best == -2 * ONE else aim * best


@kernel
def _mean(graph: Components, weight: Halves, values: Words, node: int) -> int:
    """Rounded up, but never up to `ONE`, which so stands for certainty alone."""
    total, high, low = 0, 0, 0
    for edge in range(graph.first[node], graph.first[node + 1]):
        if (target := graph.target[edge]) != node:
            total += weight[edge]
            high += weight[edge] * (values[target] >> _HALF)
            low += weight[edge] * (values[target] & _LOW_BITS)
    if not total:
        return values[node]
    if high == total * (ONE >> _HALF):
        return ONE
    rest = (high % total << _HALF) + low
    return min((high // total << _HALF) + (rest + total - 1) // total, ONE - 1)


@kernel
def _keep_best(graph: Components, weight: Halves, values: Words, node: int) -> None:
    best = 0
    for edge in range(graph.first[node], graph.first[node + 1]):
        best = max(best, values[graph.target[edge]])
    for edge in range(graph.first[node], graph.first[node + 1]):
        weight[edge] = values[graph.target[edge]] >= best - TIE


@kernel
def _is_loose(job: Squeeze, first: int, stop: int) -> bool:
    """Whether rounding has stopped the bounds further apart than those of the ways out."""
    graph, upper, mirrored = job.graph, job.descents[0].bound, job.descents[1].bound
    inside, outside = 0, ONE
    # The reach serves as a mark of the part's own nodes.
    for at in range(first, stop):
        node = graph.order[at]
        inside, job.descents[0].reach[node] = max(inside, upper[node] + mirrored[node]), -1
    for at in range(first, stop):
        for edge in range(graph.first[graph.order[at]], graph.first[graph.order[at] + 1]):
            if job.descents[0].reach[target := graph.target[edge]] >= 0:
                outside = max(outside, upper[target] + mirrored[target])
    for at in range(first, stop):
        job.descents[0].reach[graph.order[at]] = upper[graph.order[at]]
    return inside > outside + TIE
