from collections import Counter
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image
from sqlalchemy import update

from api.routes.results.solutions import SolutionPage, SolutionRecord
from services.queens.showing.notations import NOTATIONS
from services.storage.tables import chunks
from tests import published
from tests.pictures import stamped
from tests.solution_lists import all_solutions, listed, record, solved, written

FILES = [".csv", ".ndjson", ".npy", ".parquet"]
VIEWS = ["/0", "/0.txt", "/0.svg", "/0.png"]


def refusal(reply):
    assert (reply.status_code, reply.json["code"]) == (422, "invalid_request")
    return reply.json["detail"]


def test_a_page_holds_the_first_hundred(client):
    path = listed(client, n=9)
    page = {"total": 352, "offset": 0, "solutions": all_solutions(9)[:100], "next": f"{path}?offset=100"}
    assert client.get(path).json == page


@pytest.mark.parametrize("limit", [7, 23, 91, 92])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_next_leads_through_the_whole_list_and_keeps_the_options(client, notation, limit):
    path, pages = f"{listed(client, n=8)}?limit={limit}&notation={notation}&base=1", []
    while path:
        pages.append(page := SolutionPage.model_validate_json(client.get(path).data, strict=True))
        path = page.next
    assert [page.offset for page in pages] == list(range(0, 92, limit))
    found = [solution for page in pages for solution in page.solutions]
    assert found == [written(solution, notation, base=1) for solution in all_solutions(8)]


@pytest.mark.parametrize(("n", "offset"), [(3, 0), (8, 92), (8, 2**62)])
def test_a_page_past_the_end_is_empty(client, n, offset):
    page = client.get(f"{listed(client, n=n)}?offset={offset}&limit={2**62}").json
    assert page == {"total": published.SOLUTIONS[n], "offset": offset, "solutions": [], "next": None}


def test_the_jobs_base_is_the_default_and_never_moves_an_index(client):
    path = listed(client, n=4, base=1)
    assert client.get(f"{path}?offset=1").json["solutions"] == [[3, 1, 4, 2]]
    assert client.get(f"{path}?offset=1&base=0").json["solutions"] == [[2, 0, 3, 1]]
    assert client.get(f"{path}/1").json == record(1, [2, 0, 3, 1], base=1)
    assert client.get(f"{path}.csv?offset=1").text == "row_1,row_2,row_3,row_4\n3,1,4,2\n"


@pytest.mark.parametrize("notation", NOTATIONS)
def test_one_solution_is_its_entry_in_a_page_with_symmetry(client, notation):
    path = listed(client, n=8)
    records = [record(index, solution, notation) for index, solution in enumerate(all_solutions(8))]
    assert client.get(f"{path}?symmetry=true&notation={notation}").json["solutions"] == records
    assert SolutionRecord(**client.get(f"{path}/91?notation={notation}").json).model_dump() == records[91]


def test_the_classes_in_a_list_are_the_published_ones(client):
    records = client.get(f"{listed(client, n=12)}?symmetry=true&limit=14200").json["solutions"]
    sizes = Counter(each["class_size"] for each in records if each["symmetry"] == "identity")
    assert sizes == {2: published.CLASSES_OF_2[12], 4: published.CLASSES_OF_4[12], 8: published.CLASSES_OF_8[12]}
    assert len({tuple(each["representative"]) for each in records}) == published.UNIQUE[12]


def test_a_sample_names_its_indexes_and_its_seed_repeats_it(client):
    path = listed(client, n=9)
    page = client.get(f"{path}?sample=120&seed=7").json
    assert (page["total"], page["next"], len(set(page["indexes"]))) == (352, None, 120)
    assert page["solutions"] == [all_solutions(9)[index] for index in page["indexes"]]
    assert client.get(f"{path}?sample=120&seed=7").json == page != client.get(f"{path}?sample=120&seed=8").json


@pytest.mark.parametrize("n", [1, 3, 8])
def test_a_sample_larger_than_the_list_is_the_list(client, n):
    assert client.get(f"{listed(client, n=n)}?sample={2**62}").json["solutions"] == all_solutions(n)


