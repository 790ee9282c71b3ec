// A gnuplot script under construction, and the parts of the house style that all panels share.
// Lengths are pixels of the usual PNG, from its top left corner; any other size is a zoom of that.
#pragma once

#include <format>
#include <functional>
#include <map>

#include "rflab/plot/figure.hpp"

namespace rflab::gnuplot {

inline constexpr double usual_width = 1200;
inline constexpr double line_height = 19;
inline constexpr double letter_width = 7.9;  // an average one, in the body font

struct Box {
  double left, top, width, height;
  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

/// A string literal in which nothing can run as a command or end the line.
std::string literal(std::string_view text);
std::string colour_of(Colour colour);
using Rgba = std::array<unsigned char, 4>;
/// The colour at `position`, from 0 to 1, along a scale; transparent for NaN.
Rgba colour_at(Scale scale, double position);

struct Range {
  double from, to;
  /// 0 at `from` and 1 at `to`.
  [[nodiscard]] double position(double value) const { return (value - from) / (to - from); }
};
/// The ends of a scale that spans the finite `values`, unless they are given.
Range range_of(Scale scale, std::span<const double> values, std::optional<double> from = {},
               std::optional<double> to = {});

/// A distance between tics, 1, 2 or 5 times a power of ten, that keeps them from crowding.
double round_step(Range range, double most_tics);

/// The room that the widest of some texts takes, and that the one with the most lines takes.
double widest(const std::vector<std::string>& texts);
double tallest(const std::vector<std::string>& texts);

/// The width that a colour bar with this label takes.
inline double bar_room(const std::string& legend) { return legend.empty() ? 0 : 94; }

/// The script holds the layout and the style. Whatever comes from the data is defined in a data
/// file that it loads, so a copy that the user has restyled draws later data too.
class Script {
 public:
  Script(double width, double height) : width_(width), height_(height) {}

  template <class... Args>
  void line(std::format_string<Args...> format, Args&&... args) {
    text_ += std::format(format, std::forward<Args>(args)...) + '\n';
  }

  /// A place as gnuplot names it.
  [[nodiscard]] std::string at(double x, double y) const;
  void label(std::string_view text, double x, double y, std::string_view options);
  /// The same for an expression that define() or define_text() has returned.
  void label_expression(std::string_view expression, double x, double y, std::string_view options);
  /// Its title is written with the next call of place(), above that area.
  void start_panel(std::string title, const Box& panel);
  /// Makes `box` the area inside the axes.
  void place(const Box& box);
  /// Names the positions 0, 1, 2 ... on the axis 'x' or 'y'.
  void categories(char axis, const std::vector<std::string>& names);
  /// Sets the palette, and puts its bar to the right of `box` if there is a `legend`.
  void scale(Scale scale, Range range, const std::string& legend, const Box& box, bool log = false);

  /// Defines a variable in the data file, and returns its name, such as panel2_xmin.
  std::string define(std::string_view role, const std::string& value);
  std::string define_number(std::string_view role, double value);
  /// Returns a variable if the text has a digit, and so may show a result, and otherwise a literal.
  std::string define_text(std::string_view text);
  /// Defines a data block, and returns its name.
  std::string define_block(std::string_view role, const std::vector<std::string>& rows);
  /// Runs commands whose number depends on the data, such as a label for each cell.
  void run_data_commands(std::string_view role, const std::vector<std::string>& commands);
  /// Adds bytes to the pixel file, and returns the start of a clause that reads them.
  std::string binary(std::span<const std::byte> bytes, size_t columns, size_t rows);
  /// The clause that draws red, green, blue and opacity, given for each element of `shape`.
  /// The pixels are `step` apart; it is negative where y points up.
  std::string colour_image(const Matrix& shape, const std::function<Rgba(size_t)>& colour,
                           Point centre, double step);
  void plot(const std::vector<std::string>& clauses);

  [[nodiscard]] double width() const { return width_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& data() const { return data_; }
  [[nodiscard]] const std::string& pixels() const { return pixels_; }
  /// What the script takes for granted of the data: the variables' names, and its own texts.
  [[nodiscard]] const std::string& structure() const { return structure_; }

 private:
  std::string make_name(std::string_view role);

  std::string text_, data_, pixels_, structure_;
  std::pair<std::string, Box> title_;
  double width_, height_;
  size_t panel_number_ = 0;
  std::map<std::string, size_t> name_counts_;
};

struct Heights {
  double usual;
  double least;  // at which its texts do not collide; infinite if it is too narrow for them
};

// Each kind of panel says how tall it is at a given width, and writes itself into a box.
Heights heights_of(const Chart& chart, double width);
Heights heights_of(const Picture& picture, double width);
Heights heights_of(const Drawing& drawing, double width);
Heights heights_of(const Table& table, double width);
void write(Script& script, const Chart& chart, const Box& box);
void write(Script& script, const Picture& picture, const Box& box);
void write(Script& script, const Drawing& drawing, const Box& box);
void write(Script& script, const Table& table, const Box& box);

/// gnuplot wants an image of at least 2 x 2, so a single row or column is doubled both ways.
Matrix at_least_two_by_two(const Matrix& values);

}  // namespace rflab::gnuplot
