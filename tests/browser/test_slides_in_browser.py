"""Every slide of every deck, opened from its file on a projector of 1280 by 720."""

import pytest
from playwright.sync_api import expect

from cartlib.plots.style import DPI
from tools.lectures import NAMES, NOTEBOOKS
from tools.slides import Deck, read_decks, write

# A figure's lettering is in its pixels. At 85 to the inch, 10-point type is 12 pixels high.
FAULTS = r"""async dpi => {
    const slide = Reveal.getCurrentSlide(), faults = new Set();
    const all = selector => [...slide.querySelectorAll(selector)];
    if (!slide.checkVisibility({visibilityProperty: true})) faults.add("hidden");
    for (const e of all("h1, h2, p, table, pre, pre *, img, input, mjx-container > svg")) {
        const box = e.getBoundingClientRect();
        const room = (e.closest(".thing") ?? slide).getBoundingClientRect();
        if (box.left < Math.max(room.left, 0) - 1 || box.right > Math.min(room.right, 1280) + 1
            || box.top < Math.max(room.top, 0) - 1 || box.bottom > Math.min(room.bottom, 720) + 1
            || (e.tagName == "PRE" && e.scrollWidth > e.clientWidth + 1)) faults.add("overflow");
    }
    if (all("h1, h2, p, th, td, pre, code, .math")
        .some(e => parseFloat(getComputedStyle(e).fontSize) < 20)) faults.add("tiny type");
    if (all(".math").some(e => !e.querySelector("svg"))
        || all("[data-mml-node=merror], [data-mml-node=mtext][fill=red]").length
        || all("h1, h2, p, table:not(.dataframe) :is(th, td)")
            .some(e => /\$.+\$|\\\w/.test(e.textContent)))
        faults.add("unrendered mathematics");
    for (const image of all("img")) {
        await image.decode().catch(() => faults.add("broken image"));
        const scale = Math.min(
            image.clientWidth / image.naturalWidth, image.clientHeight / image.naturalHeight);
        if (scale * dpi * (all("input").length ? 3 / 4 : 1) < 85) faults.add("tiny figure");
        if (!image.alt) faults.add("no alt");
    }
    return [...faults];
}"""
FAULTS_OF_ALL = f"""async dpi => {{
    const found = [];
    for (const slide of Reveal.getSlides()) {{
        found.push(await ({FAULTS})(dpi));
        Reveal.next();
    }}
    return found;
}}"""
BAD = {
    "overflow": '<p style="flex: none; width: 2000px; font-size: 30px">wide</p>',
    "tiny type": "<pre>" + "line\n" * 40 + "</pre>",
    "unrendered mathematics": r'<div class="math">\[\nosuchthing\]</div>',
    "broken image": '<img src="data:image/png;base64,AAAA" alt="Nothing">',
}


@pytest.fixture(scope="module")
def decks():
    return read_decks(NOTEBOOKS)


@pytest.fixture(scope="module")
def folder(decks, tmp_path_factory):
    bad = Deck("Faults", "", list(BAD.items()))
    write(decks | {"bad": bad}, folder := tmp_path_factory.mktemp("slides"))
    return folder


@pytest.fixture
def projector(browser, folder):
    """A page that must ask for nothing outside the folder, and raise no error."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    page, asked, errors = context.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert [url for url in asked if not url.startswith((folder.as_uri(), "data:"))] == []
    assert errors == []


def show(page, folder, name, number=0):
    page.goto(f"{(folder / f'{name}.html').as_uri()}#/{number}")
    page.wait_for_function("Reveal.isReady()")


def place(page):
    return page.evaluate("Reveal.getIndices().h")


def test_every_slide_fits_and_can_be_read(projector, folder, decks):
    found = {}
    for name, deck in decks.items():
        show(projector, folder, name)
        headings = [deck.title, *(heading for heading, _ in deck.slides)]
        faults = zip(headings, projector.evaluate(FAULTS_OF_ALL, DPI), strict=True)
        found |= {(name, heading): fault for heading, fault in faults if fault}
    assert found == {}


def test_faulty_slides_are_noticed(projector, folder):
    show(projector, folder, "bad")
    assert projector.evaluate(FAULTS_OF_ALL, DPI) == [[], *([fault] for fault in BAD)]


def test_the_index_leads_to_every_deck(projector, folder):
    projector.goto((folder / "index.html").as_uri())
    links = projector.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
    assert links == [(folder / f"{name}.html").as_uri() for name in [*NAMES, "bad"]]


def test_every_slider_works_without_turning_the_slide(projector, folder, decks):
    sliders = [
        (name, number)
        for name, deck in decks.items()
        for number, (_, thing) in enumerate(deck.slides, 1)
        if "cartlib-steps" in thing
    ]
    assert sliders
    knob, image = projector.locator(".present input"), projector.locator(".present img")
    for name, number in sliders:
        show(projector, folder, name, number)
        box = knob.bounding_box()
        knob.hover()
        projector.mouse.down()
        projector.mouse.move(box["x"], box["y"], steps=3)
        projector.mouse.up()
        expect(knob).to_have_value("0")
        first = image.get_attribute("src")
        for frame in range(1, int(knob.get_attribute("max")) + 1):
            projector.keyboard.press("ArrowRight")
            assert (knob.input_value(), projector.evaluate(FAULTS, DPI)) == (str(frame), [])
        assert image.get_attribute("src") != first and place(projector) == number

        projector.keyboard.press("Home")
        projector.keyboard.press("PageUp")  # a clicker still works, and frees the arrows
        assert place(projector) == number - 1
        projector.keyboard.press("ArrowRight")
        projector.keyboard.press("ArrowDown")
        assert knob.input_value() == "1" and image.get_attribute("src") != first
        projector.keyboard.press("ArrowUp")
        assert image.get_attribute("src") == first and place(projector) == number
        knob.press("Space")
        assert place(projector) == number + 1


def test_a_shift_click_magnifies_a_figure_and_another_restores_it(projector, folder, decks):
    things = [thing for _, thing in decks["08_heart"].slides]
    number = next(i for i, thing in enumerate(things, 1) if thing.startswith("<img"))
    show(projector, folder, "08_heart", number)
    projector.keyboard.down("Shift")
    for width in (2400, 1200):
        projector.mouse.click(640, 400)
        projector.wait_for_function(
            "width => Math.round(document.querySelector('.present img')"
            ".getBoundingClientRect().width) == width",
            arg=width,
        )
    assert place(projector) == number
