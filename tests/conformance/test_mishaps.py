"""Programs that crash, hang, chatter or answer nonsense, and the processes that they leave."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from tests.conformance import kuhn

PLAY = "name, _, card = move.partition"
START = {"legal": ["deal jack", "deal queen", "deal king"]}
FAMILY = "sleep 600 & echo $! > pids; setsid sleep 600 & echo $$ $! >> pids; "
"""A shell that starts two children, of which one leaves its process group."""


def answering(line):
    return ["sh", "-c", 'while read _; do printf "%s\\n" "$0"; done', line]


def left_behind():
    pids = Path("pids").read_text().split()
    assert len(pids) == 3
    return [pid for pid in pids if Path("/proc", pid).exists()]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Welcome to Kuhn poker!", "no JSON object"),
        ("[" * 50_000, "no JSON object"),
        ('["deal jack"]', "no JSON object"),
        ('{"error": "no such game"}', "answered with an error"),
        ('{"moves": []}', 'gave no "legal"'),
        ('{"legal": "deal jack"}', '"legal" that makes no sense'),
        ('{"legal": [0, 1]}', '"legal" that makes no sense'),
        (START | {"mover": True}, '"mover" that'),
        (START | {"weights": [1, 1]}, '"weights" that'),
        (START | {"weights": [1, 1, -1]}, '"weights" that'),
        (START | {"weights": [1, 1, float("nan")]}, '"weights" that'),
        (START | {"weights": [1, 1, "1/0"]}, '"weights" that'),
        (START | {"weights": [1, 1, "1e999999999"]}, '"weights" that'),
        (START | {"scores": [0]}, '"scores" that'),
        (START | {"winners": 0}, '"winners" that'),
        (START | {"ending": 3}, '"ending" that'),
        (START | {"views": {"0": "K"}}, '"views" that'),
        (f"{json.dumps(START)}\nYour move?", "more than one line"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_nonsense_is_an_error_with_the_exchange(conform, line, message):
    line = line if isinstance(line, str) else json.dumps(line)
    result = conform(answering(line))
    error = result.to_json()["error"]
    assert (result.exit_status, result.conforms) == (2, False)
    assert message in error and '> {"new": {"players": 2' in error
    assert f"< {line.splitlines()[0][:400]}" in error and len(error) < 1000


def test_a_crash_comes_with_its_error_output_and_a_short_game(cli, examples):
    crash = (PLAY, f'assert move != "call", "\\x1b[2Jno chips"\n        {PLAY}')
    words = ("-C", examples.root, "conform", "kuhn-poker", "--moves=600", "--junit=j")
    call = cli(*words, "--", *kuhn.command(crash))
    assert call.status == 2
    assert "ended with status 1" in call.err and '> {"play": "call"}' in call.err
    assert "  | AssertionError: \ufffd[2Jno chips" in call.err
    assert "After step 4" in call.out and "no chips" in Path("j").read_text()


def test_an_exception_in_process_comes_with_its_traceback(conform):
    result = conform(kuhn.edition((PLAY, f"1 / (move != 'fold'); {PLAY}")))
    assert (
        not result.ok and "raised ZeroDivisionError" in repr(result) and "in play" in repr(result)
    )


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("wait", "no answer within 0.3 s"),
        ("exec yes oops >&2", "closed its output"),
        ("kill -SEGV $$", "ended by a signal"),
        ("exit 0", "ended with status 0"),
        ("head -c 9000000 /dev/zero", "a line of more than 4,000,000 bytes"),
    ],
)
def test_no_process_outlives_a_mishap(conform, monkeypatch, script, message):
    monkeypatch.setattr(
        "verify.conformance.live.programs._GRACE_SECONDS", 0.2 if "yes" in script else 20
    )
    family = FAMILY.replace("600", "600 > /dev/null")
    result = conform(["sh", "-c", family + script], timeout=0.1 if script == "wait" else 60)
    assert message in result.problem.text and len(result.problem.text) < 4000
    assert not left_behind()


def test_no_process_outlives_a_pass(conform):
    assert conform(["sh", "-c", FAMILY + '"$@"', "sh", *kuhn.command()], moves=1).conforms
    assert not left_behind()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(examples, tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("alive")
    program = ["sh", "-c", f"exec 9> alive; {FAMILY} read _; echo ready >&9; wait"]
    words = ["-m", "verify", "-C", examples.root, "conform", "kuhn-poker", "--timeout=600"]
    with (
        subprocess.Popen(
            [sys.executable, *words, "--", *program],
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as running,
        open("alive") as alive,
    ):
        assert alive.readline() == "ready\n"
        running.send_signal(how)
        assert alive.read() == ""  # The pipe ends once all three are gone.
        assert running.wait() == (3 if how == signal.SIGINT else -how)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("python3 kuhn.py; touch ran", "no shell reads the command"),
        (["kuhn.py"], "put its interpreter in front"),
        (["no-such-program"], "there is no such program"),
    ],
)
def test_a_command_that_cannot_start(conform, program, message):
    kuhn.command()
    with pytest.raises(verify.VerifyError, match=message):
        conform(program)


def test_untidy_but_clear_answers_pass(conform):
    words = kuhn.command(("name, _, card =", 'print("debug"); name, _, card ='))
    adapter = Path("adapter.py")
    untidy = r"""'\n\ufeff' + responder.answer(line)[:-1] + ', "winner": 0}\r'"""
    adapter.write_text(adapter.read_text().replace("responder.answer(line)", untidy))
    result = conform(words, moves=1)
    assert result.conforms
    assert result.notes == ["The key \"winner\" was ignored. Did you mean 'winners'?"]
