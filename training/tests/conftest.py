import os

import torch

# The networks here are tiny, and threads that wait for each other on a busy machine make them ten times slower.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)
