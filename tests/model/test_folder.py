"""The workspace is found, and no file of it that matters is passed over."""

import os
import shutil

import pytest

from tests.helpers.planted import write_out
from tests.helpers.race import FILE, PROPERTIES, race

CLAIMS, RULES = race().files[PROPERTIES], race().files[FILE]
BUNDLED = ["canal-grande", "druids", "thirteen"]


@pytest.fixture
def here(tmp_path):
    return write_out(race(), tmp_path)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("properties/sample.py.txt", CLAIMS),
        ("properties/sample.PY", CLAIMS),
        ("properties/sample.txt", CLAIMS.encode("utf-16")),
        ("properties/sample", CLAIMS),
        ("properties/.more.py", CLAIMS),
        ("properties/gone.py~", CLAIMS),
        ("properties/sample.py", CLAIMS.encode("utf-16")),
        ("properties.py", CLAIMS),
        ("propertys/sample.py", CLAIMS),
        ("models/other.py.txt", RULES),
        ("models/other.PY", RULES),
        ("properties/witnesses/a.json", "{}"),
        ("properties/witnesses/sample/old/a.json", "{}"),
        ("properties/witnesses/sample/a.JSON", "{}"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_stray_file_is_named(cli, here, file, content):
    put(here / file, content)
    call = cli("show")
    assert call.status == 2
    assert file.replace("propertys/sample.py", "propertys") in call.err


def test_backups_and_litter_do_no_harm(cli, here):
    backups = ("sample.py~", "sample.py.bak", "sample.py.orig", "#sample.py#", ".sample.py.swp")
    litter = ("._sample.py", ".DS_Store", "README.md", "__pycache__/sample.cpython-311.pyc")
    for name in (*backups, *litter, ".ipynb_checkpoints/sample-checkpoint.py"):
        put(here / "properties" / name, CLAIMS)
    put(here / "properties_old/sample.py", CLAIMS)
    put(here / "models/Thumbs.db", b"\xff\0")
    (here / "properties/.#sample.py").symlink_to("someone@host.1")
    assert cli("show", "--json").json == {"games": ["sample"]}


def test_links_are_followed(cli, here):
    (here / "elsewhere").mkdir()
    (here / PROPERTIES).rename(here / "elsewhere/claims.py")
    (here / "properties/sample").symlink_to(here / "elsewhere")
    assert len(cli("show", "sample", "--json").json["properties"]) == 5


@pytest.mark.parametrize(
    ("link", "target"), [("a.py", "gone.py"), ("a", "gone"), ("a", "."), ("a", ".."), ("a", "a")]
)
def test_a_link_to_nothing_or_in_a_circle_is_named(cli, here, link, target):
    (here / "properties" / link).symlink_to(target)
    assert f"properties/{link} is a link" in cli("show").err


@pytest.mark.parametrize("below", ["models", "properties", "tests/models/deep", "tests"])
def test_the_workspace_is_found_from_below(cli, here, monkeypatch, below):
    (here / "tests/models/deep").mkdir(parents=True)
    monkeypatch.chdir(here / below)
    call = cli("show", "--json")
    assert (call.json, call.err) == ({"games": ["sample"]}, "")


@pytest.mark.parametrize("below", [".", "notes"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("properties", "propertys", "Is propertys misspelt?"), ("models", "modles", "no models/")],
)
def test_half_a_workspace_is_an_error(cli, here, monkeypatch, below, old, new, message):
    (here / old).rename(here / new)
    (here / "notes").mkdir()
    monkeypatch.chdir(here / below)
    call = cli("show")
    assert (call.status, message in call.err) == (2, True)


def test_models_alone_may_be_named(cli, here):
    shutil.rmtree(here / "properties")
    assert "It has no properties of its own." in cli("-C", ".", "show", "sample").out


@pytest.mark.parametrize("folders", [["models"], ["models", "properties"]])
def test_an_unrelated_project_above_is_left_alone(cli, tmp_path, monkeypatch, folders):
    for folder in folders:
        put(
            tmp_path / folder / "user.py",
            f"open({str(tmp_path / 'ran')!r}, 'w')\nfrom a import verify",
        )
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    assert cli("show", "--json").json["games"] == BUNDLED
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_workspace_above_is_not_run(cli, here, monkeypatch):
    os.chown(here / "models", 4321, -1)
    (here / "mine").mkdir()
    monkeypatch.chdir(here / "mine")
    assert "belongs to another user" in cli("show").err
