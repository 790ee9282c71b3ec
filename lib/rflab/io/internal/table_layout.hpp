// A table is a preamble (titles, metadata, a header, units), and then rows of one width. The layout
// proposes where they start; the reader holds every row to it, so a wrong one ends in a refusal.
#pragma once

#include <span>

#include "rflab/io/data.hpp"
#include "rflab/io/internal/table_text.hpp"

namespace rflab::table {

struct Layout {
  char separator;
  std::vector<bool> is_numeric;    // for each column, in the sampled rows
  std::size_t first_line = 0;      // of the data
  std::vector<std::string> names;  // of all the columns, or none
};

/// `sample` holds rows from all over the second half of `text`.
Layout find_layout(std::string_view text, std::span<const Record> sample,
                   std::string_view separators, const DataOptions& options);

}  // namespace rflab::table
