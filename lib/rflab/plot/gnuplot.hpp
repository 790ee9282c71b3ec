// A figure as a picture, drawn by gnuplot.
#pragma once

#include "rflab/io/files.hpp"
#include "rflab/plot/figure.hpp"

namespace rflab {

/// How a figure is to be drawn.
struct RenderOptions {
  struct Size {
    double width, height;
  };
  std::string format = "png";   // or svg, or pdf
  std::optional<Size> size_cm;  // by default 1200 pixels wide, and as tall as the panels need
  bool title = true;
};

/// The bytes of the picture's file. Throws Failure with gnuplot's words if it cannot be drawn.
std::string render_figure(const Figure& figure, const RenderOptions& options = {});

/// Those of several figures. `cache` is a directory that keeps them for the next call, and drops
/// its others. If it cannot be written, they are drawn each time.
std::vector<std::string> render_cached(std::span<const Figure> figures,
                                       const RenderOptions& options, const Path& cache);

/// A figure as a PNG that bears the program's mark.
std::string render_marked_png(const Figure& figure);

/// Whether the file has that mark, and so is a chart and no image to learn from. An edited picture
/// may keep the mark, so it does not say that the file may be replaced.
bool is_rendered_png(const Path& path);

}  // namespace rflab
