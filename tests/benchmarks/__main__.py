"""Speed and memory, with the peers side by side: `python -m tests.benchmarks [PART ...]`."""

import importlib
import subprocess
import sys

PARTS = ("solving", "learning", "experiments", "commands", "window", "million", "defaults")

if len(sys.argv) == 2:
    print(f"\n{sys.argv[1]}", flush=True)
    importlib.import_module(f"tests.benchmarks.{sys.argv[1]}").main()
else:  # a process each, so that one part's memory is not counted in the next
    for part in sys.argv[1:] or PARTS:
        subprocess.run([sys.executable, "-m", "tests.benchmarks", part], check=True)
