"""Trace files: the kept format, untidy files, limits, and other versions of a model."""

from pathlib import Path

import pytest

from verify.engines.reference.replay import replay
from verify.results import trace_file
from verify.support.errors import VerifyError

FORMAT_1 = Path(__file__).with_name("format-1.json").read_text()


@pytest.fixture
def kuhn(examples):
    return examples.load("kuhn-poker")


def test_a_trace_of_format_1_still_replays(kuhn):
    trace = trace_file.loads(FORMAT_1)
    run = replay(kuhn, trace)
    assert run.legal
    assert run.engine.scores(run.states[-1]) == [-2, 2]
    assert trace_file.loads(trace_file.dumps(trace)) == trace


def test_case_spaces_a_bom_and_windows_line_ends_change_nothing(tmp_path):
    untidy = FORMAT_1.upper().replace("NULL", "null").replace('": "', ' ": " ')
    path = tmp_path / "Züge vom Sonntag.json"
    path.write_bytes(untidy.replace("\n", "\r\n").encode("utf-8-sig"))
    assert trace_file.read(path) == trace_file.loads(FORMAT_1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "newer release"),
        ('"readings"', '"reading"', "Did you mean 'readings'"),
        ('"players": 2', '"players": 2, "Players": 3', "stands twice"),
        ('"players": 2', '"players": "2"', "must be a whole number"),
        ('"loop_start": null', '"loop_start": 4', "from 0 to 3"),
        ('"king"', "[" * 100_000, "limit of 8 levels"),
        ('"moves": [', '"moves": [' + '{"move": "bet"},' * 20_000, "limit of 20,000 moves"),
        ('"king"', '"' + '\\"' * 200_000, "not a trace"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_trace_is_refused_with_the_cause(old, new, message):
    with pytest.raises(VerifyError, match=message):
        trace_file.loads(FORMAT_1.replace(old, new))


def test_brackets_in_a_string_do_not_count_as_nesting():
    assert trace_file.loads(FORMAT_1.replace("0123", "[" * 20)).model.startswith("[[")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    (tmp_path / "big.json").write_bytes(b" " * (trace_file.MOST_BYTES + 1))
    with pytest.raises(VerifyError, match="larger than the limit"):
        trace_file.read(tmp_path / "big.json")


def test_a_stale_trace_says_so_and_goes_as_far_as_it_can(kuhn):
    older = FORMAT_1.replace('"call"', '"see"').replace('"lowest"', '"lowest", "rake": "none"')
    run = replay(kuhn, trace_file.loads(older))
    assert "another version" in run.notes[0]
    assert "rake=none is left out" in run.notes[1]
    assert run.engine.setup.readings["best-card"] == "lowest"
    assert len(run.actions) == 3
    assert "no such move" in run.refusal.reason


def test_a_current_trace_has_no_note_and_no_unknown_move(kuhn):
    current = FORMAT_1.replace("0123456789abcdef", kuhn.fingerprint)
    assert replay(kuhn, trace_file.loads(current)).notes == []
    with pytest.raises(VerifyError, match="Step 4: Unknown move 'see'"):
        replay(kuhn, trace_file.loads(current.replace('"call"', '"see"')))
