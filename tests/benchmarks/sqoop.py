"""An import beside the database's own client dumping its rows: python -m tests.benchmarks.sqoop [ROWS]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.limits import PEAK
from tests.sqoop.servers import PASSWORD, USER, mariadb_server, postgresql_server, sqlite_database
from tests.support import BIN, need_program

ROUNDS = 2
COLUMNS = """id INTEGER PRIMARY KEY, fname VARCHAR(45), lname VARCHAR(45), street VARCHAR(255),
    city VARCHAR(45), balance DECIMAL(10, 2), born DATE, seen {}"""
TEXTS = """n, 'Name' || (n % 977), 'Last' || (n % 7919),
    CASE WHEN n % 10 > 0 THEN (n % 9999) || ' Quiet Lane' END, 'City' || (n % 500), n % 100000 / 100.0"""
FILL = {
    "mysql": "'1950-01-01' + INTERVAL n % 20000 DAY, '2013-07-25' + INTERVAL n SECOND "
    "FROM (SELECT seq AS n FROM seq_1_to_{}) AS numbers",
    "postgresql": "DATE '1950-01-01' + n % 20000, TIMESTAMP '2013-07-25' + n * INTERVAL '1 second' "
    "FROM generate_series(1, {}) AS n",
    "sqlite": "date(2433283 + n % 20000), datetime(1374710400 + n, 'unixepoch') FROM "
    "(WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {}) SELECT n FROM s)",
}


def timed(command, folder, **environment):
    """Seconds, the megabytes of the largest process, and what was written to stderr."""
    with open(f"{folder}/out", "wb") as out:
        start = time.perf_counter()
        result = subprocess.run(
            [sys.executable, "-c", PEAK, *command],
            cwd=folder,
            env={**os.environ, **environment},
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
        )
        seconds = time.perf_counter() - start
    assert result.returncode == 0, result.stderr
    return seconds, int(Path(folder, "peak").read_text()), result.stderr


def compare(name, database, rows, client, **environment):
    database.create("t", COLUMNS.format("DATETIME" if database.system == "mysql" else "TIMESTAMP"))
    database.execute(f"INSERT INTO t SELECT {TEXTS}, {FILL[database.system].format(rows)}")
    database.execute("VACUUM ANALYZE t" if database.system == "postgresql" else "SELECT COUNT(*) FROM t")

    def imported(count):
        with tempfile.TemporaryDirectory() as folder:
            command = [BIN / "minihadoop", "sqoop", "import", *database.options, "--table", "t"]
            command += ["--where", f"id <= {count}"] * (count < rows)
            seconds, megabytes, said = timed(command, folder, MINIHADOOP_HOME=f"{folder}/home")
        assert f"Retrieved {count} records" in said
        return seconds, megabytes

    def dumped():
        with tempfile.TemporaryDirectory() as folder:
            return timed(client, folder, **environment)[0]

    theirs, ours = zip(*((dumped(), imported(rows)) for _ in range(ROUNDS)), strict=True)
    (seconds, megabytes), small = min(ours), imported(rows // 10)[1]
    figures = f"{min(theirs):.1f} | {seconds:.1f} | {seconds / min(theirs):.2f} | {small} | {megabytes}"
    print(f"| {name} | {figures} |", flush=True)


def main(rows=5_000_000):
    print(f"| {rows:,} rows | client, s | sqoop import, s | ratio | MB, a tenth of the rows | MB, all |")
    print("|---|---|---|---|---|---|")
    with mariadb_server(
        "--innodb-buffer-pool-size=1G", "--innodb-log-file-size=1G", "--sql-mode=PIPES_AS_CONCAT"
    ) as server:
        database = server.new_database()
        client = [need_program("mariadb"), "--no-defaults", "-h127.0.0.1", f"-P{server.port}", f"-u{USER}"]
        client += ["--batch", "--quick", database.url.rpartition("/")[2], "-e", "SELECT * FROM t"]
        compare("MariaDB, `mariadb --batch --quick`", database, rows, client, MYSQL_PWD=PASSWORD)
    with postgresql_server() as server:
        database = server.new_database()
        client = [
            need_program("psql"),
            "-X",
            database.url.removeprefix("jdbc:"),
            "-c",
            "COPY t TO STDOUT CSV",
        ]
        compare("PostgreSQL, `psql` with COPY", database, rows, client, PGUSER=USER, PGPASSWORD=PASSWORD)
    with tempfile.TemporaryDirectory() as folder:
        client = [need_program("sqlite3"), "-csv", f"{folder}/db", "SELECT * FROM t"]
        compare("SQLite, `sqlite3 -csv`", sqlite_database(f"{folder}/db"), rows, client)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
