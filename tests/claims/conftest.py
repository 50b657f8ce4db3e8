import pytest

from tests.claims.cases import built_in_data, other_models, real_data


@pytest.fixture(params=["built-in", "real", "other models"])
def data(request):
    """Pairs of settings and a source: the examples, or the real files where they are present."""
    if request.param == "real":
        return real_data(request.getfixturevalue("real_files"))
    return built_in_data() if request.param == "built-in" else other_models()
