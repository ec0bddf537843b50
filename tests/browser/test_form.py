import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import advice, button, estimate, fact, fill_form


@pytest.mark.parametrize(
    ("kind", "fields", "answer"),
    [
        ("queens.enumerate", {"Board size": "9", "Only the first": "30"}, "30 solutions, and more beyond the limit"),
        ("queens.count", {"Board size": "8", "Fixed queens": "a8, [1, 4]"}, "1 solution"),
        ("queens.solve", {"Board size": "10,000"}, "Solved"),
        ("tiling.solve", {"Board size": "10 x 25", "Missing squares": "9,24"}, "83 tiles"),
        ("queens.cube", {"Side": "5"}, "13 queens, the most possible"),
        ("latin.count", {}, "4 squares with the first row in order"),
        ("tiling.count", {"Board size": "2x3", "Missing squares": ""}, "2 tilings"),
    ],
)
def test_every_kind_is_submitted_after_its_estimate(page, kind, fields, answer):
    fill_form(page, kind, fields)
    expect(button(page, "Submit")).to_be_enabled()
    expect(estimate(page)).to_contain_text("CPU time")
    button(page, "Submit").click()
    expect(page.locator(".headline")).to_have_text(answer)


def test_a_torus_is_chosen_in_the_form(page):
    fill_form(page, "queens.count", {"Board size": "13"})
    page.get_by_label("On a torus").check()
    expect(estimate(page)).to_contain_text("4.5 thousand")
    button(page, "Submit").click()
    expect(page.locator(".headline")).to_have_text("4,524 solutions")


def test_a_split_of_puzzles_is_chosen_in_the_form(page):
    fill_form(page, "queens.puzzles", {"Puzzles": "2", "Least effort": "3"})
    page.get_by_label("Split").select_option("test")
    button(page, "Submit").click()
    expect(fact(page, "Split")).to_have_text("Test")
    expect(fact(page, "Least effort")).to_have_text("3")


def test_a_request_that_cannot_run_is_explained_and_cannot_be_submitted(page):
    page.tolerated = ["status of 422"]
    fill_form(page, "queens.count", {})
    for label, text, words in [
        ("Board size", "eight", "a range like 4..12"),
        ("Board size", "9..4", "like 4..9"),
        ("Board size", "1..65", "at most 64 sizes"),
        ("Board size", "33", re.compile(r"33, and the limit is 32\. Ask for less\.(?! )")),
        ("Board size", "26..27", "Size 26 is over the budget"),
        ("Board size", "26", re.compile(r"days of CPU time, [\d.]+ times the limit of 1 day\.")),
        ("Fixed queens", "4", "like b4 d5"),
        ("Fixed queens", "a27", re.compile("^a27 is off the board")),
    ]:
        page.get_by_role("textbox", name=label).fill(text)
        expect(advice(page)).to_contain_text(words)
        expect(page.get_by_role("button", name="Submit")).to_be_disabled()
    expect(page.get_by_label("Fixed queens")).to_have_attribute("aria-invalid", "true")


def test_enter_submits_without_waiting_for_the_estimate(page):
    fill_form(page, "queens.count", {"Board size": "6"})
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_have_text("4 solutions")


@pytest.mark.parametrize(
    ("kind", "size", "remedies"),
    [
        ("queens.enumerate", "20", ["Use 19, the largest", "List only the first", "Draw a random sample"]),
        ("queens.count", "28", [re.compile(r"Use 2\d, the largest"), "Count one part", "Count approximately"]),
        ("queens.count", "20..28", [re.compile(r"Stop at 2\d, the largest"), "Count one part", "Count approximately"]),
        ("queens.count", "50", [re.compile(r"Use 2\d, the largest"), "Count approximately"]),
    ],
)
def test_a_request_that_is_too_large_gets_buttons_that_make_it_fit(page, kind, size, remedies):
    page.tolerated = ["status of 422"]
    page.set_viewport_size({"width": 360, "height": 700})
    for place in range(len(remedies)):
        page.goto(f"/#/jobs?new.kind={kind}")
        page.get_by_label("Board size").fill(size)
        expect(advice(page).get_by_role("button")).to_contain_text(remedies)
        expect(advice(page)).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_label("Board size")).to_have_attribute("aria-invalid", "true")
        advice(page).get_by_role("button").nth(place).click()
        expect(estimate(page)).to_contain_text("CPU time")
        expect(advice(page)).to_have_count(0)
        assert place == 0 or page.get_by_label("Board size").input_value() == size


def test_advice_names_a_kind_as_the_form_does_and_passes_over_sizes_with_no_answer(page):
    page.tolerated = ["status of 422"]
    fill_form(page, "latin.count", {"Order": "17"})
    expect(advice(page)).to_contain_text("use “Build a pandiagonal Latin square”.")
    expect(advice(page).get_by_role("button")).to_have_text(["Use 13, the largest that fits"])


def test_a_field_is_explained_beneath_it(page):
    fill_form(page, "queens.count", {})
    explanation = "How many parts the count is cut into."
    expect(page.get_by_text(explanation)).to_be_visible()
    expect(page.get_by_label("Parts")).to_have_accessible_description(explanation)
