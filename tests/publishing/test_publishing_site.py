import ast
import getpass
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright
from publishing_support import program
from support import COMMAND, REPOSITORY, Project, environment

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
NGINX = """
daemon off; master_process off; pid nginx.pid; user {user};
events {{}}
http {{
    types {{ text/html html; text/css css; text/javascript js; }}
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""
SHELF = [
    ("Voting", "runoff", "A candidate is dropped", "The naïve count is rounded, one year after a leap ties."),
    ("Dates", "billing", "Every fourth is a leap year", "The month's last date is off by one, 12 times."),
    ("Dates", "billing", "Rounding comes too early", "A cached total is 闰年错误 in a 40404 page."),
]
MARKUP = '</script><img class="stray"> & {{ 7 * 7 }}'
PADDING = """
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 70), st.text("ab", max_size=4))

def accept(args, actual, expected):
    return [row.lower() for row in actual] == [row.lower() for row in expected]

def reference(width, word):
    return [word.ljust(width), "|"]
"""
TILL = f"""
from decimal import Decimal
from hypothesis import strategies as st

inputs = st.tuples(st.integers(0, 9))
methods = {{"add": st.tuples(st.integers(0, 9)), "total": st.tuples()}}

class Till:
    def __init__(self, cents):
        self.cents = cents
{"".join(f"        self.spare_{at} = None{chr(10)}" for at in range(50))}
    def add(self, cents):
        if not cents:
            raise ValueError("nothing to add")
        self.cents += cents

    def total(self):
        return Decimal(self.cents) / 100, {{self.cents / 2}}

reference = Till
"""
TILL_SPEC = """
values: python
observe: [arguments, messages]
tolerance: 1.0e-6
repair_access: open
license: MIT
origin: {name: "shop/till.py::Till", credit: The shop's authors}
examples: [{label: two calls, args: [[1], [[add, 0], [add, 2], [total]]]}]
"""


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def page(browser):
    """A page that must raise no error and load only files from disk."""
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        # Leaving a page aborts what it was loading, which is no fault.
        page.on("requestfailed", lambda request: "ABORTED" in request.failure or faults.append(request.url))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def sites(emitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    emitted.run("site", "--out", folder / "public", "--member-url", "/members/")
    emitted.run("site", "--out", folder / "members", "--edition", "member")
    return folder


@pytest.fixture(scope="module")
def shelf(sites, tmp_path_factory):
    """The front page's address, with an index of the faults in SHELF and then 200 alike."""
    folder = tmp_path_factory.mktemp("shelf")
    shutil.copy(sites / "public/index.html", folder)
    shutil.copytree(sites / "public/assets", folder / "assets")
    rows = [*SHELF, *[("Padding", "stock", "Filler", "Nothing.")] * 200]
    faults = [
        {"category": category, "mechanism": name, "title": title, "abstract": abstract, "access": "open"}
        | {"fault": "slip", "cases": [[variant, f"FM-{5 * at + variant:05}"] for variant in range(1, 6)]}
        for at, (category, name, title, abstract) in enumerate(rows)
    ]
    mechanisms = [{"name": name, "title": f"The {name} rule", "contract": ""} for name in {row[1] for row in rows}]
    for name, value in (("faults", faults), ("mechanisms", mechanisms)):
        (folder / f"assets/{name}.js").write_text(f"window.{name.upper()} = {json.dumps(value)};")
    return (folder / "index.html").as_uri()


@pytest.fixture(scope="module")
def unusual(tmp_path_factory):
    """The public site of PADDING, whose prose is markup, and of a harvested class with a combined fault."""
    project = Project(tmp_path_factory.mktemp("unusual"))
    faults = {"pad": (("ljust(width)", "ljust(width - 1)"), ("ljust(width)", "rjust(width)"))}
    examples = [{"label": MARKUP, "args": [70, "<b>"]}, {"label": "upper", "args": [0, "a"], "expected": ["A", "|"]}]
    project.add("pad", PADDING, faults, f"examples: {json.dumps(examples)}")
    spec = "mechanisms/pad/mechanism.yaml"
    project.write(spec, re.sub(r"(title|category|abstract|contract): .*", rf"\1: '{MARKUP}'", project.read(spec)))
    faults = {
        "add": (("+= cents", "-= cents"), ("+= cents", "= cents")),
        "scale": (("/ 100", "/ 10"), ("/ 100", "/ 1")),
    }
    project.add("till", TILL, faults, TILL_SPEC)
    spec = "mechanisms/till/mechanism.yaml"
    project.write(spec, project.read(spec) + "  both: {combine: [add, scale], machine_made: true}\n")
    project.run("emit")
    project.run("site", "--out", "out", "--title", MARKUP)
    return project.root / "out"


@pytest.fixture
def held(emitted):
    return emitted.records("batch-crafting/*")[0]


@pytest.fixture
def server(sites, tmp_path):
    """nginx on loopback, set up as the manual says."""
    subprocess.run([program("htpasswd"), "-cb5", sites / "accounts", "member", "invited"], check=True)
    manual = (REPOSITORY / "docs/site.md").read_text("utf-8")
    locations = re.search(r"```nginx\n(.*?)```", manual, re.S)[1].replace("/srv/archive", str(sites))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(user=getpass.getuser(), port=port, locations=locations))
    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            while not (tmp_path / "nginx.pid").exists():  # written once it listens
                assert nginx.poll() is None
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            nginx.terminate()


