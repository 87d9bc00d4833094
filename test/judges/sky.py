"""astropy's and healpy's answers about times, frames and sky maps."""

import json
import sys
from pathlib import Path

import healpy as hp
import numpy as np
from astropy.coordinates import SkyCoord, get_body
from astropy.io import fits
from astropy.time import Time, TimeDelta
from astropy.utils import iers

iers.conf.auto_download = False


def times():
    rng = np.random.default_rng(1)
    cases = [("TT", 51910, 7.428703703703703e-4, t) for t in (390009602, 504921603.5, 504921604.5, 504921605.5)]
    for scale in ["TT", "TAI", "UTC"] * 10:
        cases.append((scale, int(rng.integers(45000, 57000)), 0.25, round(rng.uniform(0, 2e8), 2)))
    return [
        [
            scale,
            day,
            part,
            t,
            (Time(day, part, format="mjd", scale=scale.lower()) + TimeDelta(t, format="sec")).utc.isot,
        ]
        for scale, day, part, t in cases
    ]


def frames():
    rng = np.random.default_rng(2)
    places = SkyCoord(rng.uniform(0, 360, 20), rng.uniform(-90, 90, 20), unit="deg")
    bodies = [get_body(name, Time("2020-03-01T12:00:00")) for name in ("sun", "moon")]
    return {
        "galactic": np.column_stack(
            [places.ra.deg, places.dec.deg, places.galactic.l.deg, places.galactic.b.deg]
        ).tolist(),
        "bodies": [[body.ra.deg, body.dec.deg] for body in bodies],
    }


def areas(probability, pixel_area):
    order = np.argsort(-probability / pixel_area)
    return np.interp(
        [0.5, 0.9], np.cumsum(probability[order]), np.cumsum(pixel_area[order]) * (180 / np.pi) ** 2
    ).tolist()


def write_maps(folder, ra, dec, sigma):
    """One Gaussian, in each layout that other tools write."""
    centre = SkyCoord(float(ra), float(dec), unit="deg")

    def gaussian(lon, lat, nest):
        cosine = hp.ang2vec(lon, lat, lonlat=True) @ np.array(hp.pix2vec(128, np.arange(12 * 128**2), nest))
        values = np.exp((cosine - 1) / np.radians(float(sigma)) ** 2)
        return values / values.sum()

    icrs, galactic = (centre.ra.deg, centre.dec.deg), (centre.galactic.l.deg, centre.galactic.b.deg)
    options = {"overwrite": True, "dtype": np.float32}
    hp.write_map(
        Path(folder, "ring.fits.gz"), gaussian(*icrs, False), coord="C", column_names=["PROBABILITY"], **options
    )
    hp.write_map(
        Path(folder, "nested.fits"), gaussian(*icrs, True), nest=True, column_names=["PROB"], fits_IDL=False, **options
    )
    hp.write_map(Path(folder, "galactic.fits"), gaussian(*galactic, False), coord="G", **options)
    values = gaussian(*icrs, False)
    hp.write_map(Path(folder, "partial.fits"), np.where(values > 1e-9, values, hp.UNSEEN), partial=True, **options)
    return areas(values, np.full(len(values), hp.nside2pixarea(128)))


def read_map(path):
    with fits.open(path) as hdus:
        hdus.verify("exception")
        header, table = hdus[1].header, hdus[1].data
        if header["ORDERING"] == "NUNIQ":
            nside = 2 ** (np.log2(table["UNIQ"] // 4).astype(int) // 2)
            pixel, area = table["UNIQ"] - 4 * nside**2, hp.nside2pixarea(nside)
            probability = table["PROBDENSITY"] * area
        else:
            probability = hp.read_map(path, nest=True)
            pixel, nside = np.arange(len(probability)), np.full(len(probability), header["NSIDE"])
            area = hp.nside2pixarea(nside)
        mean = np.array(hp.pix2vec(nside, pixel, nest=True)) @ probability
        return {
            "total": probability.sum(),
            "sky": area.sum() / (4 * np.pi),
            "areas": areas(probability, area),
            "mean": [angle.item() for angle in hp.vec2ang(mean, lonlat=True)],
            "header": dict(header),
        }


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
