"""Checking one game."""

from verify.checking.check import check_games


def check_game(workspace, game, plan=None, jobs=None):
    return check_games(workspace, [game], plan, jobs)[0]
