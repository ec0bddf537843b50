"""Vector primitives for searching, listing and decoding."""

from typing import Any

from services.queens.lanes import VECTOR, Builder, lanes, primitive


@primitive(lanes, lanes)
def where_zero(build: Builder, value: Any) -> Any:
    """All ones in each lane that is zero, and zero in the others."""
    return build.ir.sext(build.ir.icmp_unsigned("==", value, VECTOR(None)), VECTOR)