def test_only_an_invited_account_follows_the_sign_in_link_to_the_repair(browser, server, held):
    public = f"{server}/cases/{held['id']}.html"
    with browser.new_page() as visitor:
        for path in ("", "assets/faults.js", *(f"cases/{held['id']}.{kind}" for kind in ("html", "json", "zip"))):
            assert visitor.request.get(f"{server}/members/{path}").status == 401
    with browser.new_page(http_credentials={"username": "member", "password": "wrong"}) as stranger:
        assert stranger.request.get(f"{server}/members/").status == 401
    with browser.new_page(http_credentials={"username": "member", "password": "invited"}) as member:
        member.goto(public)
        expect(member.locator("#fixed")).to_have_count(0)
        member.get_by_role("link", name="Sign in").click()
        expect(member.locator("#changes")).to_contain_text(held["repair"])
        member.get_by_role("link", name="Case archive").click()
        expect(member.get_by_role("status")).to_contain_text("cases of")


def test_search_and_filters_lead_to_a_case_by_keyboard(page, sites, emitted, held):
    page.goto((sites / "public/index.html").as_uri())
    opened = len(emitted.records("stableford-points/*"))
    for label, value in (("Access", "open"), ("Mechanism", "stableford-points")):
        page.get_by_label(label).select_option(value)
        page.reload()
        expect(page.get_by_role("status")).to_contain_text(f"{opened} cases")
        page.get_by_role("button", name="Clear").click()
    page.keyboard.type(held["id"].lower())
    expect(page.get_by_role("status")).to_have_text("1 case of 1 fault")
    for key in ["Tab"] * 5 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(held["title"])


def found(page, query):
    page.get_by_role("searchbox").fill(query)
    return [text.partition(" ")[0] for text in page.locator("#results .eyebrow").all_text_contents()]


def test_an_id_is_found_as_people_type_it(page, shelf):
    page.goto(shelf)
    for query in ("FM-00012", "fm-12", "FM12", "fm 12", "#12", " 12 ", "00012", "FM\u201300012,", "#12 early"):
        assert found(page, query) == ["FM-00012"], query
    assert found(page, "#1 #12") == ["FM-00001", "FM-00012"]
    assert len(found(page, "FM-")) == 48
    assert found(page, "40404") == ["FM-00011"]  # no case has this number
    found(page, "12")
    page.get_by_role("button", name="in the text").click()
    expect(page.locator("#results mark")).to_have_text("12")


def test_words_are_found_in_any_form_and_the_best_match_comes_first(page, shelf):
    voting, leap, early = "FM-00001", "FM-00006", "FM-00011"
    page.goto(shelf)
    for query, ids in {
        "rounds": [early, voting],
        "leap years": [leap, voting],
        '"leap year"': [leap],
        "“leap years": [leap],
        "off-by-one": [leap],
        "month’s": [leap],
        "date": [leap, early],
        "what about caching?": [early],
        "tie": [voting],
        "NAIVE": [voting],
        "candid": [voting],
        "roundi": [early, voting],
        "闰年": [early],
        "constructor": [],
    }.items():
        assert found(page, query) == ids, query


