#include "rflab/plot/internal/glyphs.hpp"

#include <bit>
#include <charconv>
#include <ranges>
#include <sstream>

#include "rflab/core/error.hpp"
#include "rflab/io/process.hpp"

namespace rflab::gnuplot {
namespace {

constexpr size_t code_point_count = 0x110000;

/// For each code point, whether an outline font has it. Empty if fontconfig does not answer.
std::vector<bool> read_font_coverage() try {
  std::istringstream ranges(
      run_process({"fc-list", "--format", "%{charset}\n", ":outline=true"}).out);
  std::vector<bool> coverage;
  for (std::string range; ranges >> range;) {  // FIRST or FIRST-LAST, in hexadecimal
    size_t first = 0;
    const char* end = range.data() + range.size();
    const char* separator = std::from_chars(range.data(), end, first, 16).ptr;
    size_t last = first;
    if (separator != end) std::from_chars(separator + 1, end, last, 16);
    coverage.resize(code_point_count);
    if (first <= last && last < code_point_count)
      std::fill(coverage.begin() + first, coverage.begin() + last + 1, true);
  }
  return coverage;
} catch (const Failure&) {
  return {};
}

/// `sequence` is one character, or invalid UTF-8.
bool has_glyph(std::string_view sequence) {
  const auto lead_byte = static_cast<unsigned char>(sequence[0]);
  if (lead_byte < 0x80) return true;
  if (sequence.size() == 1 || std::cmp_not_equal(std::countl_one(lead_byte), sequence.size()))
    return false;
  size_t code_point = lead_byte & (0x7FU >> sequence.size());
  for (const unsigned char byte : sequence.substr(1))
    code_point = code_point << 6U | (byte & 0x3FU);
  static const std::vector<bool> coverage = read_font_coverage();
  return code_point >= coverage.size() || coverage[code_point];
}

}  // namespace

std::string replace_missing_glyphs(std::string_view text) {
  std::string result;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const bool is_ascii = (text[end++] & 0x80) == 0;
    while (!is_ascii && end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    const std::string_view sequence = text.substr(begin, end - begin);
    result += has_glyph(sequence) ? sequence : "\uFFFD";
  }
  return result;
}

Figure number_illegible_categories(Figure figure) {
  const auto add_numbers = [](auto& panel) {
    if constexpr (requires { panel.x.categories; }) {
      for (Axis* axis : {&panel.x, &panel.y}) {
        for (auto&& [index, name] : std::views::enumerate(axis->categories)) {
          if (replace_missing_glyphs(name) != name) name += std::format(" ({})", index + 1);
        }
      }
    }
  };
  for (Panel& panel : figure.panels) std::visit(add_numbers, panel);
  return figure;
}

}  // namespace rflab::gnuplot
