import pytest

from tests.claims.cases import built_in_data, real_data


@pytest.fixture(params=["built-in", "real"])
def data(request):
    """Pairs of settings and a source: the examples, or the real files where they are present."""
    if request.param == "real":
        return real_data(request.getfixturevalue("real_files"))
    return built_in_data()
