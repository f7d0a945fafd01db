"""Literal drafts of the bundled games, to measure `verify holes` on.

`python -m benchmarks.drafts FOLDER` writes them as a workspace. They are derived from the models
of one revision: each `reads` becomes what the baseline gives, code that only other options need is
dropped, and where a question stops the game the method says no more than the sheet does.
"""

import ast
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

REVISION = "ca9a067"


class Draft(NamedTuple):
    dropped: str
    """The names of methods, fields, clauses and endings."""
    methods: dict[str, str]
    """New bodies."""
    edits: tuple[tuple[str, str], ...] = ()


DRAFTS = {
    "thirteen": Draft(
        "reshuffle_again lack_a_rule run_out drop_plain_extra trimmed lost_limit PILE_OUT_TWICE",
        {
            "play_arrow": """
                require(self.card is ARROW)
                last = self.rows[self.receiver].pop()
                self.tell(f"Seat {self.receiver} discards the arrow with the {last}")
                self.discards.add(last)
                self.discards.add(ARROW)
                self.card_is_handled()
            """,
        },
    ),
    "druids": Draft(
        "lack_a_pair run_out_of_places can_lay has_gems_left is_bound_to_gems draws_blind"
        " deal_servant take_any_servant draw_servant stop_refilling drew_gem is_lone start_player"
        " NO_LEGAL_PAIR MOST_POINTS",
        {
            "finish_laying": """
                require(self.laid == 2)
                self.laid, self.laid_servant = 0, False
                self.step = Step.REFILL
            """,
            "finish_refilling": """
                require(self.cards_in_hand(self.mover) >= self.hand_size)
                self.pass_turn()
            """,
            "take_gem": "self.step = Step.DRAW_GEM",
            "take_servant": """
                require(servant in self.reserves[self.mover], reason="not in the reserve")
                self.reserves[self.mover].move(servant, self.servants[self.mover])
            """,
            "finish": "self.end(ending)",
        },
        (("require(self.row[at].card is not None, Rule.FACE_DOWN, 'no place lies there')", ""),),
    ),
    "canal_grande": Draft(
        "nothing_to_steal reshuffle draw_and_show draw_traitor draw_number take_bonus"
        " decline_bonus act_next can_challenge drop_vote",
        {
            "draw": """
                draw(card, self.pile)
                if card is Card.SPY or (card is Card.DOGE and self.drawing is Drawing.BONUS):
                    self.cite(Rule.DRAWN_SPY)
                    self.discards.add(card)
                else:
                    self.hands[self.taker].add(card)
                    self.draws_left -= 1
            """,
            "call_vote": """
                self.bidder = self.taker
                if not any(card in self.hands[self.taker] for card in DISTRICTS):
                    self.cite(Rule.HAND_OVER)
                    self.bidder = self.left_of(self.taker)
                self.step = Step.CHALLENGE
            """,
            "end_round": """
                for seat in self.seats:
                    self.picked[seat].clear()
                self.district = Card.SAN_MARCO
                if max(self.number_sum(seat) for seat in self.seats) >= self.phase_limit:
                    self.end_phase()
                else:
                    self.cite(Rule.NEXT_ROUND, Rule.ROLES)
                    self.begin_round(self.chooser)
            """,
        },
        (("copies=most_held, seen_by=OWNER", "copies=most_actions, seen_by=OWNER"),),
    ),
}


def draft_files(game: str) -> dict[str, str]:
    paths = _git("ls-tree", "--name-only", REVISION, f"models/{game}/").split()
    trees = {path: ast.parse(_git("show", f"{REVISION}:{path}")) for path in paths}
    questions = trees.pop(f"models/{game}/questions.py").body
    literal = _Literal(DRAFTS[game], [one for one in questions if isinstance(one, ast.ClassDef)])
    files = {}
    for path, tree in trees.items():
        text = ast.unparse(ast.fix_missing_locations(literal.visit(tree)))
        for old, new in DRAFTS[game].edits:
            text = text.replace(old, new)
        files[path] = text + "\n"
    return files


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=Path(__file__).parent.parent, text=True)


class _Literal(ast.NodeTransformer):
    def __init__(self, draft: Draft, questions: list[Any]) -> None:
        self.methods, self.dropped = draft.methods, {"questions", *draft.dropped.split()}
        self.baseline = {f"{one.name}.{one.body[1].targets[0].id}" for one in questions}

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt | None:
        return None if "questions" in ast.unparse(node) else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        if self._names_dropped(node.name, *node.decorator_list):
            return None
        if node.name in self.methods:
            body = ast.parse(textwrap.dedent(self.methods[node.name])).body
            node.body = node.body[: bool(ast.get_docstring(node))] + body
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return None if self._names_dropped(node.target) else self.generic_visit(node)

    def visit_Assign(self, node: Any) -> ast.AST | None:
        if isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs = zip(node.targets[0].elts, node.value.elts, strict=True)
            if not (kept := [pair for pair in pairs if not self._names_dropped(pair[0])]):
                return None
            node.targets[0].elts, node.value.elts = map(list, zip(*kept, strict=True))
        return None if self._names_dropped(*node.targets) else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) in ("self.reads", "self.goes_by"):
            return ast.Constant(ast.unparse(node.args[0]) in self.baseline)
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.Constant):
            return ast.Constant(not node.operand.value)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        deciding = isinstance(node.op, ast.Or)
        if any(isinstance(one, ast.Constant) and one.value is deciding for one in node.values):
            return ast.Constant(deciding)
        node.values = [one for one in node.values if not isinstance(one, ast.Constant)]
        return node if node.values[1:] else [*node.values, ast.Constant(not deciding)][0]

    def visit_If(self, node: Any) -> Any:
        self.generic_visit(node)
        if isinstance(node.test, ast.Constant):
            return node.body if node.test.value else node.orelse
        return node if node.body else None

    visit_IfExp = visit_If

    def visit_For(self, node: ast.For) -> ast.AST | None:
        self.generic_visit(node)
        return node if node.body else None

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        self.generic_visit(node)
        return None if ast.unparse(node).startswith("require(True") else node

    def _names_dropped(self, *parts: str | ast.expr) -> bool:
        nodes = (node for one in parts if not isinstance(one, str) for node in ast.walk(one))
        names = (getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes)
        return not self.dropped.isdisjoint([*parts, *names])


def main(folder: Path) -> None:
    folder.mkdir()
    for game in DRAFTS:
        for path, text in draft_files(game).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
