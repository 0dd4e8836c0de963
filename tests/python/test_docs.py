"""The manual's Python examples run, and print what it shows."""

import runpy
import sys
from pathlib import Path

import pytest
from conftest import BUILD

sys.path.append(str(Path(__file__).parents[1] / "docs"))
import examples

PAGES = [page for page in examples.PAGES if "```python" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    reader = examples.begin(page, BUILD, tmp_path)
    if page.name == "python.md":
        reader.shell(page.name, "draw_faces faces")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in examples.blocks(page):
        if block.language != "python":
            reader.follow(block)
            continue
        exec(compile(block.code, block.place, "exec"), names)
        printed = capsys.readouterr().out
        if block.output is not None:
            examples.compare(block.place, block.output, printed)


def test_the_reference_page_is_current():
    tool = runpy.run_path(str(Path(__file__).parents[2] / "tools/write_python_reference.py"))
    written = tool["PAGE"].read_text(encoding="utf-8")
    assert written == tool["page"](), "run tools/write_python_reference.py"
