# What it takes to build, use and test the Python module.
channels: [conda-forge]
dependencies:
  - python>=3.12
  - pip
  - numpy
  - scikit-learn>=1.6
  - nanobind
  - scikit-build-core
  # The C++ library.
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - git
  - xtensor
  - xtensor-blas
  - openblas
  - libboost-devel
  - nlohmann_json
  - hdf5
  - libvips
  - libtiff
  - libjpeg-turbo
  - libexif
  - libpng
  - netpbm
  - libmatio
  - libsndfile
  - libzip
  - libhwy
  - libopencv=*=headless*
  - tbb-devel
  - openssl
  # pkg-config wants these to describe libvips.
  - expat
  - glib
  - zlib
  # The tests and the lint.
  - pytest
  - h5py
  - pillow
  - pandas
  - mypy
  - ruff
