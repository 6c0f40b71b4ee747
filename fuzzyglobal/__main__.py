"""Run the command as ``python -m fuzzyglobal``."""

import sys

from fuzzyglobal.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
