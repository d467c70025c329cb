"""Settings for every test, the notebooks' kernels included."""

import os

from hypothesis import settings

os.environ["CARDLAB_PROGRESS"] = "0"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(config.rootpath / "tests" / "nbval.cfg")
