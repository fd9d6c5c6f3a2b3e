import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect
from site_support import MARKUP
from support import COMMAND, environment

from authoring.cases.case import Case


def test_the_front_page_explains_itself_and_leads_to_every_case(page, sites, emitted, tmp_path):
    page.goto((sites / "public/index.html").as_uri())
    for word in ("Python", "mechanism", "fault", "variant"):
        expect(page.locator(".hero")).to_contain_text(word)
    download = page.get_by_role("link", name="Download the whole edition").get_attribute("href")
    with zipfile.ZipFile(sites / "public" / download) as edition:
        assert set(edition.namelist()) == {"public-edition/index.html", "public-edition/LICENSE"} | {
            f"public-edition/{record['id']}/{name}"
            for record in emitted.records()
            for name in ("README.txt", "LICENSE", "case.json", "broken.py", "attempt.py", "fixed.py")
            if name != "fixed.py" or record["repair_access"] == "open"
        }
        edition.extractall(tmp_path)
    page.get_by_role("navigation").get_by_role("link", name="All cases").click()
    for record in emitted.records():
        category = page.locator("section", has=page.get_by_role("heading", name=record["category"]))
        expect(category.get_by_role("link", name=record["id"])).to_have_count(1)
    page.goto((tmp_path / "public-edition/index.html").as_uri())
    page.get_by_role("link", name=record["id"]).click()
    expect(page.locator("body")).to_contain_text(record["abstract"])


@pytest.mark.parametrize("edition", ["public", "members"])
def test_from_disk_a_learner_is_sent_to_the_bundle_and_can_follow_its_steps(page, sites, held, tmp_path, edition):
    page.goto((sites / f"{edition}/cases/{held['id']}.html").as_uri())
    expect(page.locator("#verdict")).to_contain_text("opened from disk")
    expect(page.locator("#run")).to_be_hidden()
    expect(page.locator("#offline a")).to_be_visible()
    commands = page.locator("#offline pre").all_text_contents()
    assert [command.split()[0] for command in commands] == ["python3", "fm-author"]
    shutil.unpack_archive(sites / edition / "cases" / page.locator("#try a").get_attribute("href"), tmp_path)
    folder = tmp_path / held["id"]
    for stage, exit_code in (("broken", 1), ("fixed", 0)):
        (folder / "broken.py").write_text(held["implementations"][stage]["source"], "utf-8")
        for command, program_name in zip(commands, ([sys.executable], COMMAND)):
            assert command in (folder / "README.txt").read_text("utf-8")
            words = [*program_name, *command.split()[1:]]
            run = subprocess.run(words, cwd=folder, env=environment(), capture_output=True, text=True)
            assert run.returncode == exit_code, run.stderr
    assert json.loads(run.stdout)["verdict"] == ("passed" if edition == "public" else "repaired")


