"""The commands and examples in the manual run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from tests.engine.example_worlds import ROOT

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
