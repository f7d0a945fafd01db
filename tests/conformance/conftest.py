import pytest

import verify


@pytest.fixture
def conform(examples, tmp_path, monkeypatch):
    """Holds a program against Kuhn poker, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(program, readings=None, **options):
        game = verify.load("kuhn-poker", workspace=examples, readings=readings)
        return game.conform(program, **{"moves": 600, "jobs": 1} | options)

    return call
