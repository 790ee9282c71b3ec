// The verdicts and every table of the report, for a spreadsheet or a thesis.
#pragma once

#include <map>

#include "rflab/claims/evaluation.hpp"

namespace rflab {

enum class TableFormat { csv, latex };

/// The text of each file under its name: the verdicts, the tables among the figures, and those in
/// the article.
std::map<std::string, std::string> exported_tables(const RunEvaluation& evaluation,
                                                   const Path& paper_folder, TableFormat format);

/// Writes those files into `directory`, removes earlier ones that no longer have a table, and
/// returns their number. A file that is the user's or has been edited is kept, and named on
/// standard error.
size_t write_tables(const RunEvaluation& evaluation, const Path& paper_directory,
                    TableFormat format, const Path& directory);

/// Whether `directory` still has a file that write_tables wrote in this format.
bool has_exported_tables(const Path& directory, TableFormat format);

}  // namespace rflab
