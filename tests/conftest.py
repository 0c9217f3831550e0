import tempfile

import pytest
from huggingface_hub import constants
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_folders():
    """Keep the tests away from the user's cache, log and dismissals, but share the downloaded backbones."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
        patch.setenv("COHERENCE_LS_CACHE", f"{folder}/cache")
        for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, folder)
        yield
