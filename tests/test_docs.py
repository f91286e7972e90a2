import re
from pathlib import Path

import pytest

import ratscrew
from ratscrew.config.reading import parse_config
from tools.diagrams import diagrams

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("[a-z]*/*.md"))]


def blocks(language, *pages):
    return [
        block for page in pages for block in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


@pytest.mark.parametrize("page", ["README.md", "docs/programs.md"])
def test_the_python_examples_run(page):
    examples = blocks("python", ROOT / page)
    assert examples and all("assert" in example for example in examples)
    for example in examples:
        exec(example, {})


def test_the_example_configurations_are_valid():
    assert [parse_config(example.encode(), "example") for example in blocks("toml", *PAGES)]


def test_the_public_api_is_what_the_docs_promise():
    manual = (ROOT / "docs/programs.md").read_text() + (ROOT / "docs/bots.md").read_text()
    offered = [*ratscrew.__all__, *(name for name in dir(ratscrew.SimulatedTable()) if name[0] != "_")]
    offered += ratscrew.Sight.__struct_fields__
    assert [name for name in offered if f"`{name}" not in manual] == []


def test_every_link_leads_somewhere():
    def leads_somewhere(page, file, anchor):
        target = page.parent / file if file else page
        if not (anchor and target.exists()):
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
        return anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]

    links = [
        (page, *link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text())
    ]
    assert links and [link for link in links if not leads_somewhere(*link)] == []


def test_the_wiring_diagrams_show_the_default_pins():
    assert [path.name for path, svg in diagrams().items() if path.read_text() != svg] == [], (
        "run `make pictures`"
    )
