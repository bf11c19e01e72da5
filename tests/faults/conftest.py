import pytest

from tests.support import services


@pytest.fixture(scope="module")
def scaled(tmp_path_factory):
    with services.ScaledSite(tmp_path_factory.mktemp("scaled"), workers=1) as site:
        yield site
