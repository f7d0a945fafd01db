"""Finding `--junit` and `--sarif` in a command line whose other words may be wrong."""

import argparse

import click

from verify.api.result_files import discard_earlier


def discard_named(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for option in ("--junit", "--sarif"):
        parser.add_argument(option, nargs="?")
    named = parser.parse_known_args(arguments)[0]
    discard_earlier(named.junit, named.sarif)


class DiscardingCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not (ctx.resilient_parsing or set(args) & set(ctx.help_option_names)):
            discard_named(args)
        return super().parse_args(ctx, args)