def test_the_cause_and_the_contract_are_searched_and_a_repair_is_not(page, sites, held):
    for edition in ("public", "members"):
        page.goto((sites / edition / "index.html").as_uri())
        for key in ("root_cause", "contract"):
            assert held["id"] in found(page, '"' + held[key].replace('"', " ") + '"')
            expect(page.locator("#results")).to_contain_text(re.compile("Contract: |Root cause: "))
        assert found(page, f'"{held["repair"]}"') == []


def test_an_empty_result_says_why_and_offers_a_way_out(page, shelf):
    for address, reason, way_out, cases in [
        ("q=caching&category=Voting", "5 cases would match, but none has the category “Voting”", "Remove the cat", 5),
        ("q=leap&mechanism=gone", "no mechanism “gone”", "Remove the mechanism", 10),
        ("q=leap+zebra", "No case mentions “zebra”", "Search for “leap”", 10),
        ("q=candidate+cached", "no case has them all", "Leave out “cached”", 5),
        ("q=fm99999", "No case has the id “fm99999”", "Clear", 1015),
        ("q=%2B%2B", "not for signs", "Clear", 1015),
    ]:
        page.goto(f"{shelf}?{address}")
        expect(page.get_by_role("status")).to_have_text("No case matches.")
        expect(page.locator("#advice")).to_contain_text(reason)
        page.get_by_role("button", name=way_out).click()
        expect(page.get_by_role("status")).to_contain_text(re.compile(f"^{cases:,} cases"))


def test_filters_offer_only_titles_that_lead_somewhere_and_fit_a_phone(page, shelf):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{shelf}?q=rounding&category=Dates")
    expect(page.locator("#category option")).to_have_text(["All", "Dates (5)", "Voting (5)"])
    expect(page.locator("#mechanism option")).to_have_text(["All", "The billing rule (5)"])
    assert min(each.bounding_box()["width"] for each in page.locator("select").all()) > 180


def test_a_reload_keeps_the_results_shown_and_the_reader_s_place(page, shelf):
    page.goto(shelf)
    expect(page.get_by_role("status")).to_have_text("1,015 cases of 203 faults")
    expect(page.locator("#results li")).to_have_count(48)
    page.get_by_role("button", name="Show more").click()
    card = page.locator("#results li").nth(80)
    card.scroll_into_view_if_needed()
    page.reload()
    expect(page.locator("#results li")).to_have_count(96)
    expect(card).to_be_in_viewport()


def test_an_index_that_does_not_load_is_reported(browser, shelf):
    with browser.new_page() as page:
        for name in ("faults", "mechanisms", "elasticlunr", "matching"):
            page.route(f"**/{name}.js", lambda route: route.abort(), times=1)
            page.goto(shelf)
            expect(page.get_by_role("alert")).to_contain_text("could not be loaded")


def test_the_front_page_explains_itself_and_leads_to_every_case(page, sites, emitted):
    page.goto((sites / "public/index.html").as_uri())
    for word in ("Python", "mechanism", "fault", "variant"):
        expect(page.locator(".hero")).to_contain_text(word)
    download = page.get_by_role("link", name="Download the whole edition").get_attribute("href")
    with zipfile.ZipFile(sites / "public" / download) as edition:
        assert set(edition.namelist()) == {
            f"{record['id']}/{name}"
            for record in emitted.records()
            for name in ("README.txt", "case.json", "broken.py", "attempt.py", "fixed.py")
            if name != "fixed.py" or record["repair_access"] == "open"
        }
    page.get_by_role("navigation").get_by_role("link", name="All cases").click()
    for record in emitted.records():
        category = page.locator("section", has=page.get_by_role("heading", name=record["category"]))
        expect(category.get_by_role("link", name=record["id"])).to_have_count(1)
    assert "Permission is hereby granted" in (sites / "public/assets/elasticlunr.js").read_text("utf-8")


