import io
import json
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import scanner
from scanner.cli.app import run
from scanner.squaretown import scan_board
from tests.samples import BOARDS, MAPS

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=80, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def townscan(capsys, monkeypatch, tmp_path):
    """The command, run in this process from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, typing=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typing))
        with pytest.raises(SystemExit) as stop:
            run([str(argument) for argument in arguments])
        return Ran(int(stop.value.code or 0), *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def results():
    return {name: scanner.score_photo(path) for name, path in MAPS.items()}


@pytest.fixture(scope="session")
def scans():
    return [scan_board(path) for path in BOARDS]
