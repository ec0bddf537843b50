from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from services.queens.board import Board
from tests.browser.actions import button, downloaded, fact, open_job, queens_drawn, shown_solution
from tests.naive_queens import naive_solutions

EIGHT = list(naive_solutions(Board(8)))
CAPTIONS = {
    "identity": "Representative",
    "rotate90": "Turned 90°",
    "rotate180": "Turned 180°",
    "rotate270": "Turned 270°",
    "mirror_left_right": "Left–right mirror",
    "mirror_top_bottom": "Top–bottom mirror",
    "transpose": "Transposed",
    "antitranspose": "Antitransposed",
}
# For each square of the window, the colour of the tile that is drawn over its middle.
FACINGS_DRAWN = """(picture, side) => {
  const { x, y } = picture.viewBox.baseVal;
  const paths = [...picture.querySelectorAll(".facing")];
  const facingAt = (row, col) => paths.findIndex((path) => path.isPointInFill({ x: x + col + 0.5, y: y + row + 0.5 }));
  return Array.from({ length: side }, (_, row) => Array.from({ length: side }, (_, col) => facingAt(row, col)));
}"""


def facings(service, job, top, left, side):
    """Which corner of its 2 × 2 box each square's tile has its elbow in, or -1 for a missing square."""
    window = {"top": top - 1, "left": left - 1, "height": side + 2, "width": side + 2, "base": 0}
    cells = np.array(service.get(f"{job['links']['self']}/board", **window)["cells"])

    def facing(number):
        squares = np.argwhere(cells == number)
        is_low, is_right = np.median(squares, axis=0) > squares.min(axis=0)
        return 2 * int(is_low) + int(is_right)

    return [[facing(number) if number else -1 for number in line] for line in cells[1:-1, 1:-1]]


def go_to_square(page, row, col):
    page.get_by_label("Row", exact=True).fill(str(row))
    page.get_by_label("Column", exact=True).fill(str(col))
    button(page, "Go").click()


def colours_in(png, side):
    """The colour near the top left of each square, where there is neither an edge nor a number."""
    picture = Image.open(png).convert("RGB")
    steps = [int((at + 0.22) * picture.width / side) for at in range(side)]
    return np.asarray(picture, int)[np.ix_(steps, steps)]


def test_solutions_are_browsed_by_index_and_by_thumbnail(page, service):
    open_job(page, service, {"kind": "queens.enumerate", "n": 8, "base": 1})
    assert shown_solution(page, 0) == EIGHT[0]
    expect(page.get_by_text("Columns 1 5 8 6 3 7 2 4")).to_be_visible()
    page.get_by_label("Index").fill("5000")
    page.keyboard.press("Enter")
    assert shown_solution(page, 91) == EIGHT[91]
    expect(button(page, "Next")).to_be_disabled()
    expect(button(page, "Later")).to_be_disabled()
    button(page, "Previous").click()
    assert shown_solution(page, 90) == EIGHT[90]
    button(page, "Solution 75").click()
    assert shown_solution(page, 75) == EIGHT[75]
    page.reload()
    assert shown_solution(page, 75) == EIGHT[75]


@pytest.mark.parametrize(("n", "index", "size"), [(8, 40, 8), (6, 2, 4)])
def test_a_symmetry_class_is_named_as_the_api_names_it(page, service, n, index, size):
    job = open_job(page, service, {"kind": "queens.enumerate", "n": n}, f"?index={index}")
    records = service.get(f"{job['links']['self']}/solutions", symmetry=True)["solutions"]
    members = [record for record in records if record["representative"] == records[index]["representative"]]
    thumbnails = page.locator(".symmetries button")
    expect(thumbnails).to_have_count(size)
    drawn = {thumbnail.inner_text(): queens_drawn(thumbnail) for thumbnail in thumbnails.all()}
    assert drawn == {CAPTIONS[member["symmetry"]]: member["solution"] for member in members}
    assert queens_drawn(page.locator(".symmetries [aria-current]")) == records[index]["solution"]
    button(page, "Turned 90°").click()
    expect(page.get_by_role("dialog").locator(".queen")).to_have_count(n)
    assert queens_drawn(page.get_by_role("dialog")) == drawn["Turned 90°"]


def test_a_list_and_a_picture_are_downloaded(page, service):
    job = open_job(page, service, {"kind": "queens.enumerate", "n": 8}, "?index=3")
    listed = downloaded(page, "Download the list", "NPY")
    assert listed.suggested_filename == f"list-8-queens-{job['id'][-6:]}.npy"
    assert np.load(listed.path()).tolist() == EIGHT
    picture = downloaded(page, "Download this board", "SVG").path().read_bytes()
    assert picture == service.http.get(f"{job['links']['self']}/solutions/3.svg").content


