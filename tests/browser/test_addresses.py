"""A view's state is in its address, so it survives a reload and Back."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, listed, queens_drawn, square


def test_a_position_survives_a_reload_a_resize_and_another_view(page):
    page.goto("/")
    square(page, "d8").click()
    square(page, "b7").click()
    page.reload()
    expect(page.locator(".queen")).to_have_count(2)
    page.get_by_label("Board size").fill("7")
    assert queens_drawn(page) == [1]
    expect(page.get_by_text("d8 is off this board, and it comes back")).to_be_visible()
    square(page, "a1").click()
    page.get_by_label("Board size").fill("8")
    page.get_by_role("link", name="Tiling").click()
    page.get_by_role("link", name="Queens").click()
    expect(square(page, "d8")).to_have_accessible_name("d8, queen")
    button(page, "Undo").click()
    expect(page.get_by_label("Board size")).to_have_value("7")


def test_undo_after_complete_takes_only_the_found_queens(page):
    page.goto("/")
    square(page, "d8").click()
    button(page, "Complete this board").click()
    expect(page.locator(".queen")).to_have_count(8)
    button(page, "Undo").click()
    assert queens_drawn(page) == [3]


def test_undo_does_not_reach_behind_a_shared_link(page):
    page.goto("/")
    square(page, "a1").click()
    page.goto("/#/queens?n=6&queens=b6")
    expect(square(page, "b6")).to_have_accessible_name("b6, queen")
    expect(button(page, "Undo")).to_be_disabled()


def test_blocking_survives_a_reload(page):
    page.goto("/")
    page.get_by_label("Block squares").check()
    page.reload()
    square(page, "a1").click()
    expect(square(page, "a1")).to_have_accessible_name("a1, blocked")


def test_a_tiling_keeps_its_holes_and_its_step(page):
    page.goto("/#/tiling")
    page.get_by_label("Rows").fill("2")
    square(page, "Row 0, column 7").click()
    expect(page.get_by_role("status")).to_have_text("5 tiles will cover this board.")
    page.get_by_label("Timeline").fill("3")
    page.reload()
    expect(page.get_by_text("3 of 5 tiles")).to_be_visible()
    expect(button(page, "Play")).to_be_visible()
    page.get_by_label("Columns").fill("7")
    expect(page.get_by_text("[0, 7] is off this board")).to_be_visible()


@pytest.mark.parametrize("way_back", ["reload", "Back", "tab"])
def test_backtracking_keeps_its_step_and_speed_while_it_plays(page, way_back):
    page.goto("/#/backtracking?n=16&step=1")
    page.get_by_label("Speed").fill("3")
    button(page, "Play").click()
    page.wait_for_url(re.compile(r"step=([4-9]|\d\d)"))
    if way_back == "reload":
        page.reload()
    else:
        page.get_by_role("link", name="Queens").click()
        expect(page.get_by_role("grid")).to_be_visible()
        page.go_back() if way_back == "Back" else page.get_by_role("link", name="Backtracking").click()
    expect(button(page, "Back")).to_be_enabled()
    assert int(page.get_by_label("Timeline").input_value()) >= 4
    expect(page.get_by_label("Speed")).to_have_value("3")


def test_a_puzzle_s_play_survives_another_size_and_a_new_puzzle(page):
    page.goto("/#/puzzle?n=6&seed=7")
    button(page, "Hint").click()
    played = queens_drawn(page)
    page.get_by_label("Board size").fill("7")
    page.get_by_label("Board size").fill("6")
    expect(button(page, "Start again")).to_be_enabled()
    assert queens_drawn(page) == played
    button(page, "New puzzle").click()
    expect(button(page, "Hint")).to_be_enabled()
    page.go_back()
    expect(button(page, "Start again")).to_be_enabled()
    assert queens_drawn(page) == played


def test_the_list_s_search_filters_and_page_survive_back_and_a_delete(page, service):
    page.tolerated = ["status of 404"]  # a refresh may cross the delete
    service.solve({"kind": "tiling.count", "size": 3, "label": "Haystack of another kind"})
    service.solve({"kind": "queens.count", "n": 4, "label": "no match"})
    for number in range(51):
        service.solve({"kind": "queens.count", "n": 4, "label": f"Haystack {number}"})
    page.goto("/#/jobs")
    page.get_by_label("Search labels").fill("haystack ")
    page.get_by_label("Show jobs that").select_option("queens.count")
    expect(page.locator(".jobs")).not_to_have_attribute("aria-busy", "true")
    button(page, "Older").click()
    expect(page.locator(".jobs .label")).to_have_text(["Haystack 0"])
    page.locator(".jobs a").click()
    expect(page.locator(".headline")).to_be_visible()
    page.go_back()
    expect(page.locator(".jobs .label")).to_have_text(["Haystack 0"])
    expect(page.get_by_label("Search labels")).to_have_value("haystack ")
    button(page, "Newer").click()
    expect(listed(page, "Haystack 50")).to_be_in_viewport()

    listed(page, "Haystack 20").get_by_role("link").click()
    expect(page.locator(".headline")).to_be_visible()
    page.go_back()
    expect(listed(page, "Haystack 20")).to_be_in_viewport()

    button(page, "Older").click()
    button(listed(page, "Haystack 0"), "Delete").click()
    expect(listed(page, "Haystack")).to_have_count(50)
    page.get_by_label("Search labels").fill(" haystack 50 ")
    expect(page.locator(".jobs .label")).to_have_text(["Haystack 50"])


def test_the_address_keeps_up_with_more_changes_than_a_browser_would_take(page):
    page.goto("/#/backtracking?n=16")
    expect(button(page, "Step")).to_be_enabled()
    button(page, "Step").evaluate("step => { for (let press = 0; press < 250; press++) step.click() }")
    page.wait_for_url("**step=250")


def test_a_typed_link_is_read_in_any_letter_case(page):
    page.goto("/#/queens?queens=D8,+B7&torus=False")
    expect(page.get_by_role("status")).to_contain_text("2 of 8 queens placed")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("address", "status", "warnings"),
    [
        (
            "queens?n=20&queens=z9,,a0,a1,a1,<b>&blocked=%&ask=no",
            "1 of 16 queens placed",
            ["n=20, but n takes a whole number from 4 to 16, so n=16 is used", "queens=z9,a1 is used", "%", "ask=no"],
        ),
        ("tiling?rows=-3&cols=x&missing=9-9,0-0,0-0,1", "21 tiles", ["rows=8", "cols=8", "missing=9-9,0-0 is used"]),
        ("backtracking?n=0&step=99999", "2 × 2 has no solution", ["n=2 is used", "the last step is 4"]),
    ],
)
def test_what_is_usable_in_a_mangled_address_is_used_and_the_rest_is_named(page, address, status, warnings):
    page.goto(f"/#/{address}")
    expect(page.get_by_role("status")).to_contain_text(status)
    expect(page.get_by_role("alert")).to_contain_text(warnings)
