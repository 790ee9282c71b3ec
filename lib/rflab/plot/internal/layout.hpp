// Where the panels of a figure go, and the script that draws them there.
#pragma once

#include "rflab/plot/gnuplot.hpp"
#include "rflab/plot/internal/script.hpp"

namespace rflab::gnuplot {

/// Of a PNG whose size is given in centimetres.
inline constexpr double print_pixels_per_inch = 300;

struct Layout {
  struct Cell {
    Panel panel;
    std::string title;
    Box box;
  };
  std::string heading;
  std::vector<Cell> cells;
  double width, height;
  double text_points = 10;  // the size on paper of the body font
};

/// At a given size, the text is the largest, up to 9 points, that leaves every panel enough room.
Layout layout_of(const Figure& figure, const RenderOptions& options);

struct DataFileNames {
  std::string data, pixels;
};

/// The files from which gnuplot draws a figure.
struct FigureSource {
  std::string script;  // NAME.gp, which loads the following
  std::string data;    // NAME.dat, which names the following
  std::string pixels;  // NAME.bin
  DataFileNames file_names;

  [[nodiscard]] std::string compute_checksum() const;
};

FigureSource make_figure_source(const Figure& figure, const RenderOptions& options,
                                const DataFileNames& file_names);

/// Runs gnuplot on a private copy of the source, and returns the picture.
std::string render_source(const std::string& name, const FigureSource& source,
                          const RenderOptions& options);

/// Whether it can stand in a file's name and in a script as it is.
bool is_plain_name(std::string_view name);

}  // namespace rflab::gnuplot
