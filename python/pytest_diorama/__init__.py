"""The pytest plugin: the `diorama` fixture, and shards whose results `diorama merge` takes.

pytest loads this for every suite, so all the rest is imported and registered only when it is asked for.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .fixture import Diorama


def parse_shard(text: str) -> tuple[int, int]:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise argparse.ArgumentTypeError("give K/N with K from 1 to N, such as 2/4")
    return int(number), int(count)


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("diorama", "GUI tests on private displays").addoption
    option("--diorama-update", action="store_true", help="rewrite the baselines of expect(screenshot=...)")
    option("--diorama-profile", metavar="NAME|FILE", help="what displays may do, unless a test names a profile")
    option(
        "--diorama-output",
        metavar="DIR",
        help="write results.json for `diorama merge` here, with the reports of failed tests, "
        "which otherwise go to diorama-results",
    )
    option("--diorama-shard", metavar="K/N", type=parse_shard, help="run only the Kth of N parts, counting from 1")
    option("--diorama-suite", metavar="NAME", default="pytest", help="the suite's name in results.json")
    parser.addini("diorama_crash_watch_ms", "how long running apps are watched for a crash at the end", default="1000")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A run that a broken conftest.py ends must not leave the results of the run before."""
    options = early_config.known_args_namespace
    if getattr(options, "diorama_output", None) and not options.collectonly and "PYTEST_XDIST_WORKER" not in os.environ:
        with suppress(OSError):
            (early_config.invocation_params.dir / options.diorama_output / "results.json").unlink()


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("diorama_shard") or config.getoption("diorama_output"):
        from .shards import Shard

        config.pluginmanager.register(Shard(config), "diorama-shard")


@pytest.fixture
def diorama(request: pytest.FixtureRequest) -> Iterator[Diorama]:
    """Opens displays that close with the test. A crash fails the test, and a failure leaves a report."""
    from . import verdict

    yield from verdict.serve(request)
