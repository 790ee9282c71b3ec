// Random numbers are written as a table in a random style, with traps. It may be refused, but if it
// is accepted it must give exactly those numbers.
#include <doctest/doctest.h>

#include <cstdlib>

#include "rflab/core/error.hpp"
#include "rflab/core/random.hpp"
#include "support/data_files.hpp"

namespace rflab::table_fuzz_test {
namespace {

using Cells = std::vector<std::string>;

class RandomTable {
 public:
  explicit RandomTable(Random random) : random_(random) {
    separator_ = pick({",", ";", "\t", "|", " ", ", "});
    has_decimal_comma_ = !separator_.starts_with(',') && occurs(0.3);
    make_values();
    if (occurs(0.3)) add_extra_column();
    if (occurs(0.1)) add_summary();
    add_preamble();
    const std::string line_end = pick({"\n", "\r\n"});
    const bool is_quoted = occurs(0.1), has_trailing_separator = separator_ != " " && occurs(0.1);
    text = pick({"", "", "Run 7" + line_end, "\uFEFF", "# rate 250" + line_end + line_end});
    for (const Cells& cells : rows_) {
      text += joined(cells, separator_, is_quoted ? "\"{}\"" : "{}") +
              (has_trailing_separator ? separator_ : "");
      if (!is_quoted && &cells > &rows_[2] && occurs(0.01)) text += " # a remark";
      text += line_end;
      if (occurs(0.01)) text += pick({"", "# 1,2,3"}) + line_end;
    }
  }

  Matrix values;
  std::string text;

 private:
  bool occurs(double probability) { return random_.uniform() < probability; }
  std::string pick(const Cells& choices) { return choices[random_.index(choices.size())]; }

  [[nodiscard]] std::string format_value(double value, size_t decimal_count) const {
    std::string cell = std::format("{:.{}f}", value, decimal_count);
    if (is_grouped_ && std::abs(value) >= 1000)
      cell.insert(std::min(cell.find('.'), cell.size()) - 3, "_");
    if (has_decimal_comma_) cell = replaced(cell, ".", ",");
    return replaced(cell, "_", has_decimal_comma_ ? "." : ",");
  }

  void make_values() {
    decimal_count_ = random_.index(5);
    is_grouped_ = separator_[0] != ',' && occurs(0.1);
    // With grouping, the values straddle 1,000: if all were like 1.234, no reader could tell.
    const double offset = is_grouped_   ? 990
                          : occurs(0.3) ? 950
                                        : 0,
                 scale = decimal_count_ == 0 ? 100 : 10;
    const double missing_rate = occurs(0.3) ? 0.03 : 0;
    const std::string missing = separator_ == " " ? "NA" : pick({"", "NaN", "NA", "#N/A"});
    values = offset + scale * random_.normal_matrix(60 + random_.index(700), 2 + random_.index(5));
    for (size_t i = 0; i < values.shape(0); ++i) {
      Cells& cells = rows_.emplace_back();
      for (double& value : row(values, i)) {
        // Empty rows at the very start or end are a spreadsheet's padding.
        const bool is_missing = i > 0 && i + 1 < values.shape(0) && occurs(missing_rate);
        value = is_missing ? NAN : std::stod(std::format("{:.{}f}", value, decimal_count_));
        cells.push_back(is_missing ? missing : format_value(value, decimal_count_));
      }
    }
  }

  void add_extra_column() {
    const size_t kind = random_.index(5), position = occurs(0.5) ? 0 : rows_[0].size();
    for (size_t i = 0; i < rows_.size(); ++i) {
      const Cells choices{
          std::to_string(i + 1), std::format("s{}", i), std::to_string(i % 100),
          i % 29 == 3 ? "1" : "0",
          replaced(std::format("{:.2f}", 0.04 * i), ".", has_decimal_comma_ ? "," : ".")};
      rows_[i].insert(rows_[i].begin() + position, choices[kind]);
    }
    extra_position_ = position;
  }

  void add_summary() {
    const bool is_sum = occurs(0.5);
    Cells& cells = rows_.emplace_back();
    for (size_t j = 0; j < values.shape(1); ++j) {
      const Vector column = xt::col(values, j);
      cells.push_back(format_value(is_sum ? xt::nansum(column)() : xt::nanmean(column)(), 4));
    }
    if (extra_position_) cells.insert(cells.begin() + *extra_position_, "All");
  }

  void add_preamble() {
    const size_t kind = random_.index(5);  // none, names, names and units, even or uneven numbers
    Cells names, units(rows_[0].size(), "mV");
    for (size_t j = 0; j < units.size(); ++j)
      names.push_back(kind < 3 ? std::format("ch{}", j)
                               : std::to_string(4000 + 50 * j + (kind == 4 ? j * j : 0)));
    if (kind == 2) rows_.insert(rows_.begin(), units);
    if (kind > 0) rows_.insert(rows_.begin(), names);
  }

  Random random_;
  std::string separator_;
  bool has_decimal_comma_ = false, is_grouped_ = false;
  size_t decimal_count_ = 0;
  std::optional<size_t> extra_position_;
  std::vector<Cells> rows_;
};

}  // namespace

SCENARIO("A table that is accepted has the values that were written") {
  const char *seed = std::getenv("RFLAB_FUZZ_SEED"), *cases = std::getenv("RFLAB_FUZZ_CASES");
  const Random random(seed == nullptr ? 1 : std::stoul(seed));
  const size_t count = cases == nullptr ? 400 : std::stoul(cases);
  const TemporaryDirectory directory;
  size_t accepted_count = 0;
  for (size_t index = 0; index < count; ++index) {
    const RandomTable table(random.fork(index));
    write_file(directory / "case.csv", table.text);
    Matrix values;
    try {
      values = values_of(read_recording(locate_data(directory / "case.csv")));
    } catch (const InputError&) {
      continue;
    }
    ++accepted_count;
    const auto is_equal = [](double a, double b) {
      return a == b || (std::isnan(a) && std::isnan(b));
    };
    const bool has_values = values.shape() == table.values.shape() &&
                            std::ranges::equal(values, table.values, is_equal);
    CHECK_MESSAGE(has_values, "case ", index, " gives ", joined(values.shape(), " x "), " for ",
                  joined(table.values.shape(), " x "), ":\n", table.text.substr(0, 200), "\n...",
                  table.text.substr(table.text.size() - 100));
  }
  // About two cases in five have a trap.
  CHECK(2 * accepted_count > count);
}

}  // namespace rflab::table_fuzz_test
