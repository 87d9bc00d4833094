import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def node(home, script, *args):
    env = {**os.environ, "BURSTLAB_HOME": str(home), "BURSTLAB_PYTHON": sys.executable}
    return subprocess.run(["node", ROOT / script, *map(str, args)], capture_output=True, text=True, env=env)


def burstlab(home, *args):
    done = node(home, "bin/burstlab.mjs", *args)
    assert done.returncode == 0, done.stderr
    return done.stdout
