"""Makes elements.json.gz from NIST XCOM and xraylib. Usage: python extract.py XCOM_CrossSections.dat

That file is NIST's output as the fisx package distributes it (Debian: python-fisx-common).
"""

import gzip
import json
import sys
from pathlib import Path

import numpy as np
import xraylib

MOMENTUM_TRANSFER = np.concatenate([[0], np.geomspace(0.01, 100, 49)])  # sin(angle / 2) / wavelength, 1/angstrom
ELECTRON_MOMENTUM = np.concatenate([[0], np.geomspace(0.05, 100, 29)])  # atomic units


def rounded(values: np.ndarray | list[float]) -> list[float]:
    return [float(f"{value:.5g}") for value in values]


def k_shell(z: int) -> dict[str, object] | None:
    """None where the fluorescence is too soft to leave the atom's neighbourhood."""
    if z < 30:
        return None
    lines = [xraylib.KL3_LINE, xraylib.KL2_LINE, xraylib.KB_LINE]
    return {
        "edgeKev": xraylib.EdgeEnergy(z, xraylib.K_SHELL),
        "photonsPerAbsorption": xraylib.FluorYield(z, xraylib.K_SHELL)
        * (1 - 1 / xraylib.JumpFactor(z, xraylib.K_SHELL)),
        "lineKev": rounded([xraylib.LineEnergy(z, line) for line in lines]),
        "lineShare": rounded([xraylib.RadRate(z, line) for line in lines]),
    }


def element(z: int, rows: list[str]) -> dict[str, object]:
    table = np.array([row.split() for row in rows if row[:1].isdigit()], float)
    table = table[(table[:, 0] >= 5) & (table[:, 0] <= 11000)]
    columns = {"energyKev": 0, "rayleigh": 1, "compton": 2, "photoelectric": 4, "pair": 5}
    return {
        "z": z,
        "atomicWeight": xraylib.AtomicWeight(z),
        **{name: rounded(table[:, column]) for name, column in columns.items()},
        "formFactor": rounded([z, *(xraylib.FF_Rayl(z, x) for x in MOMENTUM_TRANSFER[1:])]),
        "scatteringFunction": rounded([0, *(xraylib.SF_Compt(z, x) for x in MOMENTUM_TRANSFER[1:])]),
        "comptonProfile": rounded([xraylib.ComptonProfile(z, min(p, 99.99)) for p in ELECTRON_MOMENTUM]),
        "kShell": k_shell(z),
    }


def main() -> None:
    blocks = Path(sys.argv[1]).read_text().split("#S ")[1:93]
    elements = {block.split()[1]: element(int(block.split()[0]), block.splitlines()[1:]) for block in blocks}
    grids = {"momentumTransfer": rounded(MOMENTUM_TRANSFER), "electronMomentum": rounded(ELECTRON_MOMENTUM)}
    text = json.dumps({**grids, "elements": elements}, separators=(",", ":"))
    Path(__file__).with_name("elements.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
