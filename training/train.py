"""Trains the model bank. Run it again after an interruption and it goes on where it stopped."""

import argparse
import hashlib
import json
import subprocess
from pathlib import Path
from typing import Any

import torch

from examples import Examples
from export import export
from fit import Schedule, fit
from networks import ComptonUNet

HERE = Path(__file__).parent
BURSTLAB = ["node", str(HERE.parent / "bin" / "burstlab.mjs")]


def make_examples(folder: Path, entry: dict[str, Any], args: argparse.Namespace) -> Examples:
    if not (folder / "set.json").exists():
        options = {
            "--out": folder,
            "--duration": entry["durationS"],
            "--flux": entry["flux"],
            "--bursts": entry["bursts"],
            "--size": args.size,
            "--seed": args.seed,
            "--from": args.bursts_from,
            "--instrument": args.instrument,
        }
        given = [str(word) for option in options.items() if option[1] is not None for word in option]
        if subprocess.run([*BURSTLAB, "training-set", *given], check=False).returncode:
            raise SystemExit(1)
    return Examples(folder)


def train_model(entry: dict[str, Any], args: argparse.Namespace) -> None:
    name = f"comptonunet-{entry['durationS']:g}s-flux{entry['flux']:g}"
    examples = make_examples(args.work / name, entry, args)
    torch.manual_seed(args.seed)
    network = ComptonUNet(examples.size)
    if "startFrom" in entry:
        network.load_state_dict(torch.load(args.work / f"{entry['startFrom']}.pt", map_location="cpu")["best"])
    loss = fit(network, examples, Schedule(entry["epochs"], seed=args.seed), args.work / f"{name}.pt")

    weights = args.out / f"{name}.onnx"
    export(network, examples.size, weights)
    card = {
        "method": "comptonunet",
        **{key: examples.manifest[key] for key in ("durationS", "flux", "fieldOfViewDeg", "inputs", "instrument")},
        "sha256": hashlib.sha256(weights.read_bytes()).hexdigest(),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "trainedOn": f"{len(examples)} bursts: {examples.manifest['source']}",
        "validationLoss": loss,
    }
    weights.with_suffix(".json").write_text(json.dumps(card, indent=2) + "\n")


def claim_work_folder(args: argparse.Namespace) -> None:
    """Resuming with other settings would silently ship the earlier run's networks."""
    instrument = args.instrument and args.instrument.read_text()
    settings = json.dumps([args.plan.read_text(), args.size, args.seed, str(args.bursts_from), instrument])
    record = args.work / "settings.json"
    if record.exists() and record.read_text() != settings:
        raise SystemExit(f"{args.work} holds a run with other settings; delete it or give another --work")
    record.write_text(settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--plan", type=Path, default=HERE / "bank.json", help="the models to train, in order")
    parser.add_argument("--out", type=Path, default=HERE.parent / "resources" / "models")
    parser.add_argument("--work", type=Path, default=HERE / "work", help="training sets and checkpoints")
    parser.add_argument("--size", type=int, default=64, help="pixels across a map; the paper has 256")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--from", dest="bursts_from", type=Path, help="event files with a truth.csv, not the simulator")
    parser.add_argument("--instrument", type=Path, help="an instrument file, not the reference CC-Box")
    args = parser.parse_args()
    for folder in args.out, args.work:
        folder.mkdir(parents=True, exist_ok=True)
    claim_work_folder(args)
    for entry in json.loads(args.plan.read_text()):
        train_model(entry, args)


if __name__ == "__main__":
    main()
