"""Writes a trained network as ONNX."""

import logging
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from networks import EVENT_CHANNELS

SMALLEST_PACKED = 4096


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


def export(network: nn.Module, size: int, path: Path, packed: bool = True) -> None:
    """The model takes `images` (1, 2, size, size) and `events` (1, n, 16), and gives `map` (1, 1, size, size)."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    program = torch.onnx.export(
        network.eval(),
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
    if packed:
        pack_weights(model.graph)
    onnx.checker.check_model(model)
    onnx.save(model, path)
