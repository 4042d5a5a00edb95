import re
import shlex
import shutil

import pytest

from tests.samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("line", sorted(set(re.findall(r"^townscan (.*)", "".join(blocks("sh")), re.M))))
def test_each_command_in_the_manual_works(townscan, line):
    assert townscan(*shlex.split(line)).status == 0


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[2][:40])
def test_each_program_in_the_manual_passes_its_own_assertions(code):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_in_the_manual_leads_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
