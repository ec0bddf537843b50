"""Lets a client repeat a submit whose reply it never saw."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert, select

from services.core.errors import IdempotencyConflict
from services.storage.tables import idempotency_keys


@dataclass(frozen=True)
class Idempotency:
    owner: str
    key: str
    fingerprint: str

    @classmethod
    def of(cls, owner: str, key: str, body: Any) -> "Idempotency":
        return cls(owner, key, hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest())

    def recall(self, connection: Connection) -> str | None:
        """Return the id of the job or batch that this request made before, if any."""
        ours = (idempotency_keys.c.owner == self.owner, idempotency_keys.c.key == self.key)
        if not (earlier := connection.execute(select(idempotency_keys).where(*ours)).first()):
            return None
        if earlier.fingerprint != self.fingerprint:
            raise IdempotencyConflict("This Idempotency-Key was used for a different request. Send a new key.")
        return str(earlier.job_id or earlier.batch_id)

    def record(self, connection: Connection, job_id: str | None, batch_id: str | None) -> None:
        connection.execute(insert(idempotency_keys), {**vars(self), "job_id": job_id, "batch_id": batch_id})
