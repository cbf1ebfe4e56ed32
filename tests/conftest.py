import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from pyprobe.backends.selector import NAMES, why_missing
from pyprobe.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=NAMES)
def backend(request):
    """Each backend in turn."""
    if reason := why_missing(request.param):
        pytest.skip(f"backend {request.param}: {reason}")
    return request.param


@pytest.fixture
def cli():
    """Run the command in this process, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
