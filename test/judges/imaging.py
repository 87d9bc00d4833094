"""List-mode MLEM as the textbooks give it, with a dense matrix in double precision."""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.integrate import quad


def pixels(size, half_width_deg):
    """The directions and solid angles of an azimuthal equidistant map's pixels; none beyond its rim."""
    step = np.radians(2 * half_width_deg / size)
    u, v = np.meshgrid(*2 * [(np.arange(size) - (size - 1) / 2) * step])
    theta, phi = np.hypot(u, v).ravel(), np.arctan2(v, u).ravel()
    toward = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)])
    return toward, np.where(theta < np.radians(half_width_deg), step**2 * np.sinc(theta / np.pi), 0)


def ring(toward, axis, angle, sigma):
    """A Gaussian in the ARM out to 3σ, whose mean over the sphere is 1."""

    def profile(theta):
        return np.exp(-0.5 * ((theta - angle) / sigma) ** 2) * (np.abs(theta - angle) < 3 * sigma)

    area, _ = quad(lambda t: profile(t) * np.sin(t), max(0, angle - 3 * sigma), min(np.pi, angle + 3 * sigma))
    return profile(np.arccos(np.clip(axis @ toward, -1, 1))) * 2 / area


def mlem(path):
    work = json.loads(Path(path).read_text())
    toward, solid_angle = pixels(work["size"], work["halfWidthDeg"])
    cones = zip(np.transpose(work["axes"]), np.arccos(work["cosines"]), np.radians(work["sigmaDeg"]), strict=True)
    matrix = np.array([ring(toward, *cone) for cone in cones])
    sensitivity, background = np.array(work["sensitivity"]), work["background"]
    image = solid_angle * (len(matrix) - background) / (solid_angle @ sensitivity)
    level, history = background, []
    for _ in range(work["steps"]):
        expected = matrix @ image + level
        history.append(np.log(expected).sum() - sensitivity @ image - level)
        image = image / sensitivity * (matrix.T @ (1 / expected))
        level = max(background, (level / expected).sum())
    return {"image": image.tolist(), "logLikelihoods": history}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
