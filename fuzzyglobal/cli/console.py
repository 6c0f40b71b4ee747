"""What the command writes to the terminal, and its exit statuses."""

import json
import sys
from typing import Any

REFUSED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def tell(message: str) -> None:
    """Say something on standard error, so that standard output holds only the answer."""
    print(f"fuzzyglobal: {message}", file=sys.stderr)


def print_json(body: Any) -> None:
    print(json.dumps(body, indent=1, allow_nan=False))
