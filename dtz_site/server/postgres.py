"""The connections of a process that serves: every wait is bounded, and each holds off a restore."""

import logging
import os
import signal
from typing import Any, ClassVar, Self

import psycopg
from django.db import connections

from dtz_site.database import SERVING_LOCK

logger = logging.getLogger(__name__)

_ANSWER_SECONDS = 4
_LIMITS = {
    "lock_timeout": "2s",
    "statement_timeout": f"{_ANSWER_SECONDS}s",
    # This is what frees the rooms that a frozen process holds.
    "idle_in_transaction_session_timeout": "3s",
}


class ServingConnection(psycopg.Connection):
    _rooms_table: ClassVar[int | None] = None

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        connection = super().connect(*args, **kwargs)
        try:
            connection._report_for_duty()
        except psycopg.Error:
            connection.close()
            raise
        return connection

    def _report_for_duty(self) -> None:
        limits = ", ".join(f"set_config('{name}', '{value}', false)" for name, value in _LIMITS.items())
        ((may_serve, rooms_table, *_limits),) = self.execute(
            f"SELECT pg_try_advisory_lock_shared({SERVING_LOCK}), 'games_room'::regclass::oid, {limits}"
        )
        if not may_serve:
            raise psycopg.OperationalError("the database is being restored")
        # A restore makes every table anew. One can slip in while this process has no connection.
        if ServingConnection._rooms_table not in (None, rooms_table):
            logger.critical("The database was restored under this process, which stops. Start it again.")
            os.kill(os.getpid(), signal.SIGTERM)
            raise psycopg.OperationalError("the database was restored")
        ServingConnection._rooms_table = rooms_table

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        """A frozen server enforces no timeout of its own, and its kernel keeps the connection alive."""
        try:
            return super().wait(gen, *args, **{**kwargs, "timeout": _ANSWER_SECONDS + 0.5})
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                self.pgconn.finish()
            raise
        except psycopg.DatabaseError as fault:
            if not self.broken:
                raise
            # psycopg files some endings, such as that of an idle transaction, under the program's mistakes.
            outage = psycopg.OperationalError(str(fault))
            outage.sqlstate = fault.sqlstate
            raise outage from fault


def bound_every_wait() -> None:
    """For after the migrations, which may take as long as they need."""
    database: Any = connections["default"]
    database.close_pool()
    database.settings_dict["OPTIONS"]["pool"]["connection_class"] = ServingConnection
    # Connecting takes the lock that holds off a restore, and the pool keeps the connection.
    database.ensure_connection()
    database.close()
