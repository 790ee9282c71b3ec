// # Files
//
// What we write must come back the same, an earlier file must survive any failure, and what other
// programs write must be read or refused with its cause.
#include "rflab/io/hdf5.hpp"

#include <hdf5.h>

#include "rflab/core/random.hpp"
#include "rflab/io/data.hpp"
#include "support/numbers.hpp"
#include "support/refusal.hpp"

namespace rflab {
namespace {

void write_example(const Path& path, const Matrix& values, std::int64_t format = format_version) {
  Hdf5Writer writer(path, "example");
  writer.write("group/values", values);
  writer.attribute("note", "naïve");
  writer.commit();
  if (format == format_version) return;
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t attribute = H5Aopen(file, "format_version", H5P_DEFAULT);
  H5Awrite(attribute, H5T_NATIVE_INT64, &format);
  H5Aclose(attribute);
  H5Fclose(file);
}

}  // namespace

SCENARIO("A file reads back as it was written, and only a finished one replaces another") {
  const TemporaryDirectory folder;
  const Matrix values = Random(1).normal_matrix(3, 5);
  write_example(folder / "a.h5", values);
  const std::string bytes = read_file(folder / "a.h5");
  const Hdf5Reader reader(folder / "a.h5", "example");
  CHECK(reader.read<Matrix>("/group/values") == values);
  CHECK(reader.attribute<std::string>("note") == "naïve");
  CHECK(reader.datasets() == std::vector<std::string>{"group/values"});

  WHEN("a writer gives up") {
    Hdf5Writer(folder / "a.h5", "example").write("half", values);
    CHECK(read_file(folder / "a.h5") == bytes);
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  }
  WHEN("it is replaced while a reader holds it") {
    write_example(folder / "a.h5", zeros(1, 1));
    CHECK(reader.read<Matrix>("group/values") == values);
    CHECK(Hdf5Reader(folder / "a.h5").shape("group/values") == Shape{1, 1});
  }
}

// This file is made with HDF5's own calls, as another program would make it.
SCENARIO("Big-endian integers in gzipped chunks are numbers like any others") {
  const TemporaryDirectory folder;
  const std::array<hsize_t, 2> shape{2, 3};
  const std::array<hsize_t, 2> chunk{1, 2};
  const std::array<int, 6> numbers{-300, 0, 1, 2, 3, 32'000};
  const hid_t file = H5Fcreate((folder / "b.h5").c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(2, shape.data(), nullptr);
  const hid_t packing = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(packing, 2, chunk.data());
  H5Pset_deflate(packing, 6);
  const hid_t dataset =
      H5Dcreate2(file, "x", H5T_STD_I16BE, space, H5P_DEFAULT, packing, H5P_DEFAULT);
  H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data());
  for (const hid_t id : {dataset, packing, space, file}) H5Idec_ref(id);

  CHECK(max_difference(read_matrix(locate_data(folder / "b.h5")), numbers) == 0);
  check_refusal([&] { Hdf5Reader(folder / "b.h5", "filter bank"); }, {"b.h5", "wrong kind"});
}

SCENARIO("A bad file is refused with its name and the cause") {
  const TemporaryDirectory folder;
  const Path path = folder / "c.h5";
  const auto open = [&] { Hdf5Reader(path, "example"); };
  check_refusal(open, {"c.h5", "no such file"});
  write_file(path, "");
  check_refusal(open, {"c.h5", "empty"});
  write_file(path, "1,2,3\n");
  check_refusal(open, {"c.h5", "not an HDF5 file"});
  write_example(path, zeros(40, 40));
  write_file(path, read_file(path).substr(0, 5000));
  check_refusal(open, {"c.h5", "truncated", "cut short"});
  write_example(path, zeros(2, 2), format_version + 1);
  check_refusal(open, {"c.h5", "newer"});

  write_example(path, Matrix{{1, 2, 3}, {4, 5, HUGE_VAL}});
  const Hdf5Reader reader(path);
  check_refusal([&] { Hdf5Reader(path, "model"); }, {"wrong kind", "model", "example"});
  check_refusal([&] { (void)reader.read<Matrix>("group/values"); }, {"infinity", "[1, 2]"});
  check_refusal([&] { (void)reader.read<Stack>("group/values"); }, {"2 dimensions"});
  check_refusal([&] { (void)reader.shape("group/value"); }, {"nearest is '/group/values'"});
}

// The expected value is the first example of FIPS 180.
SCENARIO("A checksum is SHA-256") {
  const TemporaryDirectory folder;
  write_file(folder / "abc", "abc");
  CHECK(file_checksum(folder / "abc") ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace rflab
