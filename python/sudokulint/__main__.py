"""The `sudokulint` command."""

import sys

from . import _native


def main() -> int:
    """Run the command. It takes over the process's signals."""
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
