from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from services.formats.decimal import decimal
from services.formats.delimited import delimited
from services.formats.npy import npy_header

TABLES = arrays(st.sampled_from(["u1", "u2", "u4"]), array_shapes(min_dims=2, max_dims=2, min_side=0))
AROUND_POWERS_OF_TEN = [10**power + step for power in range(19) for step in (-1, 0, 1)]


@given(TABLES, st.sampled_from([",", "\t"]), st.sampled_from(["", "[["]), st.sampled_from(["", "]\n"]), st.booleans())
def test_delimited_text_is_what_python_would_write(table, separator, prefix, suffix, base):
    lines = [prefix + separator.join(str(number + base) for number in row) + suffix for row in table.tolist()]
    assert delimited(table, separator.encode(), prefix.encode(), suffix.encode(), int(base)).decode() == "".join(lines)


def test_the_base_carries_past_the_largest_number_of_the_type():
    assert delimited(np.array([[9, 99, 2**32 - 1]], np.uint32), base=1) == b"10,100,4294967296\n"


def test_a_read_only_window_is_written_in_row_order():
    assert delimited(np.frombuffer(bytes(range(6)), np.uint8).reshape(2, 3).T[1:]) == b"1,4\n2,5\n"


def test_numbers_too_wide_for_the_kernel_are_an_error():
    with pytest.raises(TypeError):
        delimited(np.array([[2**32]], np.uint64))


def test_decimal_digits_at_every_length():
    numbers = [*AROUND_POWERS_OF_TEN, *range(200), 2**63 - 1]
    assert decimal(np.array(numbers)).tolist() == [b"%d" % number for number in numbers]


@given(TABLES)
def test_numpy_reads_a_header_and_the_bytes_after_it(table):
    loaded = np.load(BytesIO(npy_header(table.shape, table.dtype) + table.tobytes()))
    assert loaded.dtype == table.dtype
    assert np.array_equal(loaded, table)
