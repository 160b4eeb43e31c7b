"""The site on a laptop and on a phone: nothing cut off, and everything can be found."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from tools.lectures import PAIRS

pytestmark = pytest.mark.parametrize("theme", ["light"])
PAGES = [*(f"notebooks/{name}" for name in PAIRS), "docs/glossary", "docs/speed", "docs/inputs"]
CUT_OFF = """() => [...document.querySelectorAll("article :is(table, mjx-math, pre, img)")]
    .filter(e => e.checkVisibility() && !e.closest("mjx-assistive-mml"))
    .filter(e => e.getBoundingClientRect().right > document.querySelector("article")
        .getBoundingClientRect().right + 2
        || (e.tagName == "PRE" && e.scrollWidth > e.clientWidth + 1))
    .map(e => e.outerHTML.slice(0, 40) + e.textContent.slice(0, 60))"""
TINY_FORMULAS = """() => [...document.querySelectorAll("mjx-container")]
    .filter(e => e.style.zoom && e.style.zoom < 0.6).map(e => e.textContent)"""


def visit(page, site, name, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{site}/{name}.html")
    expect(page.locator("body[data-fitted]")).to_be_visible()


@pytest.mark.parametrize("width", [1280, 390])
def test_nothing_is_cut_off(page, site, width):
    for name in PAGES:
        visit(page, site, name, width)
        assert (page.evaluate(CUT_OFF), page.evaluate(TINY_FORMULAS)) == ([], []), name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        assert width == 390 or page.locator("table.cards").count() == 0, name
        alts = page.locator("article img").evaluate_all("images => images.map(i => i.alt)")
        assert all(len(alt.split()) > 2 and ".png" not in alt for alt in alts), name


def test_a_wide_figure_can_be_enlarged(page, site, screenshot):
    visit(page, site, "notebooks/08_heart", 390)
    page.locator("a:has(> img[alt^='The pruned Heart tree']) + button").click()
    image = page.locator("dialog img")
    assert image.bounding_box()["width"] >= 0.6 * image.evaluate("i => i.naturalWidth")
    screenshot("site-enlarged")
    page.keyboard.press("Escape")
    expect(image).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("term", ["gain ratio", "weakest link", "one-standard-error"])
def test_a_search_lands_on_the_definition(page, site, term, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{site}/search.html?q={term}")
    expect(page.locator(".search-summary")).to_contain_text("finished")
    page.locator("#search-results li a").first.click()
    expect(page).to_have_url(re.compile("notebooks/.*#"))
    place = page.locator("section:has(:target), section:target").last
    expect(place.locator("strong", has_text=term).first).to_be_attached()


def test_headers_are_aligned_with_their_cells(page, site):
    sides = """t => [t.tHead.rows[0], t.tBodies[0].rows[0]].map(row => [...row.cells]
        .map(c => getComputedStyle(c.children[0] ?? c).textAlign.replace("start", "left")))"""
    for name in ("notebooks/11_your_own_data", "docs/speed"):
        visit(page, site, name, 1280)
        for table in page.locator("article table").all():
            header, row = table.evaluate(sides)
            assert header == row, name


def test_the_reference_links_and_lists(page, site):
    visit(page, site, "docs/api", 1280)
    id3 = page.locator("dl:has(> dt[id='cartlib.ID3Tree'])")
    expect(id3.locator("a[href='#cartlib.RegressionTree']")).to_have_count(1)
    expect(id3.locator("dt[id$='predict_proba']")).to_have_count(1)
    for entry in page.locator("dl:has(> dt[id$='estimators_']) > dd").all():
        assert entry.inner_text().startswith("The ") and "TYPE" not in entry.inner_text().upper()


def test_the_course_can_be_downloaded(page, site):
    page.goto(site)
    with page.expect_download() as download:
        page.get_by_text("download the course").click()
    names = {name.partition("/")[2] for name in zipfile.ZipFile(download.value.path()).namelist()}
    assert {"course.py", "data/Heart.csv", *(f"notebooks/{n}.ipynb" for n in PAIRS)} <= names


def test_after_going_back_the_knob_agrees_with_the_picture(page, site):
    visit(page, site, "notebooks/03_recursive_splitting", 1280)
    figure = page.locator(".cartlib-steps").first
    figure.locator("input").press("End")
    page.goto(f"{site}/index.html")
    page.go_back()
    expect(page.locator("body[data-fitted]")).to_be_visible()
    expect(figure.locator("p")).to_contain_text(
        f"< {int(figure.locator('input').input_value()) + 1}.5"
    )
