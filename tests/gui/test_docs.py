"""The commands and examples in the manual run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from engine.algorithms import ALGORITHMS
from engine.api import run

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:`([\w.-]+)`:\n+)?```(\w*)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_resolve(page, cli, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for name, language, code in BLOCK.findall(text):
        if name:
            Path(name).write_text(code, "utf-8")
        elif language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else ():
            if (line := line.removeprefix("python -m uv run ")).startswith("rlgui "):
                words = shlex.split(line, comments=True)[1:]
                result = cli(*words)
                assert result.exit_code in ((0, 1) if words[0] == "check" else (0,)), result.output
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists(), link


def test_the_recipe_for_adding_an_algorithm_works(cli, monkeypatch):
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    (code,) = (code for name, _, code in BLOCK.findall(text) if name == "pessimist.py")
    module = {"__name__": __name__}
    exec(compile(code, __file__, "exec"), module)
    module["pessimist"].options["cache"] = False  # it has no file to be cached beside
    monkeypatch.setitem(ALGORITHMS, "pessimist", module["Pessimist"])
    assert "--caution" in cli("run", "pessimist", "--help").output
    bold, wary = (run("pessimist", "cliff", episodes=5000, caution=c) for c in (0, 0.2))
    assert bold.start_value == pytest.approx(-13)
    assert wary.policy[wary.states.index("2,1")] == "up"
