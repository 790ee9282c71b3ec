// The figures of one result in its directory: for each, its pictures, and the script and data that
// draw them.
#pragma once

#include "rflab/plot/gnuplot.hpp"

namespace rflab {

/// Writes each figure's picture with `options`, and its NAME.gp, NAME.dat and NAME.bin. It also
/// brings up to date the pictures that earlier calls drew in other formats, at their sizes. Without
/// `options` it does only that, and draws PNG if no call has.
///
/// A file that is the user's or has been edited is kept, and ours becomes NAME.fresh.EXT. A figure
/// whose text would be too small to read at its size also gets a file for each panel, NAME-panel-1
/// and so on. These, and gaps in a curve, are said on standard error.
///
/// `source_id` stands for the data and code that made the figures.
void draw_figures(const std::vector<Figure>& figures, const Path& directory,
                  const std::optional<RenderOptions>& options = {},
                  const std::string& source_id = "");

/// Whether the figures of `source_id` are there, each as a whole PNG with its script and data.
bool are_figures_drawn(const Path& directory, const std::string& source_id);

/// Removes the figures but for edited files, and remembers their formats and sizes. Call it
/// before the data that they show is replaced.
void discard_figures(const Path& directory);

}  // namespace rflab
