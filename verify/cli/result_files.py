"""Finding `--junit` and `--sarif` in a command line whose other words may be wrong."""

import argparse

from verify.api.result_files import discard_earlier


def discard_named(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in ("--junit", "--sarif"):
        parser.add_argument(option, nargs="?")
    named = parser.parse_known_args(arguments)[0]
    discard_earlier(named.junit, named.sarif)
