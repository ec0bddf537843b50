"""The limits on what a request may ask for. Each is a `BEZZEL_*` setting."""

import re

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from services.core.errors import InvalidRequest, Refusal

MEGABYTE, GIGABYTE = 10**6, 10**9
HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:[0-9]{1,5})?", re.ASCII)


class Limits(BaseModel):
    max_job_cpu_seconds: PositiveFloat = 24 * 3600
    max_job_bytes: PositiveInt = 10 * GIGABYTE
    max_stored_bytes: PositiveInt = 100 * GIGABYTE
    max_paused_bytes: NonNegativeInt = 500 * MEGABYTE

    max_search_n: int = Field(32, ge=1, le=32)  # a row is one 32-bit lane
    max_free_rows: int = Field(64, ge=1, le=64)  # a row is one 64-bit word
    max_solve_n: int = Field(10_000_000, ge=1, le=2**30)
    max_completion_n: PositiveInt = 10_000
    completion_timeout_seconds: PositiveFloat = 600
    max_textbook_rows: PositiveInt = 35
    max_qs1_n: PositiveInt = 200_000
    max_genetic_n: int = Field(2000, ge=1, le=2**16)  # a gene is 16 bits
    max_dynamic_bytes: int = Field(2 * GIGABYTE, ge=1, le=100 * GIGABYTE)  # its table has under 2^32 slots
    max_monte_carlo_n: int = Field(10_000, ge=1, le=50_000)  # n × n stays within a 32-bit random number
    max_cube_squares: int = Field(2**18, ge=1, le=2**20)  # a job's reply holds every queen
    max_latin_n: int = Field(4096, ge=1, le=2**14)  # a square is built whole, at four bytes a number

    max_tiling_squares: int = Field(2**28, ge=1, le=2**32)
    max_profile_side: int = Field(16, ge=1, le=24)
    max_profile_squares: int = Field(4096, ge=1, le=20_000)  # keeps a count under the 4,300 digits that Python reads

    max_body_bytes: PositiveInt = 16 * 2**20
    max_body_lists: PositiveInt = 1_500_000  # more squares of a large board than a body has room for
    max_check_cells: PositiveInt = 2**22
    max_check_notes: PositiveInt = 10_000
    max_grade_items: PositiveInt = 10_000
    max_batch_jobs: PositiveInt = 10_000
    max_batch_planning_seconds: PositiveFloat = 15
    max_unfinished_jobs: PositiveInt = 100_000
    max_page_numbers: PositiveInt = 2**20
    max_svg_side: PositiveInt = 256
    max_png_side: PositiveInt = 4096
    max_spool_bytes: NonNegativeInt = 2 * GIGABYTE

    max_open_requests: PositiveInt = 900
    max_open_requests_per_key: PositiveInt = 300
    max_costly_requests: PositiveInt = 12
    max_costly_requests_per_key: PositiveInt = 4
    max_transfer_bytes: PositiveInt = 510 * MEGABYTE
    max_transfer_bytes_per_key: PositiveInt = 170 * MEGABYTE

    webhook_hosts: str = ""

    @field_validator("webhook_hosts")
    @classmethod
    def _only_hosts(cls, hosts: str) -> str:
        if not all(HOST_AND_PORT.fullmatch(host) for host in hosts.replace(",", " ").split()):
            raise ValueError("it must list hosts with no scheme, path or wildcard, as in hooks.example.org,[::1]:9000")
        return hosts

    def enforce(
        self, limit: str, value: float, what: str, pointer: str | None = None, refusal: type[Refusal] = InvalidRequest
    ) -> None:
        """Refuse `value`, which measures `what`, if it passes the named limit."""
        if value > (most := getattr(self, limit)):
            setting = f"BEZZEL_{limit.upper()}"
            cure = f"as {setting} can go no higher" if most == _ceiling(limit) else f"or raise {setting}"
            detail = f"{what} is {_shown(value)}, and the limit is {_shown(most)}. Ask for less, {cure}."
            raise refusal(detail, pointer, setting=setting)

    def overrun(self, limit: str, used: str) -> str:
        """Word the error of a job that has passed the named limit while it ran."""
        most = f"{getattr(self, limit):,.15g}"
        return f"The job came to {used}, and the limit is {most}. Raise BEZZEL_{limit.upper()}, then resume the job."


def _ceiling(limit: str) -> int | None:
    return next((rule.le for rule in Limits.model_fields[limit].metadata if hasattr(rule, "le")), None)


def _shown(number: float) -> str:
    """Whole numbers keep every digit, and small fractions do not round to 0."""
    return f"{round(number):,}" if number >= 100 else f"{number:.3g}"
