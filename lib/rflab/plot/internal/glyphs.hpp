// Characters that no installed font has. For each, gnuplot's cairo terminals draw a box with its
// code point at many times the size of the text.
#pragma once

#include "rflab/plot/figure.hpp"

namespace rflab::gnuplot {

/// The UTF-8 text with U+FFFD in place of each such character.
std::string replace_missing_glyphs(std::string_view text);

/// Adds its number, from 1, to each category whose name has such a character, so that the
/// categories can still be told apart.
Figure number_illegible_categories(Figure figure);

}  // namespace rflab::gnuplot
