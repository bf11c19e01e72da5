import pytest

from tests.support.scenes import client_of, register


@pytest.fixture
def organiser(database):
    client = client_of(user := register("组织者"))
    client.user = user
    return client
