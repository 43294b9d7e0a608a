import os

import pytest
from hypothesis import settings

import tablecam
from app.sources import SAMPLE

os.environ["SDL_VIDEODRIVER"] = "offscreen"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return tablecam.scan(SAMPLE)
