"""scikit-image's answers for two square images in a JSON file. Usage: similarity.py compare FILE."""

import json
import sys
from pathlib import Path

import numpy as np
from skimage.metrics import mean_squared_error, structural_similarity

a, b = (np.reshape(image, (round(len(image) ** 0.5), -1)) for image in json.loads(Path(sys.argv[2]).read_text()))
print(json.dumps({"mse": mean_squared_error(a, b), "ssim": structural_similarity(a, b, data_range=1)}))
