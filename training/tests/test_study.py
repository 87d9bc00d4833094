import json
import re
from xml.etree import ElementTree

import pytest
from support import burstlab, node

TINY = {
    "size": 32,
    "durations": [1],
    "ablationDurations": [1],
    "flux": 60,
    "trainingRuns": 32,
    "validationRuns": 8,
    "testRuns": 4,
    "seeds": 2,
    "bestSeeds": 1,
    "warmUpEpochs": 1,
    "patience": 1,
    "mostEpochs": 3,
    "mostEvents": 128,
}


def study(folder, *args, **changes):
    (folder / "protocol.json").write_text(json.dumps({**TINY, **changes}))
    return node(folder, "src/study/index.ts", "--out", folder, "--protocol", folder / "protocol.json", *args)


def written(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("models/*.onnx")}


def test_the_whole_study_runs_in_shards_and_resumes(tmp_path):
    assert study(tmp_path, "--shard", "1/6").returncode == 0
    first_share = written(tmp_path)
    assert len(first_share) == 4
    assert not (tmp_path / "report").exists()

    done = study(tmp_path, "--jobs", 2)
    assert done.returncode == 0, done.stderr
    assert len(written(tmp_path)) == 2 * (3 + 3 + 6)
    assert first_share.items() <= written(tmp_path).items()

    report = (tmp_path / "report" / "README.md").read_text()
    rows = re.findall(r"^\| (.+?) \| ([\d.]+)", report, re.MULTILINE)
    labels = [label for label, _ in rows]
    assert [labels.count(label) for label in ("Unet", "ComptonNet", "ComptonUNet", "Likelihood")] == [8, 8, 8, 2]
    assert {"MLEM", "Compton back-projection", "ComptonUNet, no pinhole", "Likelihood, no side"} <= set(labels)
    assert all(float(offset) < 2 for label, offset in rows if label == "Likelihood")
    figures = re.findall(r"\((\w+\.svg)\)", report)
    assert len(figures) == 4
    for figure in figures:
        assert "ComptonUNet" in "".join(ElementTree.parse(tmp_path / "report" / figure).getroot().itertext())

    # The seed that is scored is the one of least validation loss.
    cards = [json.loads(card.read_text()) for card in tmp_path.glob("models/comptonunet-1s-seed?.json")]
    assert cards[0]["validationLoss"] != cards[1]["validationLoss"]
    worse = max(
        tmp_path.glob("models/comptonunet-1s-seed?.json"), key=lambda c: json.loads(c.read_text())["validationLoss"]
    )
    worse.with_suffix(".onnx").unlink()
    for scores in tmp_path.glob("scores/networks-*"):
        scores.unlink()
    assert study(tmp_path, "--only", "report").returncode == 0
    assert (tmp_path / "report" / "README.md").read_text() == report


def test_a_folder_too_small_to_split_is_refused_before_any_training(tmp_path):
    bursts = tmp_path / "bursts"
    burstlab(tmp_path, "simulate", "--out", bursts, "--durations", 1, "--flux", 60, "--runs", 5, "--margin", 1)
    done = study(tmp_path, "--training-bursts", bursts, "--test-bursts", bursts, withoutBackground=False)
    assert "has 5 bursts of 1 s and flux 60 within 30°, and the protocol needs 44" in done.stderr
    assert done.returncode == 1
    assert not written(tmp_path)


@pytest.mark.parametrize(("changes", "cause"), [({"bestSeeds": 3}, "bestSeeds"), ({"epochs": 3}, "epochs")])
def test_a_faulty_protocol_is_refused_by_name(tmp_path, changes, cause):
    assert cause in study(tmp_path, **changes).stderr
