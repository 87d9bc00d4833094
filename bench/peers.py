"""Times the usual Python tools on the work that bench/peers.ts times in Burstlab. The work comes as JSON on stdin."""

import json
import sys
import time

import numpy as np
from astropy.io import fits
from astropy.stats import bayesian_blocks


def time_ms(work, runs=5):
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return float(np.median(times[1:]))


def read_columns(path):
    with fits.open(path) as hdus:
        data = hdus["EVENTS"].data
        return [data[name].astype(data[name].dtype.newbyteorder("=")) for name in data.names]


def main():
    work = json.load(sys.stdin)
    counts, runs = np.array(work["counts"]), work["runs"]
    times = [
        time_ms(lambda: read_columns(work["small"]), runs["small"]),
        time_ms(lambda: read_columns(work["large"]), runs["large"]),
        time_ms(lambda: bayesian_blocks(np.arange(len(counts)), counts, fitness="events"), runs["trigger"]),
    ]
    print(json.dumps(times))


if __name__ == "__main__":
    main()
