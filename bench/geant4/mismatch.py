"""Writes 30 s Geant4 bursts from a nature that the response was not made for. Start it with `run python`.

Spectra are Band or cut-off, the Earth lies 60 degrees from the nadir, the background is doubled, and
every segment's gain is off by up to 4 per cent. Arguments: the folder and the seed.
"""

import csv
import sys
from pathlib import Path

import ccbox
import make
import numpy as np

RUNS, DURATION, MARGIN, POOL = 200, 30.0, 30.0, 400.0
GRID = np.geomspace(ccbox.E_MIN, ccbox.E_MAX, 2000)


def curved_spectrum(rng, n):
    alpha, peak, beta = rng.uniform(-1.4, -0.5), np.exp(rng.uniform(np.log(80), np.log(600))), rng.uniform(-3, -2.1)
    fold = peak / (2 + alpha)
    density = GRID**alpha * np.exp(-GRID / fold)
    if rng.random() < 0.5:
        joint = (alpha - beta) * fold
        density = np.where(joint > GRID, density, joint ** (alpha - beta) * np.exp(beta - alpha) * GRID**beta)
    cumulative = np.cumsum(density * GRID)
    return np.interp(rng.random(n) * cumulative[-1], cumulative, GRID)


def tilted_background(instrument, rng, seconds):
    c, s = np.cos(np.radians(60)), np.sin(np.radians(60))
    tilt = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
    largest = np.linalg.norm(instrument.faces)
    energy, toward = [], []
    for index, at_100, cos_range in ccbox.BACKGROUNDS.values():
        a = index + 1
        intensity = at_100 * 100**-index * (ccbox.E_MAX**a - ccbox.E_MIN**a) / a
        count = rng.poisson(intensity * 2 * np.pi * np.ptp(cos_range) * largest * seconds)
        d = ccbox.directions(rng, cos_range, count) @ tilt.T
        toward.append(d[rng.random(len(d)) * largest < instrument.projected_area(d)])
        energy.append(ccbox.power_law(rng, index, len(toward[-1])))
    return instrument.observe(rng, np.concatenate(energy), np.concatenate(toward))[1]


def main():
    out, rng, instrument = Path(sys.argv[1]), np.random.default_rng(int(sys.argv[2])), ccbox.Instrument()
    out.mkdir(parents=True, exist_ok=True)
    pool = tilted_background(instrument, rng, 2 * POOL)
    toward = ccbox.directions(rng, (np.cos(np.radians(30)), 1), RUNS)
    counts = rng.poisson(DURATION * instrument.projected_area(toward))
    run = np.repeat(np.arange(RUNS), counts)
    photon, events = instrument.observe(rng, np.concatenate([curved_spectrum(rng, n) for n in counts]), toward[run])
    truth = []
    for k, burst in enumerate(np.split(events, np.searchsorted(run[photon], np.arange(1, RUNS)))):
        start, attitude = 1000.0, make.random_attitude(rng)
        first, last = start - MARGIN, start + DURATION + MARGIN
        n = rng.poisson(len(pool) / POOL * (last - first))
        rows = np.concatenate([burst, pool[rng.choice(len(pool), n, replace=False)]])
        rows[:, 0::4] *= rng.uniform(0.96, 1.04, 4).astype("f4")
        times = np.concatenate([start + rng.uniform(0, DURATION, len(burst)), rng.uniform(first, last, n)])
        make.write_events(out / f"{k:03}.fits", times, rows, [(first, last)], attitude)
        latitude, phi = make.angles(toward[k])
        truth.append([f"{k:03}.fits", start, DURATION, 0.9 * DURATION, 1, 90 - latitude, phi])
    with open(out / "truth.csv", "w", newline="") as table:
        csv.writer(table).writerows([["file", "start", "duration", "t90", "flux", "theta", "phi"], *truth])


if __name__ == "__main__":
    main()
