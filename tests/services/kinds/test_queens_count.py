import pytest

from services.kinds.in_memory import solve_in_memory
from services.kinds.queens_count import KIND
from tests import published


@pytest.mark.parametrize("n", range(2, 17))
def test_open_boards_match_the_published_counts(n):
    classes = {"8": published.CLASSES_OF_8[n], "4": published.CLASSES_OF_4[n], "2": published.CLASSES_OF_2[n], "1": 0}
    assert solve_in_memory(KIND, {"n": n}).result == {
        "count": published.SOLUTIONS[n],
        "count_text": str(published.SOLUTIONS[n]),
        "unique": published.UNIQUE[n],
        "classes": classes,
    }
