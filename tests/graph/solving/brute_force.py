"""`Web` worked out by trying every strategy, in fractions, with none of the solver's code."""

import itertools
import random
from fractions import Fraction

ROOMS = range(6)


def drawn_web(seed, players, is_zero_sum=True):
    dice = random.Random(seed)
    pay = [[dice.randrange(9) for _ in range(3)] for _ in range(4)]
    # Some loops are left once in 10**18 rounds.
    odds = (1, 2, 3) if seed % 3 else (1, 10**9)
    return {
        "owners": [dice.choice([*range(players), 3]) for _ in ROOMS],
        "doors": [dice.choice([*ROOMS, *ROOMS, 6, 7, 8, 9]) for _ in range(12)],
        "odds": [dice.choice(odds) for _ in range(12)],
        "pay": [n for a, b, c in pay for n in (a, 8 - a if is_zero_sum else b, c)],
    }


def strategies(web, *seats):
    rooms = [room for room in ROOMS if web["owners"][room] in seats]
    each = itertools.product(range(2), repeat=len(rooms))
    return [dict(zip(rooms, doors, strict=True)) for doors in each]


def moves_of(web, doors):
    """By room, the chance of each next place. A seat's room has a door, or a share for door 1."""
    moves = {}
    for room in ROOMS:
        odds = web["odds"][2 * room : 2 * room + 2]
        share = Fraction(doors[room]) if room in doors else Fraction(odds[1], sum(odds))
        pairs = zip(web["doors"][2 * room : 2 * room + 2], (1 - share, share), strict=True)
        moves[room] = [(place, chance) for place, chance in pairs if chance]
    return moves


def reached(moves, start):
    places, waiting = set(), [start]
    while waiting:
        if (place := waiting.pop()) not in places:
            places.add(place)
            waiting += [to for to, _ in moves.get(place, ())]
    return places


def expected(moves, paid, endless, start=0):
    """`paid` is by place that has no moves. By Gauss and Jordan."""
    known = paid | {one: endless for one in moves if not reached(moves, one) & paid.keys()}
    places = [one for one in reached(moves, start) if one not in known]
    rows = {one: {one: Fraction(1), "paid": Fraction(0)} for one in places}
    for one, row in rows.items():
        for to, chance in moves[one]:
            key, amount = ("paid", chance * known[to]) if to in known else (to, -chance)
            row[key] = row.get(key, 0) + amount
    for one in places:
        pivot = rows[one] = {key: it / rows[one][one] for key, it in rows[one].items()}
        for row in (row for other, row in rows.items() if other != one):
            factor = row.get(one, 0)
            row.update({key: row.get(key, 0) - factor * it for key, it in pivot.items()})
    return known[start] if start in known else rows[start]["paid"]


def scores(web, seat):
    return {6 + end: web["pay"][3 * end + seat] - 4 for end in range(4)}
