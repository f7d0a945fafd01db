"""Printing a result."""

import json
from collections.abc import Mapping

import click

from verify.api.page import Page, complain, console
from verify.api.result import Result, Status


def print_result(result: Result, as_json: bool) -> Status:
    if as_json:
        print_json(result.to_json())
    else:
        result.write(Page(console()))
    for message in result.complaints():
        complain(message)
    return result.exit_status


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, indent=2))
