import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from examples import Examples
from export import export
from fit import Schedule, fit, validation_loss
from networks import ComptonUNet, EventEncoder

ROOT = Path(__file__).parents[2]
CPU = torch.device("cpu")

RUN_ONNX = """
const { InferenceSession, Tensor } = require('onnxruntime-node');
const { path, size, images, events } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
InferenceSession.create(path)
  .then((session) => session.run({
    images: new Tensor('float32', images, [1, 2, size, size]),
    events: new Tensor('float32', events, [1, events.length / 16, 16]),
  }))
  .then(({ map }) => console.log(JSON.stringify([...map.data])));
"""


def burstlab(home, *args):
    command = ["node", ROOT / "bin" / "burstlab.mjs", *map(str, args)]
    env = {**os.environ, "BURSTLAB_HOME": str(home)}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=env).stdout


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    burstlab(
        folder,
        "training-set",
        "--out",
        folder,
        "--duration",
        1,
        "--flux",
        100,
        "--bursts",
        200,
        "--size",
        16,
        "--max-events",
        64,
    )
    return Examples(folder)


@pytest.fixture(scope="module")
def trained(examples, tmp_path_factory):
    torch.manual_seed(0)
    network, checkpoint = ComptonUNet(16), tmp_path_factory.mktemp("work") / "run.pt"
    return network, fit(network, examples, Schedule(epochs=10, learning_rate=5e-3), checkpoint), checkpoint


def test_full_size_network_has_about_the_papers_parameters():
    assert sum(parameter.numel() for parameter in ComptonUNet(256).parameters()) == pytest.approx(5_550_593, rel=0.005)


def test_running_only_the_winning_events_changes_neither_output_nor_gradient():
    torch.manual_seed(0)
    encoder, events = EventEncoder(), torch.rand(2, 500, 16)
    outcomes = []
    for training in True, False:
        output = encoder.train(training)(events)
        outcomes.append((output, torch.autograd.grad(output.sum(), encoder.hidden.weight)))
    torch.testing.assert_close(*outcomes, atol=1e-4, rtol=1e-4)


def test_mirrored_examples_keep_the_pinhole_spot_on_the_target_and_opposite_the_rear_hits(examples):
    for symmetry in range(8):
        batch = examples.batch(np.arange(100), CPU, symmetry)
        assert (batch.images[:, 1:] * batch.target).sum() > 4 * (batch.images[:, 1:].flip(2, 3) * batch.target).sum()
    plain, mirrored = (examples.batch(np.arange(4), CPU, symmetry).events for symmetry in (0, 6))
    hit = plain[..., 4] > 0
    torch.testing.assert_close(mirrored[..., 5][hit], 1 - plain[..., 6][hit])
    torch.testing.assert_close(mirrored[..., 6], plain[..., 5])


def test_training_learns_and_resumes(examples, trained):
    _, loss, checkpoint = trained
    assert loss < 0.5 * validation_loss(ComptonUNet(16), examples, np.arange(160, 200), CPU)
    assert fit(ComptonUNet(16), examples, Schedule(epochs=10), checkpoint) == loss


@pytest.mark.parametrize(("packed", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_onnxruntime_node_agrees_with_pytorch(examples, trained, tmp_path, packed, tolerance):
    network, batch = trained[0], examples.batch(np.array([199]), CPU)
    export(network, 16, tmp_path / "model.onnx", packed)
    request = {"path": str(tmp_path / "model.onnx"), "size": 16}
    request.update(images=batch.images.contiguous().flatten().tolist(), events=batch.events.flatten().tolist())
    answer = subprocess.check_output(
        ["node", "--input-type=commonjs", "-e", RUN_ONNX], input=json.dumps(request), text=True, cwd=ROOT
    )
    expected = network(batch.images, batch.events).detach().flatten().numpy()
    assert expected.max() > 0.1
    np.testing.assert_allclose(json.loads(answer), expected, atol=tolerance)
    assert str(ROOT).encode() not in (tmp_path / "model.onnx").read_bytes()


def test_one_command_trains_from_event_files_a_model_that_burstlab_uses(tmp_path):
    bursts, plan = tmp_path / "bursts", tmp_path / "plan.json"
    burstlab(tmp_path, "simulate", "--out", bursts, "--durations", 2, "--flux", 40, "--runs", 30, "--margin", 2)
    plan.write_text(json.dumps([{"durationS": 2, "flux": 40, "bursts": 30, "epochs": 25}]))
    options = [
        "--plan",
        plan,
        "--from",
        bursts,
        "--size",
        "16",
        "--out",
        tmp_path / "models",
        "--work",
        tmp_path / "work",
    ]
    subprocess.run([sys.executable, ROOT / "training" / "train.py", *options], check=True)
    found = json.loads(burstlab(tmp_path, "localize", bursts / "2s-029.fits", "--method", "comptonunet", "--json"))
    assert found["model"]["name"] == "comptonunet-2s-flux40"
