# Everything that rflab needs, from conda-forge, for a machine without GCC 16 or without root.
channels: [conda-forge]
dependencies:
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - git
  - gnuplot
  - fonts-conda-ecosystem
  - xtensor
  - xtensor-blas
  - openblas
  - libboost-devel
  - hdf5
  - doctest
  - libvips
  - libtiff
  - libjpeg-turbo
  - libexif
  - libpng
  - netpbm
  - libmatio
  - libsndfile
  - libzip
  - libopencv=*=headless*
  - libhwy
  - tbb-devel
  - openssl
  - nlohmann_json
  - tomlplusplus
  - cmark-gfm
  - katex
  # pkg-config wants these to describe libvips.
  - expat
  - glib
  - zlib
