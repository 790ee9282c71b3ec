// The arrays that users bring: HDF5, MATLAB, NumPy, tables of text, and sound. Every failure is an
// InputError that names the file and the cause.
#pragma once

#include <optional>
#include <variant>

#include "rflab/core/tensor.hpp"
#include "rflab/io/files.hpp"

namespace rflab {

enum class DataFormat { hdf5, mat, npy, npz, wav, table };

inline constexpr std::string_view data_format_names = "auto|csv|tsv|txt|h5|mat|npy|npz|wav";

struct DataLocation {
  Path file;
  std::string name;  // "/x" in a file that has names
  DataFormat format = DataFormat::table;
  std::string_view separators;  // that a table may have; a space stands for any run of white space
};

/// Reads "file.h5:/name" or "file". A file that holds one array needs no name. The format is one of
/// data_format_names; "auto" goes by the content.
DataLocation locate_data(const std::string& operand, std::string_view format_name = "auto");

/// Whether an operand names data, and not an image.
bool is_data_operand(const std::string& operand);

/// The file, and those that its links and virtual datasets take the array from.
std::vector<Path> files_behind(const DataLocation& location);

/// Counted from 0; `end` is exclusive, or absent for the last row.
struct RowRange {
  size_t begin = 0;
  std::optional<size_t> end;

  /// Refuses a range that is not within `row_count` rows.
  [[nodiscard]] size_t get_end(size_t row_count) const;
};

struct DataOptions {
  bool transpose = false;              // reverses the axes, before any rows or columns are selected
  std::optional<size_t> header_line;   // of a table, from 1; 0 if it has none
  std::optional<char> decimal_mark;    // of a table; the other mark may then group thousands
  bool prefers_decimal_point = false;  // where 1.125 could also be 1125
  // The rest apply to read_recording alone.
  std::optional<RowRange> rows;
  std::string columns, excluded_columns;  // names, positions from 1 and ranges: "Fz,Cz,3-10"
};

struct DataColumn {
  std::string name;       // empty if it has none
  std::string exclusion;  // why it is no channel, such as "text"
  std::string fault;      // why it cannot be read as one
};

struct Data {
  Shape shape;  // as the program that wrote it shows it
  /// shape[0] rows, each of the other axes in row-major order. Single precision if that holds them.
  /// A missing value is NaN.
  std::variant<Matrix, MatrixF> values;
  std::vector<DataColumn> columns;           // of a table
  std::vector<std::uint32_t> line_numbers;   // of a table's rows, unless it is transposed
  std::vector<std::string> dropped_columns;  // each column that is not a channel, and why
  double sample_rate = 0;                    // in hertz, if the file has one
  bool is_from_matlab = false;
  std::optional<double> fill;  // what an element that was never written would hold
};

/// Refuses infinity, and more than max_samples rows.
Data read_data(const DataLocation& location, const DataOptions& options = {});

/// Refuses any other rank, and missing values. A table's labels and index are left out.
Matrix read_matrix(const DataLocation& location);

/// Patches of size x size, one to a row, from P x n x n, MATLAB's n x n x P, or a single n x n.
Matrix read_patch_stack(const std::string& operand, size_t size);

}  // namespace rflab
