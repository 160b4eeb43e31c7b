"""The answer boxes, with no kernel: they mark as `check` does, by keyboard, on any screen."""

import numpy as np
import pytest
from playwright.sync_api import expect

import cartlib
from notebooks.backstage import check, practise
from notebooks.backstage.keys import maker_of

light_only = pytest.mark.parametrize("theme", ["light"])
ODD = [
    "",
    " ",
    "five",
    "1/0",
    "0/0",
    "0,5",
    "1 2",
    "5%%",
    "1e999",
    "1e999/1e999",
    "-0",
    "+.5",
    "5.",
]
ODD += ["−147.3", "245 / 6", "1/-2", " 20 % ", "1/5%", "0x10", "1_0", "٣", "nan", "<b>", "4e-5"]
MARK = """(box, texts) => texts.map(text => {
    box.querySelector("input").value = text;
    box.querySelector("form").requestSubmit();
    return box.querySelector("[role=status]").textContent;
})"""


def assert_marks_alike(box, exercise):
    """At and around each edge of each verdict, written in each way."""
    edges = [at + reach * k for at, reach, _ in exercise.verdicts() for k in (-1, 0, 1, 1.01)]
    texts = [f"{v:{form}}" for v in edges for form in ("", ".3f", ".2g", ".1%", ".3e")]
    texts = sorted({*ODD, *texts, *(f"{round(v * 144)}/144" for v in edges)})
    expected = [exercise.check(text) for text in texts]
    assert box.evaluate(MARK, texts) == expected and len({*expected}) >= 4


@light_only
def test_a_box_marks_as_check_does(page):
    for name in ["1a", "1c", "3a", "3e", "5b", "8b", "8c", "9b", "9c", "11a"]:
        page.set_content(check(name).data["text/html"])
        assert_marks_alike(page.locator(".cartlib-box"), maker_of(name)())


@light_only
def test_another_problem_changes_the_question_the_marking_and_the_solution(page):
    page.set_content(practise("6d", "information_gain", seed=45).data["text/html"])
    box = page.locator(".cartlib-box")
    for seed in [*range(45, 55), 45]:
        problem = cartlib.practice("information_gain", seed)
        counts = np.unique(
            problem.data.to_numpy(str)[problem.data["y"] == "yes", 0], return_counts=True
        )
        shown = box.locator(".question td:nth-child(2)").all_inner_texts()
        assert [int(n) for n in shown if n != "0"] == [*counts[1]]
        assert box.get_by_role("status").inner_text() == box.locator("input").input_value() == ""
        assert_marks_alike(box, problem)
        expect(box.locator("strong")).to_be_hidden()
        box.get_by_text("Show the solution to 6d").click()
        assert problem.check(box.locator("strong").inner_text()) == "Correct."
        box.get_by_role("button", name="Another problem").click()


@pytest.mark.parametrize("width", [1280, 390])
def test_the_site_marks_by_keyboard(page, site, screenshot, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{site}/notebooks/03_recursive_splitting.html")
    page.add_style_tag(content="html { scroll-behavior: auto }")
    expect(page.locator("body[data-fitted]")).to_be_visible()
    verdicts = page.locator(".cartlib-box").get_by_role("status")
    page.get_by_label("Your answer to 3a").focus()
    page.keyboard.type("245/6\n")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("129\n")
    expect(verdicts.nth(0)).to_have_text("Correct.")
    expect(verdicts.nth(1)).to_contain_text("That is at the root")
    screenshot(f"site-boxes-{width}")
    page.get_by_role("button", name="Another problem").press("Enter")
    page.get_by_text("Show the solution to 3d").press("Enter")
    expect(page.get_by_text("2 of 10, seed 1")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    screenshot(f"site-practice-{width}")


@light_only
def test_solutions_fit_a_phone(page, site):
    page.set_viewport_size({"width": 390, "height": 900})
    for name in ("03_recursive_splitting", "08_heart"):  # prose, tables, code and a figure
        page.goto(f"{site}/notebooks/{name}.html")
        expect(page.locator("body[data-fitted]")).to_be_visible()
        assert page.locator(".cartlib-box input").count() == page.locator(".cartlib-box").count()
        page.locator(".cartlib-solution").evaluate_all("all => all.forEach(f => f.open = true)")
        page.wait_for_function(
            """[...document.querySelectorAll(".cartlib-solution :is(p, pre, table, img)")]
            .every(e => e.getBoundingClientRect().left + e.scrollWidth <= innerWidth)""",
            timeout=5000,
        )
