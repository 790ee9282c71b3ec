// # Arrays from other programs
//
// One small array is stored in each format. No two of its values are equal, so any slip in the
// order of axes or bytes shows.
#include <bit>

#include "rflab/core/linalg.hpp"
#include "rflab/core/random.hpp"
#include "support/data_files.hpp"
#include "support/numbers.hpp"
#include "support/refusal.hpp"

namespace rflab::data_test {
namespace {

const Matrix example{{1, -2, 3}, {40, 5, -60}};
const std::vector<double> example_by_columns{1, 40, -2, 5, 3, -60};

Matrix array_in(const std::string& operand, bool transpose = false) {
  return values_of(read_data(locate_data(operand), {.transpose = transpose}));
}

void refuses(const std::string& operand, const std::vector<std::string>& mentions) {
  check_refusal([&] { read_recording(locate_data(operand)); }, mentions);
}

template <class T>
std::string bytes_of(std::span<const double> values, bool is_big_endian = false) {
  std::string bytes;
  for (const double value : values) {
    auto one = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(value));
    if (is_big_endian) std::ranges::reverse(one);
    bytes.append(one.data(), one.size());
  }
  return bytes;
}

}  // namespace

SCENARIO("NumPy's files are read in either order of axes and of bytes") {
  const TemporaryDirectory folder;
  const Path path = folder / "a.npy";
  const std::map<std::string, decltype(&bytes_of<double>)> types{
      {"f8", bytes_of<double>}, {"f4", bytes_of<float>},   {"f2", bytes_of<_Float16>},
      {"i1", bytes_of<int8_t>}, {"i2", bytes_of<int16_t>}, {"i4", bytes_of<int32_t>},
      {"i8", bytes_of<int64_t>}};
  for (const auto& [type, encode] : types) {
    for (const bool is_big : {false, true}) {
      for (const bool is_fortran : {false, true}) {
        const auto values = is_fortran ? std::span(example_by_columns) : elements(example);
        write_file(path, npy_bytes((is_big ? ">" : "<") + type, is_fortran, "2, 3",
                                   encode(values, is_big)));
        CHECK(array_in(path) == example);
        CHECK(array_in(path, true) == copy_of(transposed(example)));
      }
    }
  }

  THEN("a large one, which is copied in many pieces, comes out the same") {
    const Matrix large = Random(1).normal_matrix(20, 70'001);
    write_file(path, npy_bytes("<f8", false, "20, 70001", bytes_of<double>(elements(large))));
    CHECK(max_difference(array_in(path), large) == 0);
    CHECK(max_difference(array_in(path, true), copy_of(transposed(large))) == 0);
  }
  THEN("a third axis keeps its place") {
    write_file(path, npy_bytes("|u1", true, "2, 2, 3", "\1\2\3\4\5\6\7\10\11\12\13\14"));
    CHECK(array_in(path) == Matrix{{1, 5, 9, 3, 7, 11}, {2, 6, 10, 4, 8, 12}});
  }
  THEN("what is not a whole array of real numbers is refused") {
    write_file(path, npy_bytes("<f8", false, "2, 4", bytes_of<double>(elements(example))));
    refuses(path, {"a.npy", "truncated"});
    write_file(path, npy_bytes("<c8", false, "2, 3", bytes_of<double>(elements(example))));
    refuses(path, {"real numbers"});
    write_file(path, npy_bytes("<f8", true, "1, 2", bytes_of<double>(std::array{1.0, HUGE_VAL})));
    refuses(path, {"infinity", "[0, 1]"});
    refuses(path.string() + ":/x", {"leave out"});
  }
}

SCENARIO("MATLAB's arrays have the axes that MATLAB shows") {
  const TemporaryDirectory folder;
  const std::string path = folder / "a.mat";
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    save_mat(path, version, {{"x", {2, 3}, example_by_columns}, {"rate", {1, 1}, {250}}});
    CHECK(array_in(path) == example);
    CHECK(array_in(path + ":/x", true) == copy_of(transposed(example)));

    // A stack is cat(3, [1 2; 3 4], [5 6; 7 8], [9 10; 11 12]).
    save_mat(path, version,
             {{"x", {2, 3}, example_by_columns},
              {"p", {2, 2, 3}, {1, 3, 2, 4, 5, 7, 6, 8, 9, 11, 10, 12}}});
    CHECK(read_patch_stack(path + ":/p", 2) == Matrix{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}});
    refuses(path, {"name an array", "/p", "/x"});
    refuses(path + ":/y", {"a.mat", "nearest"});
    const std::string whole = read_file(path);
    write_file(path, whole.substr(0, whole.size() - 9));
    refuses(path + ":/p", {"truncated"});
  }
}

