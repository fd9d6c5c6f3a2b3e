"""The manual's examples, run as written."""

import re
import shlex
import subprocess
import sys

from support import REPOSITORY, environment

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:Save this as `([^`]+)`:\n\n)?```(\w+)\n(.*?)```", re.DOTALL)


def blocks(page):
    return BLOCK.findall((REPOSITORY / "docs" / page).read_text(encoding="utf-8"))


def test_the_tutorial_works_step_by_step(project):
    (project.root / "mechanisms").rmdir()
    printed = ""
    for path, language, text in blocks("tutorial.md"):
        if path:
            project.write(path, text)
        for command in text.splitlines() if language == "sh" else ():
            printed += project.run(*shlex.split(command)[1:]).stdout
    assert '"verdict": "repaired"' in printed
    assert len(project.records()) == 5
    assert (project.root / "site/index.html").is_file()


def test_the_api_example_runs(project):
    project.run("new", "autotile-mask")
    code = blocks("api.md")[0][2] + "print(len(report.new), reward(report.new[0], mechanism.reference))"
    result = subprocess.run([sys.executable, "-c", code], cwd=project.root, env=environment(), capture_output=True)
    assert result.stdout.split() == [b"10", b"1.0"], result.stderr


def test_links_between_pages_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
