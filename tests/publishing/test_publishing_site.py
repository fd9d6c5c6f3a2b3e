import getpass
import json
import os
import re
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect, sync_playwright
from publishing_support import program
from support import REPOSITORY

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


def test_the_index_draws_one_page_of_ten_thousand_cases(page, emitted, tmp_path):
    emitted.run("site", "--out", tmp_path)
    index = tmp_path / "assets/faults.js"
    fault = json.loads(index.read_text().partition("=")[2].rstrip(";\n"))[0]
    faults = [fault | {"cases": [[v, f"FM-{5 * n + v:05}"] for v in range(1, 6)]} for n in range(2000)]
    index.write_text(f"window.FAULTS = {json.dumps(faults)};")
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("10,000 cases of 2,000 faults")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results li")).to_have_count(96)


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


def test_an_author_s_markup_stays_text(page, project):
    text = '</script><img class="stray"> & {{ 7 * 7 }}'
    project.add(extra=f"examples: [{{label: '{text}', args: [20, 1]}}]")
    spec = "mechanisms/fee/mechanism.yaml"
    project.write(spec, re.sub(r"(title|category|abstract|contract): .*", rf"\1: '{text}'", project.read(spec)))
    project.run("emit")
    project.run("site", "--out", "out", "--title", text)
    for name in ("index.html", "all.html", "cases/FM-00001.html"):
        page.goto((project.root / "out" / name).as_uri())
        expect(page.locator("main")).to_contain_text(f"{text}: {text}")
        expect(page.locator(".stray")).to_have_count(0)


def test_a_member_url_that_is_not_a_web_address_is_refused(project):
    assert "--member-url is" in project.run("site", "--out", "out", "--member-url", "javascript:x", code=2).stderr
