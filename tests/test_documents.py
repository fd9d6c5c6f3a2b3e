"""The manual's examples run as written, and what it names exists."""

import re
import shlex
import subprocess
import sys

import typer
from support import REPOSITORY, environment

from authoring.cli import app

README, DOCS = REPOSITORY / "README.md", REPOSITORY / "docs"
PAGES = {page: page.read_text("utf-8") for page in (README, *sorted(DOCS.glob("*.md")))}
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
FLAGS = {
    name: {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
    for name, command in typer.main.get_command(app).commands.items()
}


def follow(page, project):
    """Save the page's files and run its commands in an empty folder. Returns what they printed."""
    (project.root / "mechanisms").rmdir()
    printed = ""
    for path, language, text in BLOCK.findall(PAGES[page]):
        if path:
            project.write(path, text)
        for command in text.splitlines() if language == "sh" else ():
            printed += project.run(*shlex.split(command, comments=True)[1:]).stdout
    return printed


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", PAGES[page]))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_both_of_the_readmes_ways_in_work(project):
    follow(README, project)
    assert len(project.records("autotile-mask/*")) == 10
    assert len(project.records("clock-duration/*")) >= 15


def test_the_tutorial_works_step_by_step_and_makes_the_readmes_case(project):
    printed = follow(DOCS / "tutorial.md", project)
    [output] = [text for _, language, text in BLOCK.findall(PAGES[DOCS / "tutorial.md"]) if language == "text"]
    assert output in printed
    assert '"verdict": "repaired"' in printed
    assert len(project.records()) == 5
    assert (project.root / "site/index.html").is_file()

    rows = re.findall(r"(?m)^\| `solve\((\d+, \d+)\)` (.*)", PAGES[README])
    assert rows
    for args, results in rows:
        shown = project.run("try", "parking-fee/started-hour", f"[{args}]").stdout
        assert re.findall(r"\d+", shown) == re.findall(r"\d+", results)


def test_the_api_example_runs(project):
    project.run("new", "autotile-mask")
    example = BLOCK.findall(PAGES[DOCS / "api.md"])[0][2]
    code = example + "print(len(report.new), authoring.score(report.new[0], mechanism.reference, search=20).verdict)"
    result = subprocess.run([sys.executable, "-c", code], cwd=project.root, env=environment(), capture_output=True)
    assert result.stdout.split() == [b"failed", b"10", b"repaired"], result.stderr


def test_the_table_of_commands_has_every_command_and_flag_and_no_other():
    rows = re.findall(r"(?m)^\| \[`([a-z-]+).*\|(.*)\|$", PAGES[DOCS / "commands.md"])
    listed = {name: set(FLAG.findall(options)) for name, options in rows}
    assert listed == {name: flags - {"--root", "--json"} for name, flags in FLAGS.items()}


def test_every_command_line_in_the_manual_has_real_flags():
    lines = [
        line for text in PAGES.values() for line in re.findall(r"(?:`|  |\n|&& )fm-author ([a-z-]+)([^`\n#&]*)", text)
    ]
    used = {(name, flag) for name, rest in lines if name in FLAGS for flag in FLAG.findall(rest)}
    assert used
    assert {(name, flag) for name, flag in used if flag not in FLAGS[name]} == set()


def test_links_lead_to_pages_and_headings_that_exist():
    links = [
        (page.name, (page.parent / path).resolve() if path else page, anchor)
        for page, text in PAGES.items()
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", BLOCK.sub("", text))
    ]
    assert links
    assert [link for link in links if not link[1].exists() or (link[2] and link[2] not in anchors(link[1]))] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in DOCS.glob("*.md") if f"](docs/{page.name}) |" not in PAGES[README]] == []
