"""python3 -m plots [RESULTS.json...]: redraws everything, or what depends on the files that a run wrote."""

import signal
import sys
from pathlib import Path

from common.launcher.errors import LadderError, MachineError
from plots import predicted
from plots.redraw import redraw_after_run, redraw_all

try:
    if sys.argv[1:2] == ["--predicted"]:
        predicted.redraw(Path(sys.argv[2]))
    elif sys.argv[1:]:
        redraw_after_run([Path(path) for path in sys.argv[1:]])
    else:
        redraw_all()
except LadderError as error:
    print(f"ladder: {error}", file=sys.stderr)
    sys.exit(error.status)
except OSError as error:
    print(f"ladder: {error}", file=sys.stderr)
    sys.exit(MachineError.status)
except KeyboardInterrupt:
    sys.exit(128 + signal.SIGINT)
