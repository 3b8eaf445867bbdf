"""The Sqoop steps of the lab from slides, typed into a shell that has the shims."""

import re
import subprocess

import pytest

from tests.sqoop.servers import mariadb_server, postgresql_server


@pytest.fixture
def shell(mh, tmp_path):
    exports = mh("shims", tmp_path / "hadoop").stdout

    def run(line):
        script = f"{exports}\nexport HADOOP_USER_NAME=cloudera\n{line}"
        result = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture(params=["mysql", "postgresql"])
def system(request, monkeypatch):
    """A server set up like the lab's machine. Its port is the default, as its own clients would take it."""
    with mariadb_server() if request.param == "mysql" else postgresql_server() as server:
        if request.param == "mysql":
            monkeypatch.setenv("MYSQL_TCP_PORT", str(server.port))
            server.execute("CREATE DATABASE retail_db")
            server.execute("GRANT ALL ON retail_db.* TO training@localhost IDENTIFIED BY 'training'")
            server.execute("ALTER USER root@localhost IDENTIFIED BY 'cloudera'")
        else:
            monkeypatch.setenv("PGPORT", str(server.port))
            server.execute("CREATE USER root SUPERUSER PASSWORD 'cloudera'")
            server.execute("CREATE USER training PASSWORD 'training'")
            server.execute("CREATE DATABASE retail_db OWNER training")
        yield request.param


def check_customers(shell):
    listed = [line.split()[-1] for line in shell("hadoop fs -ls customers").splitlines()[1:]]
    assert listed == ["customers/_SUCCESS", *(f"customers/part-m-0000{number}" for number in range(4))]
    last = shell("hadoop fs \u2013tail customers/part-m-00000").splitlines()[-1]
    assert re.fullmatch(r"250\t\w+\t\w+\tXXXXXXXXX\tXXXXXXXXX\t\d+ [\w ]+\t\w+\t[A-Z]{2}\t\d{5}", last)
    lines = shell("hadoop fs -cat /user/cloudera/customers/part-m-*").splitlines()
    assert [int(line.split("\t")[0]) for line in lines] == list(range(1, 1001))


def test_the_lab_runs_as_typed(shell, system):
    def typed(line):
        return shell(line.replace("jdbc:mysql:", f"jdbc:{system}:"))

    typed(
        "sqoop create-retail-db --connect jdbc:mysql://localhost/retail_db "
        "--username training --password training"
    )
    databases = typed(
        "sqoop list-databases --connect jdbc:mysql://localhost --username root --password cloudera"
    )
    assert "retail_db" in databases.splitlines()
    tables = typed(
        "sqoop list-tables --connect jdbc:mysql://localhost/retail_db --username root --password cloudera"
    )
    assert tables == "categories\ncustomers\ndepartments\norder_items\norders\nproducts\n"
    typed(
        r"sqoop import --connect jdbc:mysql://localhost/retail_db --table customers "
        r"--fields-terminated-by '\t' --username training --password training"
    )
    check_customers(shell)


def test_the_lab_runs_on_sqlite_with_no_server(shell):
    shell("sqoop create-retail-db --connect jdbc:sqlite:retail.db")
    assert "customers" in shell("sqoop list-tables --connect jdbc:sqlite:retail.db").splitlines()
    shell(r"sqoop import --connect jdbc:sqlite:retail.db --table customers --fields-terminated-by '\t'")
    check_customers(shell)
