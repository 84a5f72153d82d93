# All that the course needs but the NVIDIA driver, with no root:
#   conda env create --file environment.yml && conda activate cuda-ladder
name: cuda-ladder
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.8 # the first that compiles for sm_120
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cccl=2 # Thrust, CUB and libcu++ again, where clang finds them for the simulator
  - cuda-profiler-api
  - libcublas-dev
  - libcufft-dev
  - libcusparse-dev
  - libnpp-dev
  - gxx=14 # the newest that this nvcc accepts
  - gxx_linux-64=14
  - clangxx>=14
  - cmake>=4
  - ninja
  - git
  - fmt
  - nlohmann_json
  - cli11
  - llvm-openmp
  - libexif
  - giflib
  - libsndfile
  - catch2>=3
  - python>=3.9
  - matplotlib-base>=3.7
  - pytest>=7
