"""The result of a kind that counts."""

from pydantic import BaseModel, Field

from services.kinds.kind import Json


class CountResult(BaseModel):
    count: int = Field(description="Exact, however large.")
    count_text: str = Field(description="The same in digits, for clients that round past 2^53.")


def count_fields(count: int) -> Json:
    return {"count": count, "count_text": str(count)}
