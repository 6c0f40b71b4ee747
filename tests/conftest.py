import os
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "Agg")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of measured data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the folder ../shared of measured data is absent")
    return SHARED
