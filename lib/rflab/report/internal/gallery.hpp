// The figures of every current result. They are made from data.h5, not read from the pictures
// beside it, which the user may have resized or edited.
#pragma once

#include "rflab/claims/evaluation.hpp"
#include "rflab/plot/figure.hpp"

namespace rflab::report {

struct Exhibit {
  std::string id;  // "experiment/name"
  const ResultStatus* status;
  Figure figure;
};

using Gallery = std::vector<Exhibit>;

Gallery gallery_of(const RunEvaluation& evaluation);

/// Each figure drawn, with its caption and the command that makes it, under its id.
std::map<std::string, std::string> figures_html(const Gallery& gallery, const Path& results);

}  // namespace rflab::report
