import re

import pytest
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
    expect(button(page, "Step")).to_be_disabled()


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
    expect(page.locator(".tally")).to_have_text(f"This board has {count:,} tilings.")


def test_an_impossible_board_gets_its_reason(page, service):
    reason = service.solve({"kind": "tiling.solve", "size": 5, "missing": [0, 1]})["result"]["reason"]
    page.goto("/#/tiling")
    page.get_by_label("Rows").fill("5")
    page.get_by_label("Columns").fill("5")
    square(page, "Row 0, column 1").click()
    expect(page.get_by_role("status")).to_have_text(reason)
    expect(page.locator(".tile")).to_have_count(0)
    expect(page.locator(".marked")).to_have_count(1)


def test_a_board_that_must_lose_two_squares_asks_for_two(page):
    page.tolerated = ["status of 422"]
    page.goto("/#/tiling?rows=5&cols=7")
    expect(page.get_by_role("status")).to_contain_text("Click two squares")
    square(page, "Row 0, column 0").click()
    expect(page.get_by_role("status")).to_contain_text("Click one more")
    square(page, "Row 4, column 6").click()
    expect(page.get_by_role("status")).to_have_text("11 tiles will cover this board.")
    page.goto("/#/tiling?rows=17&cols=19")
    expect(page.get_by_role("status")).to_contain_text("the limit is 16")


def test_a_count_that_would_be_refused_is_not_offered(page):
    page.tolerated = ["status of 422"]
    page.goto("/#/tiling?rows=18&cols=18")
    expect(page.locator(".tally")).to_contain_text("18, and the limit is 16. Ask for less.")
    expect(button(page, "Count the tilings")).to_be_disabled()
    expect(page.get_by_role("status")).to_have_text("108 tiles will cover this board.")


@pytest.mark.parametrize(
    ("position", "reason", "dead_lines"),
    [
        ("queens=a8,c7", "A complete search finds no solution that keeps a8 and c7.", 0),
        ("n=4&queens=a4,c3", "Row 2 has no square for its queen: each is attacked.", 1),
        ("n=4&blocked=b1,b2,b3,b4", "Column b has no square for its queen: each is blocked.", 1),
        ("torus=1", "No torus has a solution if 2 divides its size. Try 5, 7, 11 or 13.", 0),
    ],
)
def test_a_board_with_no_completion_gets_its_reason(page, position, reason, dead_lines):
    page.goto(f"/#/queens?{position}")
    button(page, "Complete this board").click()
    expect(page.get_by_role("status")).to_have_text(f"This board cannot be completed. {reason}")
    expect(page.locator(".dead-line")).to_have_count(dead_lines)


def test_on_a_torus_diagonals_wrap(page):
    page.goto("/#/queens?n=5&queens=a5,e4")
    page.get_by_label("On a torus").check()
    expect(page.get_by_role("status")).to_have_text("a5 and e4 attack each other.")
    button(page, "Clear").click()
    button(page, "Count the completions").click()
    expect(page.get_by_role("status")).to_have_text("This board has 10 completions.")


def test_a_random_start_has_a_queen_on_an_open_square_of_each_row(page):
    page.goto("/#/queens?n=4&blocked=a4,b4,c4")
    button(page, "Random start").click()
    rows = page.locator(".queen").evaluate_all("all => all.map(queen => Math.floor(queen.y.baseVal.value))")
    assert (rows, queens_drawn(page)[0]) == ([0, 1, 2, 3], 3)


def test_the_heat_map_counts_the_completions_through_each_square(page):
    ways = list(naive_solutions(Board(8, fixed=((0, 3),))))
    page.goto("/#/queens?queens=d8")
    page.get_by_label("Heat map").check()
    counts = [sum(way[row] == col for way in ways) for row in range(1, 8) for col in range(8)]
    expect(page.locator(".heat text")).to_have_text([str(count) for count in counts if count])
    expect(page.locator(".heat-legend")).to_contain_text(f"Completions through a square:1{max(counts)}")
    square(page, "b7").hover()
    expect(page.locator(".readout")).to_have_text(f"b7: {counts[1]} completions")


def test_a_torus_has_a_heat_map(page):
    page.goto("/#/queens?n=7&torus=1&heat=1")
    expect(page.get_by_role("status")).to_have_text("This board has 28 completions.")
    expect(page.locator(".heat text")).to_have_text(["4"] * 49)


def test_a_puzzle_keeps_its_given_queens_and_is_solved_with_hints(page, service):
    job = service.solve({"kind": "queens.puzzles", "n": 6, "seed": 7})
    [puzzle] = service.get(job["links"]["puzzles"])["puzzles"]
    page.goto("/#/puzzle?n=6&seed=7")
    page.get_by_role("button", name=", given").first.click()
    expect(page.get_by_role("status")).to_contain_text("is given")
    page.get_by_role("button", name=re.compile(r"^\w+, attacked$")).first.click()
    button(page, "Hint").click()
    expect(page.get_by_role("status")).to_contain_text("was wrong")
    for _ in range(6 - len(puzzle["fixed"])):
        button(page, "Hint").click()
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Solved")
    assert queens_drawn(page) == puzzle["solution"]


def test_a_wrong_queen_stays_away_once_the_answer_has_been_shown(page):
    page.goto("/#/puzzle?n=6&seed=7")
    page.get_by_role("button", name=re.compile(r"^\w+, attacked$")).first.click()
    expect(page.locator(".in-conflict")).to_have_count(2)
    button(page, "Show the answer").click()
    page.get_by_role("button", name=re.compile(r"^\w+, queen$")).first.click()
    expect(page.locator(".found")).to_have_count(0)
    expect(page.locator(".in-conflict")).to_have_count(0)


def test_the_methods_are_compared_with_their_work_a_chart_and_boards_that_open(page, service):
    def charge_for_warming_up(route):
        job = route.fetch(url=f"{route.request.url}?wait=30").json()
        route.fulfill(json=job | {"cpu_seconds": 0.077})

    genetic = service.solve({"kind": "queens.solve", "n": 8, "method": "genetic", "seed": 3})["result"]
    page.route("**/v1/jobs", charge_for_warming_up, times=2)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/#/methods?n=8&seed=3")
    methods = page.get_by_role("list", name="Methods").get_by_role("listitem")
    expect(methods.filter(has_text="Textbook")).to_contain_text("Squares tried: 876")
    expect(methods.filter(has_text="Genetic")).to_contain_text(f"Evaluations: {genetic['work']['evaluations']:,}")
    expect(methods.first).not_to_contain_text("77 ms")
    expect(page.locator(".chart circle")).to_have_count(len(genetic["history"]))

    thumbnail = button(page, "Found by Genetic")
    assert thumbnail.bounding_box()["width"] > 130
    thumbnail.click()
    enlarged = page.get_by_role("dialog")
    expect(enlarged.locator(".columns")).to_have_text(f"Columns {' '.join(map(str, genetic['solution']))}")
    assert queens_drawn(enlarged) == genetic["solution"]
    page.keyboard.press("Escape")
    expect(thumbnail).to_be_focused()