SCENARIO("Sound is read with its rate, and written without clipping") {
  const TemporaryDirectory folder;
  const Path path = folder / "a.WAV";
  const Matrix quiet = example / 64;
  for (const int type : {SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT}) {
    save_wav(path, quiet, type);
    CHECK(max_difference(array_in(path), quiet) < 1e-4);
  }
  save_wav(path, zeros(1000, 2));
  CHECK(read_data(locate_data(path)).sample_rate == 8000);
  for (const int container : {SF_FORMAT_WAV, SF_FORMAT_RF64}) {
    SF_INFO info{.samplerate = 8000, .channels = 2, .format = container | SF_FORMAT_PCM_16};
    SNDFILE* sound = sf_open(path.c_str(), SFM_WRITE, &info);
    sf_writef_double(sound, zeros(1000, 2).data(), 1000);
    sf_close(sound);
    CHECK(array_in(path).shape(0) == 1000);
    resize_file(path, file_size(path) - 8);
    refuses(path, {"a.WAV", "truncated"});
  }

  const AtomicFileWriter file(path);
  write_samples(file, converted<float>(example), "source", 8000);
  file.commit();
  CHECK(max_difference(array_in(path), Matrix{{0.0225, -0.36, 0.045}, {0.9, 0.9, -0.9}}) < 1e-4);
}

// HDF5 itself gives zeros for all of these, and no error.
SCENARIO("What was never written is not data") {
  const TemporaryDirectory folder;
  const std::string path = folder / "a.h5";
  const Matrix values = Random(1).normal_matrix(60, 3);
  {
    ForeignHdf5 file(path);
    const hid_t chunked = file.plan();
    H5Pset_chunk(chunked, 2, std::array<hsize_t, 2>{20, 2}.data());
    file.write("whole", values, 60, chunked);
    file.write("chunks", values, 100, chunked);
    file.write("last_chunk", Random(2).normal_matrix(50, 3), 60, chunked);
    file.write("contiguous", values, 100);
    file.create("nothing", {100, 3});
    file.create("vast", {100'000'001, 2});
  }
  CHECK(max_difference(array_in(path + ":/whole"), values) < 1e-6);
  refuses(path + ":/chunks", {"a.h5", "rows 60 to 99", "never written"});
  refuses(path + ":/last_chunk", {"50 to 59", "never written"});
  refuses(path + ":/contiguous", {"60 to 99", "never written"});
  refuses(path + ":/nothing", {"ever written"});
  refuses(path + ":/vast", {"100 million"});

  THEN("but a signal that is often silent may also end in silence") {
    Matrix pulses = values;
    for (size_t i = 0; i < pulses.size(); ++i) pulses.flat(i) *= i % 15 < 3 ? 1 : 0;
    ForeignHdf5(path).write("x", pulses);
    CHECK(read_recording(locate_data(path)).shape == Shape{60, 3});
  }
}

SCENARIO("Links and virtual datasets are followed to their files, which must be there") {
  const TemporaryDirectory folder;
  const std::string path = folder / "a.h5";
  ForeignHdf5(folder / "source.h5").write("x", example);
  H5Lcreate_external("source.h5", "/x", ForeignHdf5(folder / "middle.h5").id, "x", H5P_DEFAULT,
                     H5P_DEFAULT);
  {
    ForeignHdf5 file(path);
    H5Lcreate_external("middle.h5", "/x", file.id, "link", H5P_DEFAULT, H5P_DEFAULT);
    const hid_t plan = file.plan();
    H5Pset_virtual(plan, file.space({4, 3}, 0, 2), "source.h5", "/x", file.space({2, 3}));
    file.create("half", {4, 3}, plan);
    H5Pset_virtual(plan, file.space({4, 3}, 2, 2), "source.h5", "/x", file.space({2, 3}));
    file.create("virtual", {4, 3}, plan);
    const hid_t circle = file.plan();
    H5Pset_virtual(circle, file.space({2, 3}), ".", "/circle", file.space({2, 3}));
    file.create("circle", {2, 3}, circle);
  }
  CHECK(array_in(path + ":/link") == example);
  CHECK(array_in(path + ":/virtual")(3, 2) == -60);
  CHECK(files_behind(locate_data(path + ":/link")).size() == 3);
  CHECK(equivalent(files_behind(locate_data(path + ":/virtual")).at(1), folder / "source.h5"));
  refuses(path + ":/half", {"6 values", "no source"});
  refuses(path + ":/circle", {"circle"});

  ForeignHdf5(folder / "source.h5").write("x", Matrix{{1, 2, 3}});
  refuses(path + ":/virtual", {"smaller"});
  remove(folder / "source.h5");
  refuses(path + ":/virtual", {"source.h5", "not there"});
  refuses(path + ":/link", {"source.h5", "missing"});
}

