// A reader for each format of data, and what they share. Only HDF5's messages name the file.
#pragma once

#include <functional>

#include "rflab/core/error.hpp"
#include "rflab/io/data.hpp"

namespace rflab {

Data read_hdf5_data(const DataLocation& location, bool transpose);
Data read_mat(const DataLocation& location, bool transpose);
Data read_npy(const DataLocation& location, bool transpose);
Data read_npz(const DataLocation& location, bool transpose);
Data read_wav(const DataLocation& location, bool transpose);
Data read_table(const DataLocation& location, const DataOptions& options);

void write_npy(const AtomicFileWriter& file, const MatrixF& samples);
void write_wav(const AtomicFileWriter& file, const MatrixF& samples, double sample_rate);

/// The arrays of real numbers in a file that has names.
using Contents = std::vector<std::pair<std::string, Shape>>;
Contents hdf5_contents(const Path& path);
Contents mat_contents(const Path& path);
Contents list_npz_contents(const Path& path);

bool is_hdf5(const Path& path);
std::vector<Path> hdf5_files_behind(const DataLocation& location);

/// "file.h5:/name".
std::string format_location(const DataLocation& location);
void require_two_axes(const Data& data);

/// Refuses a shape past the limits or the machine's memory.
void require_room_for(const Shape& shape, size_t value_bytes = 4);
/// With room for its values, which are not yet set.
Data new_data(const Shape& shape, bool is_single = false);

/// Calls `work` on the span of the values, whichever their type.
decltype(auto) with_elements(auto& data, const auto& work) {
  return std::visit([&](auto& values) { return work(elements(values)); }, data.values);
}

/// Numbers as a file stores them.
struct StoredArray {
  const void* first;
  Shape shape;
  bool is_column_major = false;
  char kind = 'f';  // as NumPy has it: f, i or u
  size_t bytes = 8;
  bool is_swapped = false;
};

/// Copies it into row-major order, and calls `now_and_then` on the way.
Data gathered(StoredArray array, bool transpose, const std::function<void()>& now_and_then = [] {});

/// Reverses the axes of what has been read already.
void reverse_axes(Data& data);

/// Where a value is, as the program that wrote the file counts.
std::string format_index(const Data& data, size_t index, bool transpose);

/// The groups of the first match of a regular expression, the whole first; none without a match.
std::vector<std::string> regex_groups(const char* pattern, std::string_view text);

/// Whether a column's name says that it holds times or indices.
bool is_index_name(std::string_view name);
/// "column 2", "column 2 'Fz'", for the index 1.
std::string format_column(size_t index, const std::string& name, std::string_view noun = "column");
/// The indices for a list such as "Fz,Cz,3-10".
std::vector<size_t> parse_column_list(const std::string& list,
                                      const std::vector<DataColumn>& columns);

/// Keeps these rows and columns of a matrix. Its `columns` and `line_numbers` stay as they are.
void keep_part(Data& data, const RowRange& rows, const std::vector<size_t>& columns);
/// Keeps the columns that have no exclusion, and returns their indices. Refuses one with a fault.
std::vector<size_t> drop_excluded_columns(Data& data);

}  // namespace rflab
