"""Finding solutions by how they begin."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.results.prefixes import GUESSES, run_beginning_with
from tests.services.results.test_solution_list import SOLUTIONS, N, halved
from tests.solution_lists import all_solutions, as_array, listed, stored


@given(st.sampled_from(SOLUTIONS.tolist()), st.integers(0, N), st.lists(st.integers(0, N - 1), max_size=1))
def test_the_run_is_what_a_scan_finds_in_either_half(solution, length, stray):
    prefix = (solution[:length] + stray)[:N]
    beginnings = SOLUTIONS[:, : len(prefix)].tolist()
    run = run_beginning_with(halved(), prefix)
    assert (run.start, len(run)) == (sum(other < prefix for other in beginnings), beginnings.count(prefix))


def test_a_search_decodes_few_of_the_chunks(monkeypatch):
    solutions, decoded = halved(), []
    real = type(solutions).chunk_holding
    monkeypatch.setattr(type(solutions), "chunk_holding", lambda *given: decoded.append(given) or real(*given))
    assert run_beginning_with(solutions, SOLUTIONS[300].tolist()) == range(300, 301)
    assert len(decoded) <= 7  # of 30


def test_a_page_decodes_no_chunk_that_its_search_has(monkeypatch):
    solutions = halved()
    run = run_beginning_with(solutions, SOLUTIONS[300].tolist())
    monkeypatch.setattr(type(solutions), "_decode", None)
    assert solutions.read(run.start, run.stop).tolist() == [SOLUTIONS[300].tolist()]


def test_an_uneven_list_takes_few_more_steps_than_halving():
    entries = as_array([[0, 0, *divmod(number, 50)] + [0] * 46 for number in range(2048)], 50)
    solutions = stored(entries, chunk_size=2)
    assert run_beginning_with(solutions, [0, 0, 40, 7]) == range(2007, 2008)
    assert len(solutions.decoded) <= 2 * GUESSES + 10


def test_pages_files_and_samples_count_within_the_run(client):
    path = listed(client, n=9, base=1)
    everything = [[col + 1 for col in solution] for solution in all_solutions(9)]
    run = [solution for solution in everything if solution[:1] == [7]]
    page = client.read(path, prefix="7", offset=2, limit=3)
    assert (page["total"], page["first_index"], page["solutions"]) == (len(run), everything.index(run[0]), run[2:5])
    assert client.read(page["next"])["solutions"] == run[5:8]
    assert client.read(path, prefix="7", offset=len(run) - 1)["next"] is None
    assert client.get(f"{path}.csv?prefix=7").text.splitlines()[1:] == [",".join(map(str, row)) for row in run]
    sample = client.read(path, prefix="7", sample=5, indexed="true")["solutions"]
    assert all(record["solution"] == everything[record["index"]] in run for record in sample)


def test_a_prefix_that_no_solution_has_is_an_empty_run(client):
    page = client.read(listed(client, n=8), prefix="0,1")
    assert (page["total"], page["first_index"], page["solutions"], page["next"]) == (0, 0, [], None)


@pytest.mark.parametrize(
    ("prefix", "words"), [("8", "from 0 to 7"), ("0," * 8 + "0", "9 numbers"), ("b4", "1,3"), ("1,,2", "1,3")]
)
def test_a_prefix_that_fits_no_board_is_refused(client, prefix, words):
    refusal = client.get(listed(client, n=8), query_string={"prefix": prefix}).json
    assert refusal["errors"][0]["pointer"] == "/prefix"
    assert words in refusal["detail"]
