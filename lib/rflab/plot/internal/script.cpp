#include "rflab/plot/internal/script.hpp"

#include <cmath>
#include <ranges>

#include "rflab/core/text.hpp"

namespace rflab::gnuplot {
namespace {

/// Evenly spaced colours along a scale: ColorBrewer's red-blue, and viridis.
std::vector<unsigned> stops_of(Scale scale) {
  if (scale == Scale::grey) return {0x000000, 0xffffff};
  if (scale == Scale::inverted) return {0xffffff, 0x000000};
  if (scale == Scale::diverging) {
    return {0x053061, 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7,
            0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b, 0x67001f};
  }
  return {0x440154, 0x472c7a, 0x3b518b, 0x2c718e, 0x21908d, 0x27ad81, 0x5cc863, 0xaadc32, 0xfde725};
}

}  // namespace

// Backticks run a shell even inside double quotes, but an octal escape is undone only afterwards.
std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char byte : text) {
    if (byte == '\n') {
      result += "\\n";
    } else if (std::string_view("\"\\`@\t").contains(byte)) {
      result += std::format("\\{:03o}", byte);
    } else if (byte < ' ' || byte == 0x7f) {
      result += "\uFFFD";  // no font has a control character, and XML allows none
    } else {
      result += byte;
    }
  }
  return result + '"';
}

std::string colour_of(Colour colour) {
  constexpr std::array palette{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00,
                               0x56b4e9, 0x000000, 0x808080, 0xe8edf2, 0xffffff};
  return std::format("rgb \"#{:06x}\"", palette.at(static_cast<size_t>(colour)));
}

Rgba colour_at(Scale scale, double position) {
  if (std::isnan(position)) return {};
  const auto stops = stops_of(scale);
  const double place = std::clamp(position, 0.0, 1.0) * (stops.size() - 1.0);
  const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
  const auto channel = [&](unsigned shift) -> unsigned char {
    const double low = stops[below] >> shift & 255U, high = stops[below + 1] >> shift & 255U;
    return std::lround(std::lerp(low, high, place - below));
  };
  return {channel(16), channel(8), channel(0), 255};
}

Range range_of(Scale scale, std::span<const double> values, std::optional<double> from,
               std::optional<double> to) {
  Range range{HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.from, value), std::max(range.to, value)};
  }
  if (range.from > range.to) range = {0, 0};
  if (scale == Scale::diverging) {
    const double reach =
        from || to ? std::max(-from.value_or(0), to.value_or(0)) : std::max(-range.from, range.to);
    return reach > 0 ? Range{-reach, reach} : Range{-1, 1};
  }
  range = {from.value_or(range.from), to.value_or(range.to)};
  const double least_span = range.from == 0 ? 1e-300 : 1e-6 * std::abs(range.from);
  if (range.to - range.from < least_span)
    range.to = range.from + std::max(1.0, std::abs(range.from));
  return range;
}

double round_step(Range range, double most_tics) {
  const double rough = (range.to - range.from) / std::clamp(most_tics, 3.0, 9.0);
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  return decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
}

double widest(const std::vector<std::string>& texts) {
  size_t letters = 0;
  for (const auto& line : split(joined(texts, "\n"), '\n'))
    letters = std::max(letters, text_length(line));
  return letters * letter_width;
}

double tallest(const std::vector<std::string>& texts) {
  size_t lines = 0;
  for (const std::string& text : texts) lines = std::max(lines, split(text, '\n').size());
  return lines * line_height;
}

Matrix at_least_two_by_two(const Matrix& values) {
  if (std::min(values.shape(0), values.shape(1)) > 1) return values;
  Matrix doubled = zeros(2 * values.shape(0), 2 * values.shape(1));
  for (size_t y = 0; y < doubled.shape(0); ++y) {
    for (size_t x = 0; x < doubled.shape(1); ++x) doubled(y, x) = values(y / 2, x / 2);
  }
  return doubled;
}

std::string Script::at(double x, double y) const {
  return std::format("screen {:.5f},{:.5f}", x / width_, 1 - y / height_);
}

void Script::label_expression(std::string_view expression, double x, double y,
                              std::string_view options) {
  line("set label {} at {} {} front", expression, at(x, y), options);
}

void Script::label(std::string_view text, double x, double y, std::string_view options) {
  const std::string expression = define_text(text);
  if (!text.empty()) label_expression(expression, x, y, options);
}

void Script::start_panel(std::string title, const Box& panel) {
  line("\n# Panel {}\nreset", ++panel_number_);
  title_ = {std::move(title), panel};
}

