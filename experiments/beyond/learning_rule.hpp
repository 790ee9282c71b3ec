// What the computation and the figures of beyond.learning-rule share.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "rflab/filters/online.hpp"
#include "rflab/harness/experiment.hpp"

namespace rflab::beyond::learning_rule {

struct Reading {
  std::string key, label;
  OnlineOptions options;
};
inline const std::array<Reading, 5> readings{
    {{"per_weight",
      "a step for each weight",
      {.step_length = StepLength::per_weight, .recency = 1}},
     {"plain", "plain means", {.recency = 1}},
     {"memory_50", "memory of 50", {.recency = 1, .forgetting = 1.0 / 50}},
     {"memory_200", "memory of 200", {.recency = 1, .forgetting = 1.0 / 200}},
     {"fading", "growing memory", {}}}};

inline const std::array<std::pair<std::string, std::string>, 4> data_sets{
    {{"cosines", "cos(x) + cos(3x)"},
     {"square_waves", "edge + line"},
     {"patches", "image patches"},
     {"transformed", "transformed patches"}}};

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::beyond::learning_rule
