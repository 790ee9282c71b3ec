// The records of all seeds as one result.
#pragma once

#include <span>

#include "rflab/harness/record.hpp"

namespace rflab {

/// The records whose metrics or per-seed arrays differ in name or shape from those of most records:
/// for each index, how.
std::map<size_t, std::string> find_inconsistent_records(std::span<const RecordData> records);

/// The records must be consistent. The arrays and texts are the first one's.
Result merge_records(std::vector<RecordData> records);

}  // namespace rflab