def test_the_program_is_copied_by_its_button(page, sites, held):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((sites / f"public/cases/{held['id']}.html").as_uri())
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("button.copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == Case(held).broken.code


def test_a_page_asks_before_it_answers_and_explains_its_terms(page, sites, held):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    tops = [page.locator(part).bounding_box()["y"] for part in (".variants", "#contract", "#broken", "#try")]
    assert tops == sorted(tops) and tops[0] < 740
    page.get_by_role("link", name="Try a fix").first.click()
    seen = page.locator("main").inner_text()
    assert [key for key in ("root_cause", "failed_approach", "repair") if held[key] in seen] == []
    for words in ("A highlight is where", "at a fault site", "N, at its top, chooses", "only invited members can see"):
        assert words in seen
    expect(page.locator("#scope")).to_contain_text("SHA-256 hash of the case’s JSON record")


def test_the_grid_s_links_have_their_own_names_and_a_visible_focus(page, sites, held):
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    page.get_by_text("Show the cause").press("Enter")
    links = page.locator("#grid td a")
    assert (
        len(set(links.evaluate_all("links => links.map(link => link.ariaLabel)")))
        == page.locator(".checks tr.failed").count()
    )
    cell = page.locator("#grid td.failed").first
    unfocused = cell.screenshot()
    links.first.focus()
    assert cell.screenshot() != unfocused
    page.keyboard.press("Enter")
    expect(page.locator("#broken tr.failed").first).to_be_focused()


def test_a_docstring_reads_as_prose_and_its_example_keeps_its_spaces(page, unusual):
    page.goto(f"{unusual.as_uri()}/index.html?q=add&mechanism=till")
    assert "Till.add('a   b') is wrong." in page.locator("#results").inner_text()
    page.locator("#results h2 a").first.click()
    assert page.locator(".lede code").inner_text() == "Till.add('a   b')"
    assert page.locator("#contract .prose").first.inner_text().split("\n\n") == [
        "Sum cents as a Decimal.",
        ">>> show(1)\n'1   cent'",
    ]


def test_a_string_is_never_wrapped_and_its_spaces_show(page, unusual):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((unusual / "cases/FM-00001.html").as_uri())
    first, second = (each.bounding_box() for each in page.locator("#broken-1 .expected .text").all())
    assert first["width"] > 360 and first["height"] < 1.5 * second["height"] and first["y"] < second["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#broken-1 .expected mark").all_text_contents() == [" "]
    expect(page.locator("#broken-1 .spaces").first).to_have_css("background-image", re.compile("gradient"))
    expect(page.locator("#broken-1")).not_to_contain_text("values differ")
    expect(page.locator("#broken-2")).to_contain_text("The values differ, but accept allows both.")


def test_a_harvested_class_with_two_faults_is_explained_and_shown_as_calls(page, unusual):
    page.goto(f"{unusual.as_uri()}/index.html?q=both&mechanism=till")
    page.locator("#results li", has_text="2 faults").get_by_role("heading").click()
    for part, texts in {
        ".hero": ("shop/till.py::Till", "The shop's authors", "Licence: MIT", "Machine-made", "2 faults combined"),
        "#contract": ("Till(cents)", "arguments after the call", "exception’s message", "tolerance of 1e-06"),
        "#try": ("Edit Till", "There are 2 faults"),
        "#scope": ("2 faults in a program of",),
        "#changes .gap >> nth=-1": ("def ",),
    }.items():
        for text in texts:
            expect(page.locator(part)).to_contain_text(text)
    check = page.locator("#broken-1")
    expect(check.locator(".input")).to_have_text(["till = Till(1)", "till.add(0)", "till.add(2)", "till.total()"])
    results = ["", "raised ValueError 'nothing to add'", "None", "(Decimal('0.03'), {1.5})"]
    expect(check.locator(".expected")).to_have_text(results)
    expect(check.locator(".expected", has=page.locator("mark"))).to_have_text(results[-1:])
    assert page.locator("#broken .source").bounding_box()["height"] < page.viewport_size["height"]


def test_a_case_page_shows_the_whole_record_and_fits_a_phone(page, sites, held):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    for key in ("category", "abstract", "root_cause", "failed_approach", "repair", "contract", "limitations", "sha256"):
        expect(page.locator("main")).to_contain_text(held[key])
    for stage, script in held["implementations"].items():
        expect(page.locator(f"#{stage}")).to_contain_text(script["sha256"])
        failures = sum(not seen["passed"] for seen in held["verification"][stage]["observations"])
        expect(page.locator(f"#{stage} tr.failed:has(mark)")).to_have_count(failures)
    expect(page.locator("#broken tbody tr")).to_have_count(held["checks"])
    assert page.locator("#changes ins").count() >= 2
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for link in page.locator("a:not([href^='#'])").all():
        assert (sites / "members/cases" / link.get_attribute("href").partition("?")[0]).is_file()
    page.goto((sites / f"public/cases/{held['id']}.html").as_uri())
    for stage in ("broken", "attempt"):
        link = page.locator(f"#{stage} a.file").get_attribute("href")
        assert (sites / "public/cases" / link).read_text("utf-8") == held["implementations"][stage]["source"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colours_follow_the_reader_s_scheme(page, sites, held, scheme):
    def brightness(name):
        colour = page.evaluate("name => getComputedStyle(document.body)[name]", name)
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    page.emulate_media(color_scheme=scheme)
    for name in ("index.html", f"cases/{held['id']}.html"):
        page.goto((sites / "members" / name).as_uri())
        contrast = brightness("color") - brightness("backgroundColor")
        assert (contrast if scheme == "dark" else -contrast) > 150


def test_an_author_s_markup_stays_text(page, unusual):
    for name in ("index.html", "index.html?q=stray", "all.html", "cases/FM-00001.html"):
        page.goto(f"{unusual.as_uri()}/{name}")
        expect(page.locator("main")).to_contain_text(f"{MARKUP}: {MARKUP}")
        expect(page.locator(".stray, .checks b")).to_have_count(0)
