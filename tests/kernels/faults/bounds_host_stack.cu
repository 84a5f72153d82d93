// The kernel is handed the address of one of main's variables.
__global__ void store_answer(int* answer) {
  *answer = 42;  // finding: out_of_bounds
}

int main() {
  int answer = 0;
  store_answer<<<1, 1>>>(&answer);
  cudaDeviceSynchronize();
}
