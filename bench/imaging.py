"""Compton back-projection and list-mode MLEM in NumPy, for bench/imaging.ts. The work comes as JSON on stdin.

Everything is in single precision, in place, and in blocks that stay in the cache. MLEM keeps its matrix where that
fits, leaves out the pixels beyond the field's rim, and does its products with BLAS.
"""

import json
import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy as np

BLOCK = 8
MATRIX_BYTES = 2**31


def rings(toward, axes, angles, sigma, out):
    """exp(-ARM² / 2σ²), by cone and pixel."""
    np.matmul(axes * np.float32(0.9999997), toward, out=out)
    np.arccos(out, out=out)
    out -= angles[:, None]
    np.square(out, out=out)
    out *= np.float32(-0.5 / sigma**2)
    # Far from the ring the result would be denormal, which is many times slower.
    np.maximum(out, -30, out=out)
    return np.exp(out, out=out)


def ring_blocks(toward, axes, angles, sigma):
    scratch = np.empty((BLOCK, toward.shape[1]), np.float32)
    for first in range(0, len(angles), BLOCK):
        rows = slice(first, first + BLOCK)
        yield rows, rings(toward, axes[rows], angles[rows], sigma, scratch[: len(angles[rows])])


def back_project(toward, axes, angles, sigma):
    heights = 1 / np.maximum(np.sin(angles), np.float32(sigma))
    return sum(heights[rows] @ block for rows, block in ring_blocks(toward, axes, angles, sigma))


def mlem(toward, axes, angles, sigma, sky, sensitivity, background, steps):
    inside = sky > 0
    toward, sensitivity = np.ascontiguousarray(toward[:, inside]), sensitivity[inside]
    # Scaling a cone's background by its ring's mean over the sphere is the same as scaling the ring to a mean of 1.
    offsets = np.linspace(-4 * sigma, 4 * sigma, 65, dtype=np.float32)
    circles = np.sin(np.clip(angles[:, None] + offsets, 0, np.pi))
    density = background * (circles @ np.exp(-0.5 * (offsets / sigma) ** 2)) * (offsets[1] - offsets[0]) / 2
    kept = None
    if 4 * len(angles) * toward.shape[1] <= MATRIX_BYTES:
        matrix = np.empty((len(angles), toward.shape[1]), np.float32)
        parts = [slice(first, first + BLOCK) for first in range(0, len(angles), BLOCK)]
        kept = [(rows, rings(toward, axes[rows], angles[rows], sigma, matrix[rows])) for rows in parts]

    image = sky[inside] * ((len(angles) - background) / (sky[inside] @ sensitivity))
    scale = 1.0
    for _ in range(steps):
        back, claimed = np.zeros_like(image), 0.0
        for rows, block in kept or ring_blocks(toward, axes, angles, sigma):
            ratio = 1 / (block @ image + scale * density[rows])
            back += ratio @ block
            claimed += float(ratio @ density[rows])
        image *= back / sensitivity
        image[image < 1e-20] = 0
        scale = max(1.0, scale * claimed / background)
    whole = np.zeros_like(sky)
    whole[inside] = image
    return whole


def main():
    work = json.load(sys.stdin)
    toward, axes, cosines, sky, sensitivity = (
        np.array(work[name], np.float32) for name in ("toward", "axes", "cosines", "sky", "sensitivity")
    )
    cones = toward.reshape(-1, 3).T.copy(), axes.T.copy(), np.arccos(cosines), float(np.radians(work["sigmaDeg"]))
    times = []
    for _ in range(work["runs"]):
        start = time.process_time()
        image = (
            mlem(*cones, sky, sensitivity, work["background"], work["steps"]) if work["steps"] else back_project(*cones)
        )
        times.append(1000 * (time.process_time() - start))
    assert image.dtype == np.float32
    difference = np.abs(image - work["image"])[sky > 0].max() / image[sky > 0].max()
    print(json.dumps({"ms": min(times), "difference": difference}))


if __name__ == "__main__":
    main()
