"""Writes the Geant4 exposures that the simulator is compared with. Start it with `run python`."""

import json
import sys
import time
from pathlib import Path

import ccbox
import make
import numpy as np

CASES = json.loads((Path(__file__).parent / "exposures.json").read_text())


def expose(instrument, rng, case):
    if case["source"] == "background":
        return instrument.background(rng, case["seconds"])
    theta = np.radians(case["thetaDeg"])
    toward = np.array([np.sin(theta), 0, np.cos(theta)])
    if case["source"] == "burst":
        return instrument.burst(rng, toward, case["index"], case["seconds"])
    count = rng.poisson(case["seconds"] * instrument.projected_area(toward))
    return instrument.observe(rng, np.full(count, case["energyKev"]), np.tile(toward, (count, 1)))[1]


def photons_per_second(instrument, rng, count):
    """Geant4's tracking alone: its start-up, measured on one photon, is taken off."""
    toward = np.tile([np.sin(np.radians(20)), 0, np.cos(np.radians(20))], (count, 1))
    energy = ccbox.power_law(rng, -1.9, count)
    elapsed = []
    for n in 1, count:
        start = time.perf_counter()
        instrument.observe(rng, energy[:n], toward[:n])
        elapsed.append(time.perf_counter() - start)
    return count / (elapsed[1] - elapsed[0])


def main():
    instrument, out = ccbox.Instrument(), Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for seed, case in enumerate(CASES, start=7000):
        path = out / f"{case['name']}.fits"
        if not path.exists():
            rng = np.random.default_rng(seed)
            events = expose(instrument, rng, case)
            times = rng.uniform(0, case["seconds"], len(events))
            make.write_events(path, times, events, [(0, case["seconds"])], np.eye(3))
    print(photons_per_second(instrument, np.random.default_rng(0), 500_000))


if __name__ == "__main__":
    main()
