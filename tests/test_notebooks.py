import subprocess
import sys

import pytest

from tests.samples import ROOT


@pytest.mark.parametrize("name", ["stages", "accuracy"])
def test_a_notebook_runs_and_draws(name, tmp_path):
    executed = tmp_path / "executed.ipynb"
    execute = [sys.executable, "-c", "from nbclient.cli import main; main()"]
    subprocess.run([*execute, ROOT / f"notebooks/{name}.ipynb", "--output", executed], check=True)
    assert executed.read_text("utf-8").count("image/png") >= 2
