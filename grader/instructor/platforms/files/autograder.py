"""Classroom 50's entry point. It sets up the cugrade beside it, which writes result.json."""

import os
import subprocess
import sys
from pathlib import Path


def main() -> int:
    """Return 0 if grading completed, whatever the marks."""
    bundle = Path(__file__).resolve().parent
    kit = bundle / ".cugrade-kit"
    os.environ["PATH"] = f"{kit}/.deps/tools/bin:{os.environ['PATH']}"
    if "CONDA" in os.environ:
        os.environ.setdefault("CONDA_EXE", f"{os.environ['CONDA']}/bin/conda")
    return subprocess.call(["bash", kit / "scripts/unpack"]) or subprocess.call(
        [kit / "build/cugrade", "classroom50", bundle]
    )


if __name__ == "__main__":
    sys.exit(main())