SCENARIO("A value that the file marks as missing is NaN, and packed values are unpacked") {
  const TemporaryDirectory folder;
  const std::string path = folder / "a.h5";
  const auto save = [&](const char* attribute, double value) {
    ForeignHdf5 file(path);
    file.note(file.write("x", Matrix{{1, 2}, {-999.9, 4}}), attribute, H5T_NATIVE_DOUBLE, &value);
  };
  for (const char* attribute : {"_FillValue", "missing_value"}) {
    save(attribute, -999.9);
    CHECK(joined(array_in(path), " ") == "1 2 nan 4");
    check_refusal([&] { read_matrix(locate_data(path)); }, {"missing value", "[1, 0]"});
    save(attribute, -999);
    CHECK(array_in(path)(1, 1) == 4);
  }
  save("valid_min", 1.5);
  CHECK(joined(array_in(path), " ") == "nan 2 nan 4");
  save("scale_factor", 0.5);
  CHECK(array_in(path)(1, 1) == 2);

  // netCDF 3 has no unsigned types, so it stores the bounds as signed numbers too.
  {
    ForeignHdf5 file(path);
    const hid_t dataset = H5Dcreate2(file.id, "x", H5T_STD_I16LE, file.space({2, 2}), H5P_DEFAULT,
                                     H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT,
             std::array{5, -30000, -2, 1}.data());
    const hid_t text = H5Tcopy(H5T_C_S1),
                range = H5Acreate2(dataset, "valid_range", H5T_STD_I16LE, file.space({2}),
                                   H5P_DEFAULT, H5P_DEFAULT);
    H5Tset_size(text, 4);
    file.note(dataset, "_Unsigned", text, "true");
    H5Awrite(range, H5T_NATIVE_INT, std::array{2, -3}.data());
    for (const hid_t id : {range, text, dataset}) H5Idec_ref(id);
  }
  CHECK(joined(array_in(path), " ") == "5 35536 nan nan");
}

SCENARIO("A file is read by its content, whatever its name") {
  const TemporaryDirectory directory;
  const std::string path = directory / "a.set",
                    npy = npy_bytes("<f8", false, "2, 3", bytes_of<double>(elements(example)));
  save_mat(path, MAT_FT_MAT5, {{"x", {2, 3}, example_by_columns}});
  CHECK(array_in(path) == example);
  write_file(path, npy);
  CHECK(array_in(path) == example);
  check_refusal([&] { read_data(locate_data(path, "csv")); }, {"a.set"});

  for (const int method : {ZIP_CM_DEFLATE, ZIP_CM_STORE}) {
    save_zip(path,
             {{"x.npy", npy},
              {"rate.npy", npy_bytes("|u1", false, "", "a")},
              {"names.npy", npy_bytes("<U1", false, "2,", "aaaabbbb")}},
             method);
    CHECK(array_in(path) == example);
    CHECK(array_in(path + ":/x") == example);
    refuses(path + ":/y", {"nearest is '/x'"});
  }
  write_file(path, replaced(read_file(path), bytes_of<double>(std::array{40.0}),
                            bytes_of<double>(std::array{41.0})));
  refuses(path, {"damaged"});
  save_zip(path, {{"xl/workbook.xml", "<a/>"}});
  refuses(path, {"save a spreadsheet as CSV"});
}

}  // namespace rflab::data_test
