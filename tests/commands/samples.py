"""Small files that stand in for the reader's own, under the names that the documents use."""

import shutil
import struct

import numpy as np
from matplotlib.image import imsave

from common.launcher.course import ROOT

PROGRAM = """__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
int main() {
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  fill<<<1, 32>>>(out);
  return cudaDeviceSynchronize();
}
"""
TEXTS = {
    **dict.fromkeys(["saxpy.cu", "main.cu"], PROGRAM),
    **dict.fromkeys(["kernels.cu", "reference.cpp"], "// The program is in main.cu.\n"),
    **dict.fromkeys(["payments.txt", "scores.txt"], "5\n3\n8\n"),
    "your_graph.txt": "source target\n42 1\n1 2\n",
    "your_graph.csv": "source,target,weight\n1,2,0.5\n2,3,2\n",
    "your_graph.mtx": "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n",
    "readings.csv": "left,right\n" + "".join(f"{i % 7},{i % 11}\n" for i in range(2000)),
    "gun.rle": "x = 3, y = 3\nbo$2bo$3o!\n",
}
# The same name stands for different arrays in different projects.
ARRAYS = {
    "attention": {"qkv.npy": (3, 1, 2, 40, 64)},
    "convolution": {"images.npy": (1, 8, 8, 3), "filters.npy": (4, 3, 3, 3)},
    "layernorm": {"x.npy": (4, 64), "gain.npy": (64,)},
    "quantized_matvec": {"weights.npy": (32, 256), "x.npy": (256,)},
    "softmax": {"scores.npy": (4, 100)},
    "train": {"x.npy": (40, 16)},
}


def write_all(folder, exercise):
    random = np.random.default_rng(1)
    for name, text in TEXTS.items():
        (folder / name).write_text(text)
    for name, shape in ARRAYS.get(exercise, {}).items():
        np.save(folder / name, random.random(shape, np.float32))
    for name in ("your_photo.png", "your_photo.jpg"):
        imsave(folder / name, random.random((40, 60, 3)))
    (folder / "include").mkdir()
    shutil.copy(ROOT / "day11_reduce_sequential/day11_reduce_sequential.cu", folder / "day11_mine.cu")

    if exercise == "train":
        labels = np.arange(40, dtype=np.uint8) % 10
        np.save(folder / "y.npy", labels)
        images = struct.pack(">4I", 0x803, 40, 28, 28) + random.bytes(40 * 28 * 28)
        (folder / "train-images-idx3-ubyte").write_bytes(images)
        (folder / "train-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, 40) + labels.tobytes())
    if exercise == "audio_filter":  # The reader tells a sound's format from its content.
        samples = (10000 * np.sin(np.arange(8000) / 5)).astype("<i2").tobytes()
        header = struct.pack(
            "<4sI4s4sIHHIIHH", b"RIFF", 36 + len(samples), b"WAVE", b"fmt ", 16, 1, 1, 44100, 88200, 2, 16
        )
        (folder / "yours.flac").write_bytes(header + struct.pack("<4sI", b"data", len(samples)) + samples)
