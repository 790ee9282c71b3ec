// Files as other programs write them, made with those programs' own libraries or byte by byte.
#pragma once

#include <hdf5.h>
#include <matio.h>
#include <sndfile.h>
#include <tiffio.h>
#include <zip.h>

#include "rflab/core/text.hpp"
#include "rflab/io/recording.hpp"

namespace rflab {

inline Matrix values_of(const Data& data) {
  return std::visit([](const auto& values) { return converted<double>(values); }, data.values);
}

inline void save_zip(const Path& path, const Rows& members, int method = ZIP_CM_STORE) {
  std::filesystem::remove(path);
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& member : members) {  // a name and its bytes
    zip_source_t* source = zip_source_buffer(archive, member[1].data(), member[1].size(), 0);
    zip_set_file_compression(archive, zip_file_add(archive, member[0].c_str(), source, 0), method,
                             0);
  }
  zip_close(archive);
}

class ForeignHdf5 {
 public:
  explicit ForeignHdf5(const Path& path)
      : id(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {}
  ~ForeignHdf5() {
    for (const hid_t object : open_) H5Idec_ref(object);
    H5Fclose(id);
  }

  /// With `rows` of its rows selected from `first` on, or else all.
  hid_t space(const std::vector<hsize_t>& shape, hsize_t first = 0, hsize_t rows = 0) {
    const hid_t made = open_.emplace_back(H5Screate_simple(shape.size(), shape.data(), nullptr));
    std::vector<hsize_t> start(shape.size()), count = shape;
    start[0] = first;
    count[0] = rows;
    if (rows > 0)
      H5Sselect_hyperslab(made, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
    return made;
  }
  hid_t plan() { return open_.emplace_back(H5Pcreate(H5P_DATASET_CREATE)); }
  hid_t create(const char* name, const std::vector<hsize_t>& shape, hid_t how = H5P_DEFAULT) {
    return open_.emplace_back(
        H5Dcreate2(id, name, H5T_IEEE_F32LE, space(shape), H5P_DEFAULT, how, H5P_DEFAULT));
  }
  /// In a dataset of `rows` rows, if that is more than the values fill.
  hid_t write(const char* name, const auto& values, hsize_t rows = 0, hid_t how = H5P_DEFAULT) {
    const std::vector<hsize_t> given(values.shape().begin(), values.shape().end());
    std::vector<hsize_t> shape = given;
    shape[0] = std::max(rows, shape[0]);
    const hid_t dataset = create(name, shape, how);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, space(given), space(shape, 0, given[0]), H5P_DEFAULT,
             values.data());
    return dataset;
  }
  void note(hid_t dataset, const char* name, hid_t type, const void* value) {
    H5Awrite(
        open_.emplace_back(H5Acreate2(dataset, name, type, space({1}), H5P_DEFAULT, H5P_DEFAULT)),
        type, value);
  }

  const hid_t id;

 private:
  std::vector<hid_t> open_;
};

inline std::string npy_bytes(std::string_view type, bool is_fortran, std::string_view shape,
                             std::string_view numbers) {
  const std::string header = std::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}",
                                         type, is_fortran ? "True" : "False", shape);
  return std::format("{}{:<117}\n{}", std::string_view("\x93NUMPY\1\0\x76\0", 10), header, numbers);
}

struct MatVariable {
  const char* name;
  Shape shape;                 // as MATLAB's size() gives it
  std::vector<double> values;  // by columns
};

inline void save_mat(const Path& path, mat_ft version, std::vector<MatVariable> variables,
                     matio_compression packing = MAT_COMPRESSION_ZLIB) {
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, version);
  for (auto& [name, shape, values] : variables) {
    matvar_t* variable = Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, shape.size(), shape.data(),
                                       values.data(), 0);
    Mat_VarWrite(file, variable, packing);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
}

inline void save_wav(const Path& path, const Matrix& samples, int type = SF_FORMAT_PCM_16) {
  SF_INFO info{.samplerate = 8000,
               .channels = static_cast<int>(samples.shape(1)),
               .format = SF_FORMAT_WAV | type};
  SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
  sf_writef_double(file, samples.data(), samples.shape(0));
  sf_close(file);
}

struct TiffPage {
  Tensor<uint8_t, 2> pixels;  // whole tiles of 16 x 16
  int kind = 0;               // FILETYPE_REDUCEDIMAGE for a preview
  bool lacks_a_tile = false, has_palette = false;
};

inline void save_pages(const Path& path, const std::vector<TiffPage>& pages) {
  TIFF* file = TIFFOpen(path.c_str(), "w");
  for (const auto& [pixels, kind, lacks_a_tile, has_palette] : pages) {
    const int height = pixels.shape(0), width = pixels.shape(1);
    for (const auto& [tag, value] : std::initializer_list<std::pair<uint32_t, int>>{
             {TIFFTAG_SUBFILETYPE, kind},
             {TIFFTAG_IMAGEWIDTH, width},
             {TIFFTAG_IMAGELENGTH, height},
             {TIFFTAG_BITSPERSAMPLE, 8},
             {TIFFTAG_PHOTOMETRIC, has_palette ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_MINISBLACK},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
             {TIFFTAG_TILEWIDTH, 16},
             {TIFFTAG_TILELENGTH, 16}}) {
      TIFFSetField(file, tag, value);
    }
    std::array<uint16_t, 256> greys{};
    for (size_t i = 0; i < greys.size(); ++i) greys[i] = 257 * i;
    if (has_palette) TIFFSetField(file, TIFFTAG_COLORMAP, greys.data(), greys.data(), greys.data());
    for (int tile = lacks_a_tile ? 1 : 0; tile < height * width / 256; ++tile) {
      std::array<uint8_t, 256> bytes{};
      for (int i = 0; i < 256; ++i)
        bytes[i] = pixels(tile / (width / 16) * 16 + i / 16, tile % (width / 16) * 16 + i % 16);
      TIFFWriteEncodedTile(file, tile, bytes.data(), bytes.size());
    }
    TIFFWriteDirectory(file);
  }
  TIFFClose(file);
}

}  // namespace rflab
