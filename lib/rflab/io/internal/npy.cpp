// NumPy's format: a signature, a version, the length of a header, that header as a Python
// dictionary, and the numbers. xtensor's reader takes one type and byte order, fixed in advance.
#include <zip.h>

#include <bit>
#include <map>

#include "rflab/core/limits.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"

namespace rflab {

constexpr std::string_view npy_signature = "\x93NUMPY";
static_assert(std::endian::native == std::endian::little);

namespace {

/// Takes the header off `bytes`.
StoredArray parse_npy_header(std::string_view& bytes) {
  require(bytes.starts_with(npy_signature) && bytes.size() > 12, "not a NumPy file");
  require(bytes[6] >= 1 && bytes[6] <= 3, "its version of the format is unknown");
  const size_t start = bytes[6] == 1 ? 10 : 12;
  size_t length = 0;
  for (size_t i = start; i-- > 8;) length = length << 8U | static_cast<unsigned char>(bytes[i]);
  require(start + length <= bytes.size(), "the file is truncated");
  const std::string_view header = bytes.substr(start, length);
  bytes.remove_prefix(start + length);

  const auto order = regex_groups(R"(['"]fortran_order['"]\s*:\s*(True|False))", header);
  const auto shape = regex_groups(
      R"(['"]shape['"]\s*:\s*\(((?:\s*\d{1,18}L?\s*(?:,|(?=\)))){0,32})\s*\))", header);
  require(!order.empty() && !shape.empty(), "its header is damaged");
  const auto type =
      regex_groups(R"(['"]descr['"]\s*:\s*['"]([<>|=])(f[248]|[iu][1248]|b1)['"])", header);
  require(
      !type.empty(),
      "it holds neither integers nor floats of up to 64 bits; save a plain array of real numbers");
  StoredArray array{.first = bytes.data(),
                    .is_column_major = order[1] == "True",
                    .kind = type[2][0] == 'b' ? 'u' : type[2][0],
                    .bytes = static_cast<size_t>(type[2][1] - '0'),
                    .is_swapped = type[1] == ">"};
  for (const std::string& extent : split(shape[1], ',')) array.shape.push_back(std::stoul(extent));
  return array;
}

Data parse_npy(std::string_view bytes, bool transpose, const std::function<void()>& release) {
  const StoredArray array = parse_npy_header(bytes);
  const double needed = std::ranges::fold_left(array.shape, 1.0 * array.bytes, std::multiplies());
  require(needed <= bytes.size(), "the file is truncated: it has {} of its {:.0f} bytes of numbers",
          bytes.size(), needed);
  require(needed == bytes.size(), "more follows its array; save one array to a file");
  return gathered(array, transpose, release);
}

/// A ZIP archive of .npy files.
class NpzFile {
 public:
  explicit NpzFile(const Path& path)
      : archive_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    require(archive_ != nullptr, "it is a damaged or truncated ZIP archive");
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
      const char* name = zip_get_name(archive_.get(), index, 0);
      if (name != nullptr && get_extension(name) == ".npy")
        members["/" + Path(name).replace_extension().string()] = index;
    }
    require(!members.empty(), "it is a ZIP archive without .npy files; save a spreadsheet as CSV");
  }

  [[nodiscard]] std::string read_member(zip_uint64_t index, size_t max_bytes = SIZE_MAX) const {
    zip_stat_t status;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(
        zip_fopen_index(archive_.get(), index, 0), zip_fclose);
    if (!member || zip_stat_index(archive_.get(), index, 0, &status) != 0)
      refuse("cannot read it: {}", zip_strerror(archive_.get()));
    const size_t size = std::min<size_t>(status.size, max_bytes);
    require_memory(2.0 * size, "reading it");
    // The checksum is tested by a read that reaches past the end.
    std::string bytes(size + 1, '\0');
    const zip_int64_t count = zip_fread(member.get(), bytes.data(), bytes.size());
    require(std::cmp_greater_equal(count, size) &&
                (size < status.size || zip_fread(member.get(), &bytes.back(), 1) == 0),
            "the file is damaged: {}", zip_file_strerror(member.get()));
    bytes.pop_back();
    return bytes;
  }

  std::map<std::string, zip_uint64_t> members;  // by array name

 private:
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_;
};

}  // namespace

Data read_npy(const DataLocation& location, bool transpose) {
  const MappedFile file(location.file);
  return parse_npy(file.bytes(), transpose, [&] { file.release(); });
}

Contents list_npz_contents(const Path& path) {
  const NpzFile file(path);
  Contents contents;
  for (const auto& [name, index] : file.members) {
    const std::string start = file.read_member(index, 1U << 16U);
    try {
      std::string_view bytes = start;
      contents.emplace_back(name, parse_npy_header(bytes).shape);
    } catch (const InputError&) {
      continue;  // it holds texts or objects
    }
  }
  return contents;
}

Data read_npz(const DataLocation& location, bool transpose) {
  const NpzFile file(location.file);
  if (!file.members.contains(location.name))
    refuse_unknown("array", location.name, keys(file.members));
  return parse_npy(file.read_member(file.members.at(location.name)), transpose, [] {});
}

void write_npy(const AtomicFileWriter& file, const MatrixF& samples) {
  constexpr char length = 118;  // which starts the numbers at a multiple of 64
  const std::string dictionary =
      std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                  samples.shape(0), samples.shape(1));
  file.write(
      std::format("{}\1{}{}{}{:<{}}\n", npy_signature, '\0', length, '\0', dictionary, length - 1));
  file.append({reinterpret_cast<const char*>(samples.data()), sizeof(float) * samples.size()});
}

}  // namespace rflab
