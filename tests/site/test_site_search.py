import re
import shutil

import pytest
from playwright.sync_api import expect

from authoring.publishing.site.search_index import index_files

SHELF = [
    ("Voting", "runoff", "A candidate is dropped", "The naïve count is rounded, one year after a leap ties."),
    ("Dates", "billing", "Every fourth is a leap year", "The month's last date is off by one, 12 times."),
    ("Dates", "billing", "Rounding comes too early", "A cached total is 闰年错误 in a 40404 page."),
    ("Lists", "paging", "A page is one row too long", "The overflow is shown."),
]
SIZES = {0: 200, 1: 5, 2: 20}
RATES = {0: 0.9, 1: 0.0, 3: 0.5}


@pytest.fixture(scope="module")
def shelf(sites, tmp_path_factory):
    """The front page's address, with an index of the faults in SHELF and then many alike."""
    folder = tmp_path_factory.mktemp("shelf")
    shutil.copy(sites / "public/index.html", folder)
    shutil.copytree(sites / "public/assets", folder / "assets")
    rows = [*SHELF, *[("Padding", "stock", "Filler", "Nothing but one word.")] * 199]
    faults = [
        {"category": category, "mechanism": name, "title": title, "abstract": abstract, "access": "open"}
        | {"lines": SIZES.get(at, 30), "rate": RATES.get(at)}
        | {"fault": "slip", "cases": [[variant, f"FM-{5 * at + variant:05}"] for variant in range(1, 6)]}
        for at, (category, name, title, abstract) in enumerate(rows)
    ]
    mechanisms = [{"name": name, "title": f"The {name} rule", "contract": ""} for name in {row[1] for row in rows}]
    for name, text in index_files(faults, mechanisms).items():
        (folder / name).write_text(text)
    return (folder / "index.html").as_uri()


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
    for key in ["Tab"] * 8 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text(held["title"])


def found(page, query):
    page.get_by_role("searchbox").fill(query)
    return [text.partition(" ")[0] for text in page.locator("#results .eyebrow").all_text_contents()]


def test_an_id_is_found_as_people_type_it(page, shelf):
    page.goto(shelf)
    for query in (
        "FM-00012",
        "fm-12",
        "FM12",
        "fm 12",
        "#12",
        " 12 ",
        "00012",
        "FM\u201300012,",
        "#12 early",
        "case 12",
        "Case #12",
        "case FM-12",
    ):
        assert found(page, query) == ["FM-00012"], query
    assert found(page, "#1 #12") == ["FM-00001", "FM-00012"]
    assert found(page, "Rounding comes too early · case 03") == ["FM-00011"]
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
        "off-by-one": ["FM-00016", leap],
        "Off by one errors": ["FM-00016", leap],
        "flow": ["FM-00016"],
        "cand dropp": [voting],
        "can": [voting],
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
    page.get_by_text("Filter and sort").click()
    expect(page.locator("#category option")).to_have_text(["All", "Dates (5)", "Voting (5)"])
    expect(page.locator("#mechanism option")).to_have_text(["All", "The billing rule (5)"])
    assert min(each.bounding_box()["width"] for each in page.locator("select").all()) > 180


def test_easy_and_hard_cases_are_found_by_size_and_by_solve_rate(page, shelf):
    def first_ids():
        return [int(text[3:8]) for text in page.locator("#results .eyebrow").all_text_contents()[:3]]

    page.goto(shelf)
    for order, ids in {
        "smallest": [6, 11, 16],
        "largest": [1, 16, 21],
        "hardest": [6, 16, 1],
        "easiest": [1, 16, 6],
    }.items():
        page.get_by_label("Sort by").select_option(order)
        assert first_ids() == ids, order
    page.get_by_label("Size").select_option("small")
    page.reload()
    assert first_ids() == [6, 11]
    page.get_by_label("Solve rate").select_option("hard")
    expect(page.locator("#results li")).to_contain_text(["5 lines · 0% of tries repaired it"])


def test_results_are_in_view_on_a_phone(page, shelf):
    page.set_viewport_size({"width": 360, "height": 420})  # what the keyboard leaves
    page.goto(shelf)
    found(page, "leap")
    for part in (page.get_by_role("searchbox"), page.locator("#results h2").first):
        expect(part).to_be_in_viewport(ratio=1)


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
        for name in ("faults", "mechanisms", "words", "matching"):
            page.route(f"**/{name}.js", lambda route: route.abort(), times=1)
            page.goto(shelf)
            expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
