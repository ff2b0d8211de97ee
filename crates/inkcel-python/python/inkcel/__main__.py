"""The `inkcel` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command, and gives its exit status."""
    # Python would only hear Ctrl-C once the job had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["inkcel", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
