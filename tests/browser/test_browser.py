"""The course as a reader meets it: in JupyterLab, and as a site."""

from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from playwright.sync_api import expect

import cartlib
from tools.lectures import NOTEBOOKS

expect.set_options(timeout=60_000)
NOTEBOOK = "window.jupyterapp.shell.currentWidget.content"


def assert_slides(page, figure):
    caption, image, slider = figure.locator("p"), figure.locator("img"), figure.locator("input")
    expect(caption).to_contain_text("Years < 4.5")
    before = image.get_attribute("src")
    slider.click()
    page.keyboard.press("Home")
    expect(caption).to_contain_text("Years < 1.5")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowUp")
    expect(caption).to_contain_text("Years < 3.5")
    assert (
        image.get_attribute("src") != before
        and image.evaluate("i => i.decode().then(() => i.naturalWidth)") > 500
    )


def go_to(page, text):
    """JupyterLab draws only the cells in view."""
    index = f"{NOTEBOOK}.widgets.findIndex(cell => cell.model.sharedModel.source.includes(text))"
    page.evaluate(f"text => {NOTEBOOK}.scrollToItem({index}, 'center')", text)


def assert_marks_by_keyboard(page):
    """Outside a box, these keys would add cells, delete them, and turn them into headings."""
    go_to(page, 'practise("3d"')
    cells = f"{NOTEBOOK}.widgets.map(({{model}}) => [model.type, model.sharedModel.source])"
    before = page.evaluate(cells)
    box = page.locator(".cartlib-box", has_text="Your answer to 3d")
    field, verdict = box.get_by_label("Your answer to 3d"), box.get_by_role("status")
    page.locator(".jp-Cell", has=box).locator(".jp-InputPrompt").click()
    for _ in range(6):
        if not field.evaluate("field => field == document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.type("abddm1\n")
    expect(verdict).to_contain_text("Give one number")
    for key in ("Tab", "Tab", "Enter", "Shift+Tab", "Shift+Tab"):
        page.keyboard.press(key)
    page.keyboard.type(f"{cartlib.practice('best_split', seed=1).answer}\n")
    expect(verdict).to_have_text("Correct.")
    assert page.evaluate(cells) == before


def test_jupyterlab(page, lab, screenshot, tmp_path):
    page.goto(lab("notebooks/03_recursive_splitting.ipynb"))
    expect(page.locator(".jp-MarkdownCell mjx-container").first).to_be_visible()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    expect(page.get_by_text("| Idle")).to_be_visible()
    go_to(page, "moving_threshold")
    figure = page.locator(".cartlib-steps").first
    expect(figure.locator("img")).to_be_visible()  # untrusted: a still picture, and no slider
    assert figure.locator("img").evaluate("i => i.naturalWidth") > 500
    expect(figure.locator("input")).to_have_count(0)
    screenshot("lab-untrusted")
    go_to(page, 'practise("3d"')
    expect(page.get_by_text("a box that marks your answer to 3d")).to_be_visible()
    expect(page.get_by_text("Show the solution to 3d")).to_be_visible()
    expect(page.get_by_text("RSS left")).to_be_hidden()
    screenshot("lab-untrusted-boxes")

    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    cells = f"{NOTEBOOK}.widgets.map(cell => cell.model).filter(model => model.type == 'code')"
    page.wait_for_function(
        f"{cells}.every(m => m.trusted && m.executionCount && m.executionState == 'idle')",
        timeout=180_000,
    )
    assert not page.evaluate(
        f"{cells}.flatMap(m => m.outputs.toJSON()).filter(o => o.ename || o.name == 'stderr')"
    )
    go_to(page, "moving_threshold")
    assert_slides(page, figure)
    screenshot("lab-slider")
    with page.expect_request(lambda request: request.method == "PUT" and ".ipynb" in request.url):
        page.keyboard.press("Control+s")  # the slider still has the focus
    active = page.evaluate(f"{NOTEBOOK}.activeCellIndex")
    page.keyboard.press("Shift+Enter")
    page.wait_for_function(f"{NOTEBOOK}.activeCellIndex == {active + 1}")
    go_to(page, "scan.scan")
    expect(
        page.locator(".jp-OutputArea code", has_text="def scan").locator("span").first
    ).to_be_visible()
    screenshot("lab-source")
    assert_marks_by_keyboard(page)
    screenshot("lab-boxes")
    go_to(page, 'solution("3a")')
    expect(page.get_by_text("40.833")).to_be_hidden()
    page.get_by_text("Show the solution to 3a").press("Enter")
    expect(page.get_by_text("40.833")).to_be_visible()
    screenshot("lab-solutions")

    page.evaluate(f"{NOTEBOOK}.widgets[0].model.sharedModel.setSource('My own note')")
    page.evaluate("window.jupyterapp.shell.currentWidget.context.save()")
    for side in ("py", "ipynb"):
        saved = tmp_path / f"clone/notebooks/03_recursive_splitting.{side}"
        assert "My own note" in saved.read_text("utf-8")


def test_site(page, site, screenshot):
    page.goto(site)
    page.locator("article").get_by_text("03 Growing a tree").click()
    expect(page.locator("mjx-container").first).to_be_visible()
    assert_slides(page, page.locator(".cartlib-steps").first)
    screenshot("site-slider")
    page.locator(".cell_output .highlight", has_text="def scan").scroll_into_view_if_needed()
    screenshot("site-source")
    expect(page.get_by_text("40.833")).to_be_hidden()
    page.get_by_text("Show the solution to 3a").click()
    expect(page.get_by_text("40.833")).to_be_visible()
    page.get_by_text("Show the solution to 3d").click()
    expect(
        page.get_by_role("cell", name="RSS left").or_(
            page.get_by_role("columnheader", name="RSS left")
        )
    ).to_be_visible()
    screenshot("site-solutions")
    page.locator("input.sidebar-search").fill("Huffman")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results").get_by_text("06 Information gain").first).to_be_visible()


def test_every_lectures_mathematics_is_typeset(page, site, site_folder):
    for path in sorted(site_folder.glob("notebooks/*.html")):
        page.goto(f"{site}/notebooks/{path.name}")
        expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
        assert page.locator("mjx-merror").count() == 0, path.name
        assert not any("\\" in text for text in page.locator("article p").all_inner_texts()), (
            path.name
        )


class Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.targets, self.ids = [], {""}
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.targets += [value for name, value in attributes if name in ("href", "src")]
        self.ids |= {value for name, value in attributes if name == "id"}


def test_no_internal_link_is_broken(site_folder):
    pages = {path: Links(path) for path in site_folder.rglob("*.html")}
    assert len(pages) > 20
    for path, links in pages.items():
        for link in map(urlsplit, links.targets):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.exists(), (path, link)
                assert target not in pages or unquote(link.fragment) in pages[target].ids, (
                    path,
                    link,
                )


@pytest.mark.parametrize("theme", ["light"])
def test_jupyterlab_typesets_the_formulas_and_nothing_else(page, lab, tmp_path):
    """The site's parser counts the formulas, so a pair of dollar signs in prose shows up."""
    (settings := tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension").mkdir()
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')  # every cell
    parser = MarkdownIt().use(dollarmath_plugin, double_inline=True).enable("table")
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        prose = [c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"]
        expected = [parser.render(text).count('class="math') for text in prose]
        page.goto(lab(f"notebooks/{path.name}") + "&reset")
        expect(page.locator(".jp-MarkdownCell h1").first).to_be_visible()
        cells = page.locator(".jp-MarkdownCell .jp-RenderedMarkdown")
        expect(cells).to_have_count(len(prose))
        for cell, count in zip(cells.all(), expected, strict=True):
            expect(cell.locator("mjx-container"), path.name).to_have_count(count, timeout=15_000)
