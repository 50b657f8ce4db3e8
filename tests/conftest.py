import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

REAL_FILES = Path(__file__).parents[2] / "shared" / "data"

PORT_TESTS = ("test_command", "test_startup")


def needs(program, advice):
    """A missing program skips a test, except in CI, which must run them all."""
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return program


@pytest.fixture
def real_files():
    """Public data sets that belong to their publishers, and so live outside the project."""
    if not REAL_FILES.is_dir():
        pytest.skip("the real files are not beside the checkout, in ../shared/data")
    return REAL_FILES


@pytest.fixture
def basic():
    random = np.random.RandomState(42)
    x = 2 * random.rand(100)
    return x, 2 * x + 1 + random.randn(100)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that look for the first free port take turns, on one worker."""
    for item in items:
        if item.path.stem in PORT_TESTS:
            item.add_marker(pytest.mark.xdist_group("ports"))