def test_pictures_show_the_solution_at_that_index(client):
    path = listed(client, n=4)
    text, svg, png = (client.get(f"{path}/1.{extension}") for extension in ("txt", "svg", "png"))
    assert (text.mimetype, svg.mimetype, png.mimetype) == ("text/plain", "image/svg+xml", "image/png")
    assert text.text == ". . Q .\nQ . . .\n. . . Q\n. Q . .\n"
    assert stamped(ElementTree.fromstring(svg.data), "queen") == list(enumerate([2, 0, 3, 1]))
    other = Image.open(BytesIO(client.get(f"{path}/0.png").data))
    assert Image.open(BytesIO(png.data)).tobytes() != other.tobytes()


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("?offset=-1", "offset"),
        ("?limit=0", "limit"),
        (f"?offset={'9' * 5000}", "offset"),
        ("?notation=chess", "'algebraic'"),
        ("?symetry=true", "The nearest is 'symmetry'"),
        ("?sample=5&offset=1", "Remove `offset` or `sample`"),
        (".csv?sample=5&limit=5", "Remove `limit` or `sample`"),
        ("?seed=1", "Add `sample`"),
        ("/0?base=2", "base"),
        (".npy?notation=rows", "ask for csv"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_query_is_refused_with_its_cure(client, query, words):
    assert words in refusal(client.get(listed(client, n=6) + query))


@pytest.mark.parametrize(
    ("query", "setting", "needed"),
    [
        ("?limit=10", "max_page_numbers", 80),
        ("?offset=90", "max_page_numbers", 16),
        ("?sample=10&symmetry=true", "max_page_numbers", 160),
        ("?limit=2&notation=matrix", "max_page_numbers", 128),
        ("?limit=1&notation=squares", "max_page_numbers", 16),
        ("/0?notation=rows", "max_page_numbers", 128),
        (".csv?notation=matrix", "max_page_numbers", 64),
        (".npy?sample=30", "max_page_numbers", 30),
        ("/0.txt", "max_page_numbers", 64),
        ("/0.svg", "max_svg_side", 8),
        ("/0.png", "max_png_side", 8),
    ],
)
def test_a_limit_admits_what_just_fits_and_names_its_setting(client, query, setting, needed):
    path = listed(client, n=8) + query
    setattr(client.settings, setting, needed)
    assert client.get(path).status_code == 200
    setattr(client.settings, setting, needed - 1)
    assert f"BEZZEL_{setting.upper()}" in refusal(client.get(path))


def test_one_solution_in_columns_is_allowed_at_any_size(client):
    n = client.settings.max_page_numbers + 1
    path = solved(client, n=n, method="construction")
    [solution] = client.get(path).json["solutions"]
    assert sorted(solution) == list(range(n))
    assert client.get(f"{path}/0").json["solution"] == solution
    for query in "?notation=squares", "/0?notation=rows", ".csv?notation=matrix", "/0.txt", "/0.svg", "/0.png":
        assert "BEZZEL_MAX_" in refusal(client.get(path + query))


@pytest.mark.parametrize("view", VIEWS)
def test_an_index_that_is_not_there_says_which_are(client, view):
    beyond = client.get(listed(client, n=8) + view.replace("0", "92"))
    assert (beyond.status_code, beyond.json["code"]) == (404, "not_found")
    assert "from 0 to 91" in beyond.json["detail"]
    none = client.get(solved(client, n=8, fixed=[[0, 0], [1, 1]]) + view)
    assert none.status_code == 404
    assert "[1, 1]" in none.json["detail"]


def test_every_route_says_why_a_job_has_no_list(client):
    damaged = listed(client, n=8)
    with client.context.database.writing() as connection:
        connection.execute(update(chunks).values(data=b"damaged"))
    paths = {
        "damaged_result": damaged,
        "wrong_kind": client.solve({"kind": "tiling.count", "size": 6})["links"]["self"] + "/solutions",
        "not_ready": client.submit({"kind": "queens.enumerate", "n": 9})["links"]["self"] + "/solutions",
        "not_found": "/v1/jobs/absent/solutions",
    }
    for code, path in paths.items():
        assert {client.get(path + view).json["code"] for view in ["", *VIEWS, *FILES]} == {code}
