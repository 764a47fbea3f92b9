import pytest
from harness import WIGWAG, Postgres, Server, run


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    """The arguments that name an empty database of each kind."""
    if request.param == "sqlite":
        return ["--data", tmp_path / "data"]
    return ["--database", request.getfixturevalue("postgres").new_database()]


@pytest.fixture
def server(tmp_path):
    """A new server on SQLite."""
    with Server("--data", tmp_path / "data") as running:
        yield running


@pytest.fixture
def stored(database):
    """A new server on each kind of database: the tests that use it are the storage contract."""
    with Server(*database) as running:
        yield running


@pytest.fixture
def key(tmp_path):
    """The path of a signing key. Its public half is beside it."""
    assert run(WIGWAG, "keygen", "-o", tmp_path / "key").returncode == 0
    return tmp_path / "key.pem"