void Script::place(const Box& box) {
  const auto& [text, panel] = title_;
  const double half = std::min(1.08 * widest({text}), panel.width - 1) / 2;
  label(text, std::clamp(box.left + box.width / 2, panel.left + half, panel.right() - half),
        panel.top - tallest({text}) + 8, R"(center font "DejaVu Sans:Bold,10" tc rgb "#333333")");
  line("set margins at screen {:.6f}, at screen {:.6f}, at screen {:.6f}, at screen {:.6f}",
       box.left / width_, box.right() / width_, 1 - box.bottom() / height_, 1 - box.top / height_);
}

void Script::categories(char axis, const std::vector<std::string>& names) {
  std::vector<std::string> tics;
  for (const auto [i, name] : std::views::enumerate(names))  // gnuplot takes a name as a format
    tics.push_back(std::format("{} {}", define_text(replaced(name, "%", "%%")), i));
  line("set {}tics scale 0 ({})", axis, joined(tics, ", "));
}

void Script::scale(Scale scale, Range range, const std::string& legend, const Box& box, bool log) {
  std::vector<std::string> stops;
  for (const unsigned stop : stops_of(scale)) {
    stops.push_back(std::format("{} \"#{:06x}\"", stops.size(), stop));
  }
  line("set palette defined ({})", joined(stops, ", "));
  const std::string from = define("cbmin", std::format("{:.9e}", range.from));
  line("set cbrange [{}:{}]", from, define("cbmax", std::format("{:.9e}", range.to)));
  if (legend.empty()) return line("unset colorbox");
  line("set colorbox vertical user origin {} size screen {:.5f},{:.5f} noborder",
       at(box.right() + 10, box.bottom()), 12 / width_, box.height / height_);
  const double step = round_step(range, std::max(5.0, box.height / (2.4 * line_height)));
  line("set cbtics {} scale 0 offset -0.6,0 format \"{}\" tc black",
       define_number("cbtics", log ? std::max(1.0, std::round(step)) : step),
       log ? "1e%.0f" : "%.3g");
  const double tics = log ? widest({"1e-10"})
                          : widest({std::format("{:.3g}", range.from < 0 ? -step : step),
                                    std::format("{:.3g}", std::floor(range.to / step) * step)});
  label(legend, box.right() + std::min(42 + tics, bar_room(legend) - 6), box.top + box.height / 2,
        "center rotate by 90");
}

std::string Script::make_name(std::string_view role) {
  std::string name = std::format("panel{}_{}", panel_number_, role);
  if (const size_t count = ++name_counts_[name]; count > 1) name += std::to_string(count);
  structure_ += name + '\n';
  return name;
}

std::string Script::define(std::string_view role, const std::string& value) {
  std::string name = make_name(role);
  data_ += std::format("{} = {}\n", name, value);
  return name;
}

std::string Script::define_number(std::string_view role, double value) {
  return define(role, std::isfinite(value) ? std::format("{:e}", value) : "NaN");
}

std::string Script::define_text(std::string_view text) {
  // Defined either way, so that no text shifts the names of the others.
  std::string name = define("text", literal(text));
  if (text.find_first_of("0123456789") != std::string_view::npos) return name;
  structure_ += replaced(std::string(text), "\n", " ");  // where it wraps depends on the size
  return literal(text);
}

std::string Script::define_block(std::string_view role, const std::vector<std::string>& rows) {
  std::string name = "$" + make_name(role);
  data_ += std::format("{} << EOD\n{}EOD\n", name, joined(rows, "", "{}\n"));
  return name;
}

void Script::run_data_commands(std::string_view role, const std::vector<std::string>& commands) {
  line("do for [i=1:|{0}|] {{ eval {0}[i] }}", define_block(role, commands));
}

std::string Script::binary(std::span<const std::byte> bytes, size_t columns, size_t rows) {
  const std::string offset = define("offset", std::to_string(pixels_.size()));
  const std::string width = define("columns", std::to_string(columns));
  pixels_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return std::format("pixel_file binary skip={} array=({},{})", offset, width,
                     define("rows", std::to_string(rows)));
}

std::string Script::colour_image(const Matrix& shape, const std::function<Rgba(size_t)>& colour,
                                 Point centre, double step) {
  const auto pixels = std::views::iota(0UZ, shape.size()) | std::views::transform(colour) |
                      std::ranges::to<std::vector>();
  const std::string source = binary(as_bytes(elements(pixels)), shape.shape(1), shape.shape(0));
  const std::string spacing = define_number("spacing", std::abs(step));
  const std::string x = define_number("x", centre.x), y = define_number("y", centre.y);
  return std::format(
      "{0} format=\"%4uchar\" dx={1} dy={1} {2}center=({3},{4}) using 1:2:3:4 with rgbalpha "
      "notitle",
      source, spacing, step < 0 ? "flipy " : "", x, y);
}

void Script::plot(const std::vector<std::string>& clauses) {
  line("plot {}", joined(clauses, ", \\\n     "));
}

}  // namespace rflab::gnuplot
