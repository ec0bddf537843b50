"""Reads the settings from the `BEZZEL_*` environment variables."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from services.core.cores import usable_cores
from services.core.limits import Limits
from services.core.origins import read_origins
from services.core.redis_url import split_redis_url


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="BEZZEL_", env_ignore_empty=True, allow_inf_nan=False)

    data_dir: Path = Field(default_factory=lambda: user_data_path("bezzel"))
    database_url: str | None = Field(default=None, repr=False)
    database_timeout_seconds: float = Field(default=5, ge=0.1, le=86_400)
    broker_url: str | None = Field(default=None, repr=False)
    concurrency: PositiveInt = Field(default_factory=usable_cores)
    api_processes: PositiveInt = Field(default_factory=lambda: min(2, usable_cores()))
    proxies: NonNegativeInt = 0
    cors_origins: Annotated[tuple[str, ...], NoDecode] = ()
    lease_seconds: float = Field(default=30, ge=1, le=86_400)
    max_shard_failures: PositiveInt = 5
    delete_grace_seconds: NonNegativeFloat = 60
    keep_seconds: float | None = Field(default=None, ge=1, le=10**10)
    event_keep_seconds: float = Field(default=7 * 86_400, ge=1)
    warm_up: bool = True
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("database_url")
    @classmethod
    def _with_our_driver(cls, url: str | None) -> str | None:
        if url is None or url.startswith("sqlite:///"):
            return url
        scheme, _, rest = url.partition("://")
        if scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise ValueError("it must start with postgresql://, postgres:// or sqlite:///")
        return f"postgresql+psycopg://{rest}"

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, url: str | None) -> str | None:
        if url is not None:
            split_redis_url(url)
        return url

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _comma_separated(cls, origins: object) -> object:
        return read_origins(origins) if isinstance(origins, str) else origins

    @property
    def sql_url(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'bezzel.sqlite'}"

    @property
    def sqlite_file(self) -> Path | None:
        """Return the database's file, or None for PostgreSQL. The URL is not parsed, as a name may hold ? or %."""
        return Path(self.sql_url.removeprefix("sqlite:///")) if self.sql_url.startswith("sqlite") else None

    @property
    def broker_file(self) -> Path | None:
        """Return the embedded broker's file, or None for Redis."""
        return None if self.broker_url else self.data_dir / "broker.sqlite"
