#include "rflab/plot/gnuplot.hpp"

#include <boost/crc.hpp>
#include <cmath>
#include <fstream>

#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/io/process.hpp"
#include "rflab/plot/internal/layout.hpp"

namespace rflab {
namespace {

constexpr size_t png_header_bytes = 33;  // any further chunk may follow them

std::string big_endian(unsigned number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
          static_cast<char>(number >> 8U), static_cast<char>(number)};
}

/// A chunk of a PNG, from its four-letter type followed by its data.
std::string png_chunk(const std::string& content) {
  boost::crc_32_type checksum;
  checksum.process_bytes(content.data(), content.size());
  return big_endian(content.size() - 4) + content + big_endian(checksum.checksum());
}

std::string png_mark() { return png_chunk(std::string("tEXtSoftware") + '\0' + "rflab"); }

/// Adds what gnuplot's terminals cannot say: the size on paper, and that pixels are to stay sharp.
void annotate(std::string& picture, const RenderOptions& options) {
  if (options.format == "png" && options.size_cm) {
    const std::string per_metre = big_endian(std::lround(gnuplot::print_pixels_per_inch / 0.0254));
    picture.insert(png_header_bytes, png_chunk("pHYs" + per_metre + per_metre + '\1'));
  }
  if (options.format == "svg") {
    std::string attributes = R"( style="image-rendering:pixelated")";
    if (const auto& size = options.size_cm)
      attributes += std::format(R"( width="{:g}cm" height="{:g}cm")", size->width, size->height);
    picture.insert(picture.find("<svg") + 4, attributes);
  }
}

gnuplot::FigureSource make_source(const Figure& figure, const RenderOptions& options) {
  return gnuplot::make_figure_source(figure, options, {figure.name + ".dat", figure.name + ".bin"});
}

}  // namespace

std::string gnuplot::render_source(const std::string& name, const FigureSource& source,
                                   const RenderOptions& options) {
  const TemporaryDirectory directory;
  const Path script = directory / (name + ".gp");
  write_file(script, source.script, Durability::unflushed);
  write_file(directory / source.file_names.data, source.data, Durability::unflushed);
  write_file(directory / source.file_names.pixels, source.pixels, Durability::unflushed);
  // The picture comes through standard output, because gnuplot does not notice a full disk.
  // -d passes over the user's start-up files, but not over the environment.
  ProcessResult drawn =
      run_process({"gnuplot", "-d", "-e", std::format("format='{}'; piped=1", options.format),
                   script.filename()},
                  script.parent_path(), {"GNUTERM", "GNUPLOT_"});
  if (drawn.status != 0 || drawn.out.size() < png_header_bytes) {
    const std::string& words = drawn.err;
    throw Failure(std::format("gnuplot could not draw {}:\n{}", name,
                              words.substr(words.size() - std::min<size_t>(words.size(), 600))));
  }
  annotate(drawn.out, options);
  return std::move(drawn.out);
}

std::string render_figure(const Figure& figure, const RenderOptions& options) {
  return gnuplot::render_source(figure.name, make_source(figure, options), options);
}

std::vector<std::string> render_cached(std::span<const Figure> figures,
                                       const RenderOptions& options, const Path& cache) {
  constexpr std::string_view ending = ".picture";
  std::error_code ignored;
  create_directory(cache, ignored);
  std::vector<Path> files(figures.size());
  auto pictures = parallel_map(figures.size(), [&](size_t i) {
    const gnuplot::FigureSource source = make_source(figures[i], options);
    files[i] =
        cache / std::format("{:.40}-{}{}", source.compute_checksum(), options.format, ending);
    if (std::error_code unknown; is_regular_file(files[i], unknown)) return read_file(files[i]);
    std::string picture = gnuplot::render_source(figures[i].name, source, options);
    try {
      write_file(files[i], picture);
    } catch (const InputError&) {
      files[i].clear();
    }
    return picture;
  });
  for (const auto& entry : std::filesystem::directory_iterator(cache, ignored)) {
    const Path& file = entry.path();
    if (file.extension() == ending && !std::ranges::contains(files, file)) remove(file, ignored);
  }
  return pictures;
}

std::string render_marked_png(const Figure& figure) {
  return render_figure(figure).insert(png_header_bytes, png_mark());
}

bool is_rendered_png(const Path& path) {
  std::string start(png_header_bytes + png_mark().size(), '\0');
  return is_regular_file(path) && std::ifstream(path).read(start.data(), start.size()) &&
         start.ends_with(png_mark());
}

}  // namespace rflab
