from contextlib import closing

from controller.journal.database import connect


def sql(path, script, *values):
    """Runs one or more statements on a connection of their own, and returns all their rows."""
    with closing(connect(path, busy_seconds=60)) as db:
        return db.execute(script, values).fetchall()
