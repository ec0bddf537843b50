"""NumPy's file format: a header, then the array's bytes in C order."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.lib.format import dtype_to_descr, write_array_header_1_0


def npy_header(shape: tuple[int, ...], dtype: np.dtype[Any]) -> bytes:
    header = BytesIO()
    fields = {"descr": dtype_to_descr(dtype), "fortran_order": False, "shape": tuple(map(int, shape))}
    write_array_header_1_0(header, fields)
    return header.getvalue()
