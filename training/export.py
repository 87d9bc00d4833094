"""Writes a trained network as ONNX."""

import logging
import warnings
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime import quantization
from torch import nn

from examples import Examples
from networks import EVENT_CHANNELS

#: 32-bit floats; weights stored in 8 bits; or convolutions also computed in 8 bits, which is faster on a CPU.
type Storage = Literal["float", "packed", "integer"]

#: This spares the event encoder, whose rounding errors the normalisation after it magnifies.
SMALLEST_PACKED = 10_000
CALIBRATION_BURSTS = 200


def pack_weights(graph: onnx.GraphProto) -> None:
    """Stores large weights as 8-bit integers with a scale for each first index. Loading restores the floats."""
    restoring = []
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype != np.float32 or weights.size < SMALLEST_PACKED:
            continue
        scale = np.abs(weights).max(axis=tuple(range(1, weights.ndim)) or None, keepdims=True) / 127 + 1e-20
        graph.initializer.remove(tensor)
        graph.initializer.append(numpy_helper.from_array(np.round(weights / scale).astype(np.int8), f"{name}.packed"))
        graph.initializer.append(numpy_helper.from_array(scale.astype(np.float32), f"{name}.scale"))
        restoring.append(helper.make_node("Cast", [f"{name}.packed"], [f"{name}.whole"], to=onnx.TensorProto.FLOAT))
        restoring.append(helper.make_node("Mul", [f"{name}.whole", f"{name}.scale"], [name]))
    nodes = [*restoring, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)


class Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, examples: Examples) -> None:
        self.batches = map(examples.batch, torch.arange(min(CALIBRATION_BURSTS, len(examples)))[:, None])

    def get_next(self) -> dict[str, np.ndarray] | None:
        if (batch := next(self.batches, None)) is None:
            return None
        return {"images": batch.images.contiguous().cpu().numpy(), "events": batch.events.cpu().numpy()}


def with_integer_convolutions(model: onnx.ModelProto, examples: Examples, scratch: Path) -> onnx.ModelProto:
    """The event path and the last layer stay in floats, so that neither hit positions nor the map are coarsened."""
    convolved = {node.output[0] for node in model.graph.node if node.op_type == "Conv"}
    nodes = [
        node.name
        for node in model.graph.node[:-1]
        if node.op_type in ("Conv", "MaxPool", "Concat") or (node.op_type == "LeakyRelu" and node.input[0] in convolved)
    ]
    quantization.quantize_static(
        model,
        scratch,
        Calibration(examples),
        nodes_to_quantize=nodes,
        per_channel=True,
        activation_type=quantization.QuantType.QUInt8,
        # With full 8-bit weights, sums overflow on x86 processors that lack VNNI.
        reduce_range=True,
    )
    return onnx.load(scratch)


def export(network: nn.Module, examples: Examples, path: Path, storage: Storage) -> None:
    """The model takes `images` (1, 2, size, size) and `events` (1, n, 16), and gives `map` (1, 1, size, size)."""
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore", FutureWarning)
    size = examples.size
    program = torch.onnx.export(
        network.cpu().eval(),
        (torch.zeros(1, 2, size, size), torch.zeros(1, 7, EVENT_CHANNELS)),
        input_names=["images", "events"],
        output_names=["map"],
        dynamic_shapes=(None, {1: torch.export.Dim("n")}),
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    # The exporter notes source paths and stack traces, which don't belong in a shipped file.
    for part in model.graph, *model.graph.node, *model.graph.value_info, *model.graph.input, *model.graph.output:
        del part.metadata_props[:]
    for tensor in model.graph.initializer:
        del tensor.metadata_props[:]
    if storage == "integer":
        model = with_integer_convolutions(model, examples, path)
    if storage != "float":
        pack_weights(model.graph)
    onnx.checker.check_model(model)
    onnx.save(model, path)
