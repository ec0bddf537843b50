from playwright.sync_api import expect

from services.queens.board import Board
from tests.browser.actions import button, queens_drawn, square
from tests.naive_queens import naive_solutions
from tests.support.waiting import until


def test_placed_queens_show_attacks_conflicts_and_the_last(page):
    page.goto("/")
    square(page, "a8").click()
    expect(page.locator(".attacked")).to_have_count(21)
    square(page, "d5").click()
    expect(page.get_by_role("status")).to_have_text("a8 and d5 attack each other.")
    expect(page.locator(".in-conflict")).to_have_count(2)
    assert int(float(page.locator(".last").get_attribute("x"))) == 3
    square(page, "a8").click()
    expect(page.get_by_role("status")).to_have_text("1 of 8 queens placed, 36 safe squares left.")
    button(page, "Undo").click()
    expect(page.locator(".in-conflict")).to_have_count(2)


def test_a_board_is_counted_and_completed_and_leaves_no_job(page, service):
    ways = list(naive_solutions(Board(8, fixed=((4, 1),), blocked=((0, 3),))))
    newest = service.get("/v1/jobs", limit=1)["jobs"]
    page.goto("/")
    square(page, "b4").click()
    page.get_by_label("Block squares").check()
    square(page, "d8").click()
    button(page, "Count the completions").click()
    expect(page.get_by_role("status")).to_have_text(f"This board has {len(ways)} completions.")
    button(page, "Complete this board").click()
    expect(page.locator(".queen.found")).to_have_count(7)
    assert queens_drawn(page.locator(".chessboard")) in ways
    until(lambda: [job["id"] for job in service.get("/v1/jobs", limit=1)["jobs"]] == [job["id"] for job in newest])


def test_a_board_is_played_by_keyboard(page):
    page.goto("/")
    page.get_by_label("Board size").fill("4")
    page.get_by_role("link", name="API").focus()
    page.keyboard.press("Tab")
    for key in ["Enter", "ArrowDown", "End", "ArrowLeft", "Space"]:
        page.keyboard.press(key)
    expect(square(page, "c3")).to_have_accessible_name("c3, queen")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("cannot be completed")


def test_backtracking_steps_pauses_and_plays_to_the_first_solution(page):
    page.goto("/#/backtracking")
    page.get_by_label("Board size").fill("4")
    expect(page.get_by_text("0 of 12 steps")).to_be_visible()
    for _ in range(3):
        button(page, "Step").click()
    expect(page.get_by_role("status")).to_have_text("Dead end. Take back c3.")
    page.get_by_label("Speed").fill("0")
    button(page, "Play").click()
    button(page, "Pause").click()
    paused_at = page.get_by_label("Timeline").input_value()
    page.get_by_label("Speed").fill("8")
    page.wait_for_timeout(100)
    assert page.get_by_label("Timeline").input_value() == paused_at != "12"
    button(page, "Play").click()
    expect(page.get_by_role("status")).to_contain_text("Solved")
    assert queens_drawn(page.locator(".chessboard")) == [1, 3, 0, 2]


def test_the_largest_board_is_traced_to_its_end(page):
    page.goto("/#/backtracking")
    page.get_by_label("Board size").press("End")
    expect(page.get_by_label("0 of 16 queens")).to_be_visible()
    button(page, "End").click()
    expect(page.get_by_role("status")).to_have_text("Solved! All 16 queens are safe.")


def test_removing_a_square_lays_the_tiles_one_by_one(page, service):
    count = service.solve({"kind": "tiling.count", "size": 8, "missing": [0, 0]})["result"]["count"]
    page.goto("/#/tiling")
    square(page, "Row 0, column 0").click()
    expect(page.get_by_role("status")).to_have_text("21 tiles will cover this board.")
    page.get_by_label("Timeline").fill("3")
    expect(page.locator(".tile")).to_have_text(["1", "2", "3"])
    page.get_by_label("Speed").fill("8")
    button(page, "Play").click()
    expect(page.locator(".tile")).to_have_count(21)
    button(page, "Count the tilings").click()
    expect(page.get_by_role("status")).to_have_text(f"This board has {count:,} tilings.")


def test_an_impossible_board_gets_its_reason(page, service):
    reason = service.solve({"kind": "tiling.solve", "size": 5, "missing": [0, 1]})["result"]["reason"]
    page.goto("/#/tiling")
    page.get_by_label("Rows").fill("5")
    page.get_by_label("Columns").fill("5")
    square(page, "Row 0, column 1").click()
    expect(page.get_by_role("status")).to_have_text(reason)
    expect(page.locator(".tile")).to_have_count(0)
