#include "rflab/io/data.hpp"

#include <cmath>
#include <map>
#include <ranges>

#include "rflab/core/parallel.hpp"
#include "rflab/core/text.hpp"
#include "rflab/io/internal/data_formats.hpp"

namespace rflab {
namespace {

/// Single numbers, such as a sampling rate, do not count.
std::string get_only_array(const std::string& file, Contents contents) {
  std::erase_if(contents, [](const auto& entry) {
    return std::ranges::fold_left(entry.second, 1UZ, std::multiplies()) <= 1;
  });
  require(!contents.empty(), "{}: the file holds no array of real numbers", file);
  require(contents.size() == 1, "{0}: name an array, as in {0}:{1}; the file holds {2}", file,
          contents[0].first, joined(contents | std::views::keys | std::views::take(50), ", "));
  return contents[0].first;
}

size_t find_first(auto values, const auto& predicate) {
  constexpr size_t block = 1U << 20U;
  const auto firsts = parallel_map(1 + values.size() / block, [&](size_t index) -> size_t {
    const auto part = values.subspan(index * block, std::min(block, values.size() - index * block));
    const auto found = std::ranges::find_if(part, predicate);
    return found == part.end() ? SIZE_MAX : &*found - values.data();
  });
  return std::ranges::min(firsts);
}

/// Refuses the first element for which `is_bad` holds, as `what` it is.
void require_no_element(const Data& data, bool transpose, std::string_view what,
                        const auto& is_bad) {
  const size_t index = with_elements(data, [&](auto values) { return find_first(values, is_bad); });
  if (index != SIZE_MAX)
    refuse("it holds {}, first at {}", what, format_index(data, index, transpose));
}

/// For a use that allows no missing value.
Data read_complete(const DataLocation& location) try {
  Data data = read_data(location, {.prefers_decimal_point = true});
  with_context(format_location(location), [&] {
    if (location.format == DataFormat::table) drop_excluded_columns(data);
    require_no_element(data, false, "a missing value or NaN",
                       [](auto value) { return std::isnan(value); });
  });
  return data;
} catch (const InputError& error) {
  // The options that a message's last clause suggests are read_recording's.
  const auto parts =
      regex_groups(R"((?s)^(.*); [^;]* --(rows|decimal|header-row)[^;]*$)", error.what());
  if (parts.empty()) throw;
  refuse("{}", parts[1]);
}

DataFormat detect_format(const Path& file) {
  if (is_hdf5(file)) return DataFormat::hdf5;
  const MappedFile mapped(file);
  const std::string_view bytes = mapped.bytes();
  if (bytes.starts_with("\x93NUMPY")) return DataFormat::npy;
  if (bytes.starts_with("PK\3\4")) return DataFormat::npz;
  if (bytes.size() > 12 && bytes.substr(8, 4) == "WAVE") return DataFormat::wav;
  const bool is_binary = bytes.substr(0, 4096).contains('\0');
  if (is_binary && bytes.starts_with("MATLAB")) return DataFormat::mat;
  // MATLAB's version 4 has no signature, and the others' readers can say what is damaged.
  const std::string extension = get_extension(file);
  if (extension == ".mat") return DataFormat::mat;
  if (is_binary && extension == ".npy") return DataFormat::npy;
  return is_binary && extension == ".wav" ? DataFormat::wav : DataFormat::table;
}

Contents list_contents(const DataLocation& location) {
  if (location.format == DataFormat::hdf5) return hdf5_contents(location.file);
  return with_context(location.file.string(), [&] {
    return location.format == DataFormat::mat ? mat_contents(location.file)
                                              : list_npz_contents(location.file);
  });
}

Matrix convert_to_doubles(Data data) {
  if (const auto* singles = std::get_if<MatrixF>(&data.values)) return converted<double>(*singles);
  return std::get<Matrix>(std::move(data.values));
}

}  // namespace

std::string format_location(const DataLocation& location) {
  return location.file.string() + (location.name.empty() ? "" : ":" + location.name);
}

size_t RowRange::get_end(size_t row_count) const {
  require(begin < row_count && end.value_or(0) <= row_count,
          "--rows goes past the last row of data, which is {}", row_count);
  return end.value_or(row_count);
}

bool is_data_operand(const std::string& operand) {
  constexpr std::array extensions{".csv", ".tsv", ".txt", ".dat", ".mat", ".set",
                                  ".npy", ".npz", ".wav", ".h5",  ".hdf5"};
  std::error_code absent;
  return (operand.contains(":/") && !std::filesystem::exists(operand, absent)) ||
         std::ranges::contains(extensions, get_extension(operand));
}

DataLocation locate_data(const std::string& operand, std::string_view format_name) {
  using enum DataFormat;
  std::error_code error;
  const size_t colon =
      std::filesystem::exists(operand, error) ? std::string::npos : operand.rfind(":/");
  DataLocation location{operand.substr(0, colon),
                        colon == std::string::npos ? "" : operand.substr(colon + 1)};
  require_readable(location.file);
  const std::map<std::string_view, std::pair<DataFormat, std::string_view>> named_formats{
      {"csv", {table, ",;"}}, {"tsv", {table, "\t"}}, {"txt", {table, " "}}, {"h5", {hdf5, ""}},
      {"mat", {mat, ""}},     {"npy", {npy, ""}},     {"npz", {npz, ""}},    {"wav", {wav, ""}}};
  std::tie(location.format, location.separators) =
      format_name == "auto" ? std::pair(detect_format(location.file), ",;\t| ")
                            : named_formats.at(format_name);
  if (location.format == mat && is_hdf5(location.file)) location.format = hdf5;  // version 7.3
  if (!std::ranges::contains(std::array{hdf5, mat, npz}, location.format)) {
    require(location.name.empty(), "{}: such a file holds one array; leave out ':{}'",
            location.file.string(), location.name);
  } else if (location.name.empty()) {
    location.name = get_only_array(location.file, list_contents(location));
  }
  return location;
}

std::vector<Path> files_behind(const DataLocation& location) {
  return location.format == DataFormat::hdf5 ? hdf5_files_behind(location)
                                             : std::vector{location.file};
}

Data read_data(const DataLocation& location, const DataOptions& options) {
  using enum DataFormat;
  const std::string subject = format_location(location);
  if (location.format == table)
    return with_context(subject, [&] { return read_table(location, options); });
  require(!options.header_line && !options.decimal_mark,
          "{}: --header-row and --decimal apply to a table of text", subject);
  const auto read = location.format == mat   ? read_mat
                    : location.format == npy ? read_npy
                    : location.format == npz ? read_npz
                                             : read_wav;
  Data data = location.format == hdf5
                  ? read_hdf5_data(location, options.transpose)
                  : with_context(subject, [&] { return read(location, options.transpose); });
  with_context(subject, [&] {
    require_no_element(data, options.transpose, "infinity",
                       [](auto value) { return std::isinf(value); });
  });
  return data;
}

void require_two_axes(const Data& data) {
  require(data.shape.size() == 2, "it has {} ({}), and 2 are needed",
          counted(data.shape.size(), "dimension"), joined(data.shape, " x "));
}

Matrix read_matrix(const DataLocation& location) {
  Data data = read_complete(location);
  with_context(format_location(location), [&] { require_two_axes(data); });
  return convert_to_doubles(std::move(data));
}

Matrix read_patch_stack(const std::string& operand, size_t size) {
  const DataLocation location = locate_data(operand);
  Data data = read_complete(location);
  const Shape shape = data.shape;
  const size_t length = size * size;
  const size_t count = std::ranges::fold_left(shape, 1UZ, std::multiplies()) / length;
  if (data.is_from_matlab && shape == Shape{size, size, count}) {
    data.shape = {length, count};
    reverse_axes(data);
  } else {
    require(shape == Shape{count, size, size} || shape == Shape{size, size} ||
                (location.format == DataFormat::table && shape == Shape{count, length}),
            "{}: the model needs a stack of {} patches, not {}", operand,
            format_as(data.is_from_matlab ? "{0} x {0} x P" : "P x {0} x {0}", size),
            joined(shape, " x "));
  }
  Matrix patches = convert_to_doubles(std::move(data));
  patches.reshape({count, length});
  return patches;
}

}  // namespace rflab
