"""Times ComptonUNet in PyTorch, in the faster of its two memory layouts. Usage: inference.py SIZE EVENTS THREADS."""

import sys
import timeit
from pathlib import Path

import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from networks import ComptonUNet


def time_ms(layout, size, count):
    network = ComptonUNet(size).eval().to(memory_format=layout)
    images, events = torch.rand(1, 2, size, size).contiguous(memory_format=layout), torch.rand(1, count, 16)
    with torch.inference_mode():
        return 1000 * np.median(timeit.repeat(lambda: network(images, events), number=1, repeat=41)[1:])


size, count, threads = map(int, sys.argv[1:])
torch.set_num_threads(threads)
print(min(time_ms(layout, size, count) for layout in (torch.contiguous_format, torch.channels_last)))