def test_a_huge_board_is_panned_by_windows(page, service):
    job = open_job(page, service, {"kind": "tiling.solve", "size": 2048, "missing": [1001, 501], "base": 1})
    window, whereabouts = page.get_by_role("application"), page.locator(".whereabouts dd")
    expect(whereabouts).to_have_text(["985 to 1,016", "485 to 516"])
    expect(window.locator(".facing")).to_have_count(4)
    assert window.locator("svg").evaluate(FACINGS_DRAWN, 32) == facings(service, job, 984, 484, 32)

    window.press("ArrowRight")
    window.press("+")
    expect(whereabouts).to_have_text(["993 to 1,008", "501 to 516"])
    box = window.bounding_box()
    window.drag_to(window, source_position={"x": 5, "y": 5}, target_position={"x": 5, "y": 5 + box["height"] / 4})
    expect(whereabouts).to_have_text(["989 to 1,004", "501 to 516"])

    go_to_square(page, 2048, 2048)
    expect(whereabouts).to_have_text(["2,033 to 2,048", "2,033 to 2,048"])
    expect(window.get_by_text(str(job["result"]["tiles"]), exact=True)).to_be_visible()
    saved = np.loadtxt(downloaded(page, "Download this window", "CSV").path(), int, delimiter=",")
    assert saved.tolist() == service.get(f"{job['links']['self']}/board", top=2033, left=2033)["cells"]
    page.wait_for_url("**?top=2033&left=2033&side=16&row=2048&col=2048")
    page.reload()
    expect(whereabouts).to_have_text(["2,033 to 2,048", "2,033 to 2,048"])


@pytest.mark.parametrize(
    "job", [{"kind": "tiling.solve", "size": 9}, {"kind": "latin.solve", "n": 11, "magic": True}], ids=str
)
def test_a_downloaded_window_has_the_colours_of_the_screen(page, service, job):
    open_job(page, service, job)
    side = job.get("size") or job["n"]
    on_screen = colours_in(BytesIO(page.locator(".window .board").screenshot()), side)
    saved = colours_in(downloaded(page, "Download this window", "PNG").path(), side)
    assert np.median(abs(on_screen - saved).max(axis=2)) <= 1


def test_a_magic_square_of_order_35_shows_its_numbers_at_every_zoom(page, service):
    job = open_job(page, service, {"kind": "latin.solve", "n": 35, "magic": True})
    cells = service.get(job["links"]["board"])["cells"]
    go_to_square(page, 34, 30)
    expect(page.locator(".readout")).to_have_text(f"Row 34, column 30: {cells[34][30]:,}")
    expect(page.locator(".chosen")).to_be_visible()
    button(page, "Zoom out").click()
    expect(page.locator(".symbols text")).to_have_count(35 * 35)
    assert page.locator(".symbols text").all_text_contents() == [str(number) for line in cells for number in line]
    expect(button(page, "Zoom out")).to_be_disabled()


def test_a_solution_of_1000_queens_is_zoomed_down_to_its_squares(page, service):
    solution = open_job(page, service, {"kind": "queens.solve", "n": 1000})["result"]["solution"]
    expect(page.locator(".columns")).to_have_text(f"Columns {' '.join(map(str, solution))}")
    go_to_square(page, 700, solution[700])
    button(page, "Zoom in").click()
    expect(button(page, "Zoom in")).to_be_disabled()
    expect(page.locator(".readout")).to_have_text(f"Row 700, column {solution[700]}: a queen")
    assert solution[700] in queens_drawn(page.get_by_role("application"))
    expect(page.locator(".ranks")).to_contain_text("700")


def test_a_cube_s_layers_open_and_its_count_is_not_called_worse_than_the_best(page, service):
    job = open_job(page, service, {"kind": "queens.cube", "n": 3, "dimensions": 4, "base": 1})
    layer = job["result"]["positions"][-1][:2]
    name = f"Layer {layer[0]}, {layer[1]}"
    button(page, name).click()
    columns = [position[3] - 1 for position in job["result"]["positions"] if position[:2] == layer]
    expect(page.get_by_role("img", name=name)).to_be_visible()
    assert queens_drawn(page.get_by_role("img", name=name)) == columns

    unproved = job | {"result": job["result"] | {"optimal": False}}  # a real one takes ten seconds
    page.route(f"**/v1/jobs/{job['id']}?*", lambda route: route.fulfill(json=unproved))
    page.reload()
    expect(fact(page, "Optimal")).to_have_text("Not proved")


