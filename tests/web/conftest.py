import pytest

from tests.web.serving import serving


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """Where the server keeps its temporary files."""
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def server(scratch):
    with serving("--allow-host", "Maths.test", TMPDIR=str(scratch)) as running:
        yield running
