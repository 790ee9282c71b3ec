// What the computation and the figures of beyond.decoder-ablation share.
#pragma once

#include <array>
#include <vector>

#include "rflab/harness/experiment.hpp"
#include "rflab/perception/paper_decoder.hpp"

namespace rflab::beyond::decoder_ablation {

template <class Value>
struct Named {
  Value value;
  const char* key;
  const char* label;
};

inline constexpr std::array<Named<ResponseRule>, 4> rules{
    {{ResponseRule::ridge, "ridge", "ridge code"},
     {ResponseRule::transpose, "transpose", "transposed subset"},
     {ResponseRule::unmixing_block, "block", "block of W"},
     {ResponseRule::pseudo_inverse, "inverse", "pseudo-inverse"}}};
inline constexpr std::array<Named<ReadOut>, 3> read_outs{
    {{ReadOut::global_maximum, "maximum", "maximum"},
     {ReadOut::first_row, "row", "first row"},
     {ReadOut::averaged, "averaged", "averaged"}}};

std::vector<Figure> draw(const Result& result);

}  // namespace rflab::beyond::decoder_ablation
