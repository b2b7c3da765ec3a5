"""Writes the inputs and the expected output of matmul.json into the current directory."""

import numpy as np

random = np.random.default_rng(1)
a = random.uniform(-1, 1, (32, 64)).astype(np.float32)
b = random.uniform(-1, 1, (64, 48)).astype(np.float32)
np.save("matmul-a.npy", a)
np.save("matmul-b.npy", b)
np.save("matmul-c.npy", a.astype(np.float64) @ b.astype(np.float64))
