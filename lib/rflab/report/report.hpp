#pragma once

#include "rflab/claims/evaluation.hpp"

namespace rflab {

/// The replication article with this run's numbers, as one page that needs no other file.
/// `paper_folder` holds article/*.md, abstract.md and sources.toml, all of them optional.
std::string report_html(const RunEvaluation& evaluation, const Path& paper_folder);

}  // namespace rflab
