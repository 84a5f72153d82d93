"""cuda_ladder.load: calls the kernels of a .cu file from Python."""
