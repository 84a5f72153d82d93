// Copies whose neighbouring threads are not at neighbouring addresses.
#include "timed.cuh"

template <int stride>
__global__ void read_strided(const float* in, float* out) {
  const int i = thread_number();
  out[i] = in[i * stride];
}

template <int stride>
__global__ void write_strided(const float* in, float* out) {
  const int i = thread_number();
  out[i * stride] = in[i];
}

__global__ void copy_misaligned(const float* in, float* out) {
  const int i = thread_number();
  out[i + 1] = in[i + 3];
}

__global__ void copy_float4(const float4* in, float4* out) {
  const int i = thread_number();
  out[i] = in[i];
}

template <int length>
__global__ void copy_own_chunk(const float* in, float* out) {
  const int first = thread_number() * length;
  for (int i = first; i < first + length; ++i) out[i] = 2 * in[i];
}

struct Particle {
  float x, y, z, vx, vy, vz;
};

__global__ void move_particles(Particle* particles, float dt) {
  Particle& p = particles[thread_number()];
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

__global__ void fill(float* out) { out[thread_number()] = 1; }

int main() {
  const float* in = random_floats(4 * n);
  float* out = zeros<float>(4 * n);
  TIMED(read_strided<1><<<grid, block>>>(in, out));
  TIMED(read_strided<2><<<grid, block>>>(in, out));
  TIMED(read_strided<4><<<grid, block>>>(in, out));
  TIMED(read_strided<16><<<grid / 4, block>>>(in, out));
  TIMED(read_strided<32><<<grid / 8, block>>>(in, out));
  TIMED(write_strided<2><<<grid, block>>>(in, out));
  TIMED(write_strided<4><<<grid, block>>>(in, out));
  TIMED(write_strided<32><<<grid / 8, block>>>(in, out));
  TIMED(copy_misaligned<<<grid, block>>>(in, out));
  TIMED(copy_float4<<<grid, block>>>(reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out)));
  TIMED(copy_own_chunk<4><<<grid / 4, block>>>(in, out));
  TIMED(copy_own_chunk<32><<<grid / 32, block>>>(in, out));
  TIMED(move_particles<<<grid / 2, block>>>(reinterpret_cast<Particle*>(out), 0.5f));
  TIMED(fill<<<4 * grid, block>>>(out));
  return finish();
}