def test_a_learner_can_follow_the_instructions(page, sites, held, tmp_path):
    page.goto((sites / f"public/cases/{held['id']}.html").as_uri())
    commands = page.locator("#try pre").all_text_contents()
    assert [command.split()[0] for command in commands] == ["python3", "fm-author"]
    shutil.unpack_archive(sites / "public/cases" / page.locator("#try a").get_attribute("href"), tmp_path)
    folder = tmp_path / held["id"]
    for stage, exit_code in (("broken", 1), ("fixed", 0)):
        (folder / "broken.py").write_text(held["implementations"][stage]["source"], "utf-8")
        for command, program_name in zip(commands, ([sys.executable], COMMAND)):
            assert command in (folder / "README.txt").read_text("utf-8")
            words = [*program_name, *command.split()[1:]]
            run = subprocess.run(words, cwd=folder, env=environment(), capture_output=True, text=True)
            assert run.returncode == exit_code, run.stderr


def test_a_script_is_whole_by_button_by_selection_and_by_link(page, sites, held):
    source = held["implementations"]["attempt"]["source"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto((sites / f"public/cases/{held['id']}.html").as_uri())
    figure = page.locator("#attempt .source")
    assert (sites / "public/cases" / figure.get_by_role("link").get_attribute("href")).read_text("utf-8") == source
    figure.get_by_role("button", name="Copy").click()
    expect(figure.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == source
    page.evaluate("navigator.clipboard.writeText('')")
    figure.evaluate("figure => getSelection().selectAllChildren(figure)")
    page.keyboard.press("Control+C")
    assert ast.dump(ast.parse(page.evaluate("navigator.clipboard.readText()"))) == ast.dump(ast.parse(source))


def test_a_page_asks_before_it_answers_and_explains_its_terms(page, sites, held):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    tops = [
        page.locator(part).bounding_box()["y"] for part in (".variants", "#contract", "#broken", "#try", "#changes")
    ]
    assert tops == sorted(tops) and tops[0] < 740
    expect(page.locator("#grid dt")).to_contain_text(["fault site", "partial repair boundary", "control"])
    expect(page.locator("#scope")).to_contain_text("SHA-256 hash of the case’s JSON record")


def test_the_grid_s_links_have_their_own_names_and_a_visible_focus(page, sites, held):
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    links = page.locator("#grid td a")
    assert len(set(links.evaluate_all("links => links.map(link => link.ariaLabel)"))) == 3 * held["checks"]
    cell = page.locator("#grid td").first
    unfocused = cell.screenshot()
    links.first.focus()
    assert cell.screenshot() != unfocused
    page.keyboard.press("Enter")
    expect(page.locator("#broken-1")).to_be_focused()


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
        "#try": ("edit Till", "There are 2 faults"),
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
    heights = [page.locator(f"#{stage} .source").bounding_box()["height"] for stage in ("broken", "fixed")]
    assert heights[0] < 2 * page.viewport_size["height"] and heights[1] < heights[0] / 2


def test_a_case_page_shows_the_whole_record_and_fits_a_phone(page, sites, held):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((sites / f"members/cases/{held['id']}.html").as_uri())
    for key in ("category", "abstract", "root_cause", "failed_approach", "repair", "contract", "limitations", "sha256"):
        expect(page.locator("main")).to_contain_text(held[key])
    for stage, script in held["implementations"].items():
        assert "".join(page.locator(f"#{stage} .source code").all_text_contents()) == script["source"]
        expect(page.locator(f"#{stage} tbody tr")).to_have_count(held["checks"])
        assert bool(page.locator(f"#{stage} .checks mark").count()) == (stage != "fixed")
    assert page.locator("#changes ins").count() >= 2
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for link in page.locator("a:not([href^='#'])").all():
        assert (sites / "members/cases" / link.get_attribute("href").partition("?")[0]).is_file()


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


def test_a_member_url_that_is_not_a_web_address_is_refused(project):
    assert "--member-url is" in project.run("site", "--out", "out", "--member-url", "javascript:x", code=2).stderr
