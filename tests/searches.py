"""Helpers for the tests of searches."""

from itertools import combinations


class OutOfTurns(Exception):
    pass


def stop_after(turns):
    left = iter(range(turns))

    def checkpoint(table_bytes=0):
        if next(left, None) is None:
            raise OutOfTurns

    return checkpoint


def solves(board, columns):
    queens = set(enumerate(map(int, columns)))
    return (
        sorted(columns) == list(range(board.n))
        and len({row + col for row, col in queens}) == len({row - col for row, col in queens}) == board.n
        and queens.issuperset(board.fixed)
        and queens.isdisjoint(board.blocked)
    )


def naive_collisions(columns):
    diagonals = {row - col for row, col in enumerate(columns)}
    antidiagonals = {row + col for row, col in enumerate(columns)}
    return 2 * len(columns) - len(diagonals) - len(antidiagonals)


def attack_in_cube(first, second):
    return len({abs(one - other) for one, other in zip(first, second, strict=True)} - {0}) <= 1


def are_safe_in_cube(positions):
    return not any(attack_in_cube(*pair) for pair in combinations(positions, 2))
