import pytest

from tablecam import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)
