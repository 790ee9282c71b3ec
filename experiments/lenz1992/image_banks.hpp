// The fourth-order systems behind Figs. 19-32 and Eqs. 25-28. One learns from pixels, and the
// others from the same patches in the symmetry-adapted coordinates of section 3.
//
// Figures show the photograph that they name. Metrics are taken on the photograph of the seed.
#pragma once

#include "lenz1992/learning_curve.hpp"
#include "photographs.hpp"

namespace rflab::lenz::on_images {

inline constexpr Count samples{.name = "samples",
                               .value = 5000,
                               .least = 100,
                               .most = 10'000'000,
                               .help = "Patches to learn from"};
inline constexpr Count size{
    .name = "size", .value = 5, .least = 3, .most = 32, .help = "Side of a patch"};
inline constexpr Count filters{
    .name = "filters", .value = 4, .least = 2, .most = 8, .help = "Filters in a bank"};
inline constexpr Count pairs{
    .name = "pairs", .value = 10, .least = 2, .most = 1000, .help = "Paired runs in a comparison"};

/// The image of Fig. 18.
inline constexpr const char* main_image = "cameraman";

enum System : size_t {
  pixel,
  transformed,  // by the M of Theorem 1, whose columns have unit length
  unscaled,     // by the M of section 3's comment 4, which holds only 0, +-1 and +-i
  inverted,     // the same run, with its filters "transformed back" by the inverse of that M
  rerun,        // pixels again, from another start: the control of every comparison
  system_count
};
/// Those that learn differently, and those whose filters differ on pixels.
inline constexpr std::array learning_systems{pixel, transformed, unscaled};
inline constexpr std::array paper_systems{pixel, transformed, unscaled, inverted};
inline constexpr std::array transformed_systems{transformed, unscaled, inverted};
inline const std::array<std::string, system_count> keys{"pixel", "transformed", "unscaled",
                                                        "inverted", "rerun"};
inline const std::array<std::string, system_count> labels{
    "pixels", "unitary M", "unscaled M", "inverted M", "pixels from another start"};

/// A photograph, and the shape of the bank that is to learn from it.
struct Source {
  std::string image;
  size_t side, filter_count;
};
Source named_source(const Context& context, const std::string& image);
Source source_of_seed(const Context& context);

/// `count` centred and normed patches.
Matrix patches(const Workspace& workspace, const Source& source, size_t count, Random& random);

/// The 10,000 further patches from which section 6 estimates C. We also judge Q on them.
struct Reference {
  Matrix patches;  // centred and normed
  Matrix raw;      // from the same places
};
const Reference& reference(const Workspace& workspace, const Source& source);

/// The matrix that takes a patch p to a system's input: for a transformed one, to the real and the
/// imaginary part of M' p, one after the other. A filter a on that input acts on pixels as a times
/// this matrix.
Matrix input_map(size_t side, System system);
/// The inverse transform, for rows: it takes the input that a map makes of p back to p.
Matrix inverse_map(const Matrix& map);
/// The inputs that a map makes of patches, normed again as section 5 assumes of every input.
Matrix mapped(const Matrix& windows, const Matrix& map);

/// The same rows with their pixels in one random order: a control that knows nothing of the grid.
Matrix on_shuffled_pixels(const Matrix& rows, Random random);

/// The highest Q that a system can have on its inputs from the reference patches.
double optimum(const Workspace& workspace, const Source& source, System system = pixel);

struct Training {
  Source source;
  size_t count, repeat = 0;
};
struct Trained {
  Matrix bank;                  // on pixels: centred, of unit length, in canonical sign and order
  std::vector<Matrix> history;  // on its own inputs, at checkpoints(count); only in repeat 0
};
/// Every system after the same `count` patches, each from a random start of its own.
const std::array<Trained, system_count>& trained(const Workspace& workspace,
                                                 const Training& training);

/// A bank that has learned nothing: centred random filters of unit length.
Matrix random_bank(Context& context);

/// Records, as <system>_<name>, by how much a measure of each other system's bank exceeds that of
/// the pixel system's, over `repeats` paired runs.
void record_gains(const Workspace& workspace, Record& record, const std::string& name,
                  Training training, size_t repeats,
                  const std::function<double(const Matrix& bank)>& measure,
                  const std::string& meaning, Hold hold);

/// The part of an image that the figures show.
Image subimage(const Workspace& workspace, const std::string& image);

/// The sum of the magnitudes of the bank's responses.
Matrix summed_response(const Image& image, const Matrix& bank);

}  // namespace rflab::lenz::on_images
