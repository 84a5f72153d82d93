#!/usr/bin/env python3
"""An installation's bin/ladder. It finds the course from its own place, so the whole can be moved."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.dont_write_bytecode = True  # nothing is written into the installation
    sys.path[0] = str(Path(__file__).resolve().parents[1] / "share" / "cuda-ladder")
    from common.launcher.cli import main

    sys.exit(main(sys.argv[1:]))