def test_every_puzzle_is_reached_and_opens_with_its_answer(page, service):
    job = open_job(page, service, {"kind": "queens.puzzles", "n": 8, "count": 30, "split": "train"})
    puzzle = service.get(job["links"]["puzzles"])["puzzles"][29]
    button(page, "Later").click()
    page.get_by_role("button", name="Puzzle 29").click()
    board = page.get_by_role("img", name="Puzzle 29")
    expect(board.locator(".given")).to_have_count(len(puzzle["fixed"]))
    assert queens_drawn(board) == puzzle["solution"]
    expect(page.locator(".caption")).to_contain_text(f"effort {puzzle['effort']}, id {puzzle['id']}")
    expect(fact(page, "Split")).to_have_text("Train")
    page.get_by_label("Show the answer").uncheck()
    expect(board.locator(".queen")).to_have_count(len(puzzle["fixed"]))


def test_a_heat_map_gives_the_exact_figure_of_a_square_that_is_tapped(page, service):
    cells = open_job(page, service, {"kind": "queens.occupancy", "n": 12})["result"]["cells"]
    window = page.locator(".window")
    square_side = window.bounding_box()["width"] / 12
    window.click(position={"x": 5.5 * square_side, "y": 0.5 * square_side})
    page.mouse.move(0, 0)
    expect(page.locator(".readout")).to_have_text(f"Row 0, column 5: {cells[0][5]:,} solutions")
    expect(page.locator(".heat-legend")).to_contain_text(f"{np.max(cells):,}")


def test_an_approximate_count_shows_its_error_wherever_it_is_shown(page, service):
    job = open_job(page, service, {"kind": "queens.approximate", "n": 20, "relative_error": 0.05, "label": "roughly"})
    expect(fact(page, "Estimated solutions")).to_contain_text("× 10¹⁰")
    shown_error = float(fact(page, "Standard error").inner_text().strip("± %")) / 100
    assert shown_error == pytest.approx(job["result"]["relative_error"], rel=0.05)
    page.get_by_role("link", name="Jobs").click()
    expect(page.get_by_role("listitem").filter(has_text="roughly")).to_contain_text("±")

    open_job(page, service, {"kind": "queens.approximate", "n": 3})
    expect(page.locator(".reason")).to_contain_text("No 3 queens fit")
    expect(fact(page, "Estimated solutions")).to_have_count(0)


def test_a_sample_is_browsed_in_the_order_drawn_and_offers_no_search(page, service):
    job = open_job(page, service, {"kind": "queens.sample", "n": 8, "count": 30}, "?index=25")
    assert shown_solution(page, 25) == service.get(job["links"]["solutions"])["solutions"][25]
    expect(page.get_by_label("Begins with")).to_have_count(0)


def test_a_job_s_page_shows_every_field_that_was_asked_for(page, service):
    asked = {"method": "genetic", "seed": 12345, "population": 50, "metadata": {"run": "<b>7</b>"}}
    open_job(page, service, {"kind": "queens.solve", "n": 8, "timeout_seconds": 90} | asked)
    for name, value in {"Seed": "12345", "Population": "50", "Time limit": "1.5 min", "run": "<b>7</b>"}.items():
        expect(fact(page, name)).to_have_text(value)
    assert page.evaluate("import('/static/js/format.js').then(({ bytes }) => bytes(1))") == "1 byte"


def test_a_prefix_narrows_the_list_and_its_download(page, service):
    matches = [solution for solution in EIGHT if solution[:2] == [1, 4]]
    open_job(page, service, {"kind": "queens.enumerate", "n": 8, "base": 1}, "?index=91")
    page.get_by_label("Begins with").fill("2 5")
    assert shown_solution(page, EIGHT.index(matches[0])) == matches[0]
    page.reload()
    expect(page.locator(".gallery button")).to_have_count(len(matches))
    assert (np.load(downloaded(page, "Download the list", "NPY").path()) - 1).tolist() == matches
    for typed, words in {"1 2": "No solution in this list begins with 1 2.", "9": "each from 1 to 8"}.items():
        page.get_by_label("Begins with").fill(typed)
        expect(page.get_by_text(words)).to_be_visible()
        expect(page.locator(".queen:visible")).to_have_count(0)
        expect(button(page.get_by_role("group", name="Download the list"), "NPY")).to_be_disabled()


def test_a_reason_s_squares_are_marked_on_a_numbered_board(page, service):
    open_job(page, service, {"kind": "queens.solve", "n": 4, "fixed": [[1, 1], [3, 3]], "base": 1})
    expect(page.locator(".reason")).to_contain_text("[1, 1] and [3, 3]")
    assert page.locator(".marked").evaluate_all("all => all.map(mark => Math.floor(mark.x.baseVal.value))") == [0, 2]
    expect(page.locator(".ranks span")).to_have_text(["1", "2", "3", "4"])


def test_only_the_pictures_that_can_be_drawn_are_offered(page, service):
    open_job(page, service, {"kind": "queens.solve", "n": 300})
    expect(page.get_by_role("group", name="Download this board").get_by_role("button")).to_have_text(["PNG", "TXT"])
