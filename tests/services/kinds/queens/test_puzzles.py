import hashlib
import json

import pytest

from services.core.checkpoint import carry_on
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Plan
from services.kinds.queens import count
from services.kinds.queens.puzzles import KIND, PuzzlesProblem
from services.queens.board import Board
from services.queens.puzzles.trials import fewest_given
from services.results.codecs import puzzles as codec
from services.results.exports.puzzle_files import PuzzleExcerpt
from services.storage.chunk import Chunk, Codec
from tests.naive_queens import naive_completions, naive_solutions


def make(**fields):
    reader = solve_in_memory(KIND, fields).reader
    return list(PuzzleExcerpt(reader, range(reader.total)).records())


def board_of(puzzle):
    return Board(len(puzzle["solution"]), tuple(map(tuple, puzzle["fixed"])))


def with_each_queen_removed(board):
    return [Board(board.n, tuple(other for other in board.fixed if other != queen)) for queen in board.fixed]


@pytest.mark.parametrize("n", [1, 4, 5, 6, 7, 8, 9])
def test_small_puzzles_have_one_completion_and_no_queen_to_spare(n):
    for puzzle in make(n=n, count=12, seed=n):
        assert list(naive_solutions(board_of(puzzle))) == [puzzle["solution"]]
        assert all(len(list(naive_solutions(fewer))) > 1 for fewer in with_each_queen_removed(board_of(puzzle)))


@pytest.mark.parametrize("n", [12, 20, 32])
def test_the_vector_search_agrees_on_larger_ones(n):
    def completions(board):
        fields = {"n": n, "fixed": list(map(list, board.fixed)), "method": "backtracking"}
        return solve_in_memory(count.KIND, fields).result["count"]

    for puzzle in make(n=n, count=3):
        assert completions(board_of(puzzle)) == 1
        assert all(completions(fewer) > 1 for fewer in with_each_queen_removed(board_of(puzzle)))


@pytest.mark.parametrize("n", [8, 20, 33, 64])
def test_effort_is_the_queens_that_the_documented_search_places(n):
    for puzzle in make(n=n, count=5):
        placed = []
        assert list(naive_completions(board_of(puzzle), placed)) == [puzzle["solution"]]
        assert puzzle["effort"] == len(placed)
        assert solve_in_memory(count.KIND, {"n": n, "fixed": puzzle["fixed"]}).result["count"] == 1


@pytest.mark.parametrize("given", [2, 3, 5, 8])
def test_given_is_met_exactly(given):
    for puzzle in make(n=8, count=10, given=given):
        assert len(puzzle["fixed"]) == given
        assert list(naive_solutions(board_of(puzzle))) == [puzzle["solution"]]


def test_the_fewest_that_is_accepted_is_met():
    assert {len(puzzle["fixed"]) for puzzle in make(n=20, count=3, given=fewest_given(20))} == {fewest_given(20)}


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"n": 8, "given": 1}, "/given", "Ask for 2 or more"),
        ({"n": 8, "given": 0}, "/given", "Ask for 2 or more"),
        ({"n": 8, "given": 9}, "/given", "only 8 queens"),
        ({"n": 6, "split": "test"}, "/split", "from n=7 up"),
        ({"n": 6, "min_effort": 1000}, "/min_effort", "A trial met efforts from"),
        ({"n": 6, "max_effort": 0}, "/max_effort", "A trial met efforts from"),
        ({"n": 8, "min_effort": 9, "max_effort": 8}, "/max_effort", "less than"),
        ({"n": 3}, "/n", "no solution"),
        ({"n": 65}, "/n", "BEZZEL_MAX_FREE_ROWS"),
    ],
)
def test_what_cannot_be_met_is_refused(fields, pointer, words):
    with pytest.raises(InvalidRequest, match=words) as refused:
        KIND.problem(KIND.request_type(kind=KIND.name, **fields), Limits())
    assert refused.value.pointer == pointer


@pytest.mark.parametrize("given", [None, 4])
def test_a_puzzle_depends_on_neither_the_count_nor_the_shards(given):
    def made(total, shards):
        problem = PuzzlesProblem(12, total, 7, given)
        outputs = [KIND.run(problem, Plan(total, shards), shard, carry_on) for shard in range(shards)]
        return [puzzle for output in outputs for chunk in output.chunks for puzzle in codec.decode(chunk, 12)]

    assert made(600, 1) == made(600, 7) == made(700, 3)[:600]


def test_seeds_share_no_puzzles():
    first, second = ({json.dumps(puzzle) for puzzle in make(n=20, count=50, seed=seed)} for seed in (0, 1))
    assert len(first | second) == 100


def test_a_seed_gives_the_same_dataset_in_every_release():
    datasets = [make(n=12, count=100, seed=1), make(n=40, count=10, seed=2**64 - 1, given=30)]
    text = json.dumps([[dict(list(puzzle.items())[:5]) for puzzle in puzzles] for puzzles in datasets])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "b20908ffa303e8e4"


def test_a_search_for_a_rare_puzzle_can_be_stopped():
    calls_left = [None] * 50
    with pytest.raises(IndexError, match="pop"):
        KIND.run(PuzzlesProblem(20, 1, 0, given=1), Plan(), 0, calls_left.pop).collected()


def test_the_stored_bytes_are_as_documented():
    chunk = Chunk(1, Codec.PUZZLES, bytes.fromhex("03 00 00 00 00 00 00 00 01 83 00 02"))
    (puzzle,) = codec.decode(chunk, 4)
    assert puzzle == ([1, 3, 0, 2], [False, True, False, False], 3)
    assert codec.encode([puzzle]) == chunk
    for damaged in chunk._replace(entries=2), chunk._replace(codec=1), chunk._replace(data=bytes([4] * 12)):
        with pytest.raises(ValueError, match=r"reshape|codec|off the board"):
            codec.decode(damaged, 4)


def symmetry_class(solution):
    transposed = [solution.index(col) for col in range(len(solution))]
    upright = [board for rows in (solution, transposed) for board in (rows, rows[::-1])]
    return frozenset(tuple(board) for rows in upright for board in (rows, [len(rows) - 1 - col for col in rows]))


def test_splits_share_no_symmetry_class_whatever_their_seeds():
    classes = [
        {symmetry_class(puzzle["solution"]) for puzzle in make(n=8, count=count, seed=seed, split=split)}
        for seed, (split, count) in enumerate([("train", 300), ("validation", 30), ("test", 30)])
    ]
    assert (list(map(len, classes)), len(set.union(*classes))) == ([10, 1, 1], 12)


def test_efforts_keep_to_their_range_together_with_a_split_and_given():
    puzzles = make(n=12, count=40, given=5, split="test", min_effort=10, max_effort=14)
    assert {puzzle["effort"] for puzzle in puzzles} == set(range(10, 15))
    assert {len(puzzle["fixed"]) for puzzle in puzzles} == {5}


def test_equal_puzzles_and_no_others_have_equal_ids():
    puzzles = [puzzle for n in (5, 6) for seed in (0, 1) for puzzle in make(n=n, count=100, seed=seed)]
    pairs = {(puzzle["id"], (puzzle["n"], str(puzzle["fixed"]))) for puzzle in puzzles}
    assert len(pairs) == len(dict(pairs)) == len({board for _, board in pairs}) < len(puzzles)
