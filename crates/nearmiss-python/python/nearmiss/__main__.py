"""The `nearmiss` command."""

import os
import shutil
import sys
import sysconfig

from . import _native


def main() -> int:
    """Runs the command line in this process, and gives its exit status."""
    usual = sysconfig.get_path("scripts")
    is_installed = os.path.basename(sys.argv[0]) == "nearmiss" and not shutil.which("nearmiss", path=usual)
    scripts = os.path.dirname(os.path.abspath(sys.argv[0])) if is_installed else usual
    return _native.command(_native.__file__, scripts, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
