#include "rflab/registration/internal/band.hpp"

#include "rflab/core/internal/formulas.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/patches.hpp"

namespace rflab::alignment {
namespace {

constexpr size_t cell_side = 8, largest_tile = 64;
constexpr size_t tile_margin = 3;  // for the filters

using Plane = std::array<float, cell_side * cell_side>;

/// In eight running sums, which the compiler keeps in one vector if it does not unroll them first.
float sum_of_products(const Plane& left, const Plane& right) {
  std::array<float, 8> sums{};
  for (size_t i = 0; i < left.size(); i += sums.size()) {
#pragma GCC unroll 1
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += left[i + k] * right[i + k];
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/// Each sample's column and row in its cell.
constexpr auto cell_coordinates = [] {
  std::array<Plane, 2> planes{};
  for (size_t i = 0; i < planes[0].size(); ++i) {
    const size_t down = i / cell_side;
    planes[0][i] = static_cast<float>(i % cell_side);
    planes[1][i] = static_cast<float>(down);
  }
  return planes;
}();

/// One image's part of a cell: its values and their differences across and down, where `seen`.
struct Patch {
  Patch(const Detail& detail, size_t top, size_t left, const Plane& seen) : faint(detail.faint) {
    const size_t stride = detail.values.shape(1);
    for (size_t y = 0; y < cell_side; ++y) {
      const float* line = detail.values.data() + (top + y) * stride + left;
#pragma GCC unroll 1
      for (size_t x = 0; x < cell_side; ++x) {
        const size_t i = y * cell_side + x;
        value[i] = seen[i] * line[x];
        across[i] = seen[i] * (line[x + 1] - *(line + x - 1));
        down[i] = seen[i] * (line[x + stride] - *(line + x - stride));
      }
    }
  }

  Plane value, across, down;
  float faint;
};

/// Zeroes the samples that `to_image` takes nearer to the image's border than `margin` of them.
void hide_outside(Plane& seen, Pixels image, const Similarity& to_image, double margin) {
  const Complex half = last_pixel(image) / 2.0, origin = to_image.shift - half;
  const Complex across = to_image.factor, down = to_image({0, 1}) - to_image.shift;
  const auto room_x = static_cast<float>(half.real() - margin * to_image.ratio());
  const auto room_y = static_cast<float>(half.imag() - margin * to_image.ratio());
  const std::complex<float> start(origin), right(across), below(down);
  const double reach = 2.0 * cell_side * to_image.ratio();
  if (std::abs(start.real()) + reach < room_x && std::abs(start.imag()) + reach < room_y) return;
  for (size_t i = 0; i < seen.size(); ++i) {
    const float x = cell_coordinates[0][i], y = cell_coordinates[1][i];
    const float out_x = std::abs(start.real() + x * right.real() + y * below.real()) - room_x;
    const float out_y = std::abs(start.imag() + x * right.imag() + y * below.imag()) - room_y;
    seen[i] = std::max(out_x, out_y) > 0 ? 0 : seen[i];
  }
}

/// Fills in a cell's sums, unless it is flat in both images. `to_box` takes its samples to where
/// the box's corners are at distance 1.
RFLAB_HOT_FORMULAS bool measure(Cell& cell, const Detail& first, const Detail& second, Pixel corner,
                                const Plane& seen, const Similarity& to_box, double spacing) {
  const Patch a(first, corner.row, corner.column, seen), b(second, corner.row, corner.column, seen);
  const double energy_a = sum_of_products(a.value, a.value) + a.faint * cell.samples;
  const double energy_b = sum_of_products(b.value, b.value) + b.faint * cell.samples;
  if (std::max(energy_a / a.faint, energy_b / b.faint) < 2 * cell.samples) return false;
  cell.correlation = sum_of_products(a.value, b.value) / std::sqrt(energy_a * energy_b);

  const auto gain_a = static_cast<float>(std::sqrt(cell.samples / energy_a));
  const auto gain_b = static_cast<float>(std::sqrt(cell.samples / energy_b));
  const auto per_pixel = static_cast<float>(0.25 / spacing);
  const std::complex<float> start(to_box.shift);
  const auto stride = static_cast<float>(to_box.factor.real());
  const auto derivatives = [&](float signed_gain_a) {
    std::array<Plane, 4> planes;
    for (size_t i = 0; i < a.value.size(); ++i) {
      const float x = start.real() + stride * cell_coordinates[0][i];
      const float y = start.imag() + stride * cell_coordinates[1][i];
      const float across = per_pixel * (gain_b * b.across[i] + signed_gain_a * a.across[i]);
      const float down = per_pixel * (gain_b * b.down[i] + signed_gain_a * a.down[i]);
      planes[0][i] = across;
      planes[1][i] = down;
      planes[2][i] = x * down - y * across;
      planes[3][i] = x * across + y * down;
    }
    return planes;
  };
  const auto shared = derivatives(gain_a), unshared = derivatives(-gain_a);
  Plane residual, sum;
  for (size_t i = 0; i < residual.size(); ++i) {
    residual[i] = gain_b * b.value[i] - gain_a * a.value[i];
    sum[i] = gain_b * b.value[i] + gain_a * a.value[i];
  }
  Step brightening;
  for (size_t i = 0; i < 4; ++i) {
    cell.slope[i] = sum_of_products(shared[i], residual);
    brightening[i] = sum_of_products(shared[i], sum);
    for (size_t j = 0; j <= i; ++j) {
      cell.shared[i][j] = cell.shared[j][i] = sum_of_products(shared[i], shared[j]);
      cell.unshared[i][j] = cell.unshared[j][i] = sum_of_products(unshared[i], unshared[j]);
    }
  }
  // A step that only changes the cell's contrast cannot be seen.
  add_outer(cell.shared, -1 / (4 * cell.samples), brightening, brightening);
  return true;
}

/// Points that fill the unit square evenly, however many are taken (Roberts's R2 sequence).
Complex even_fraction(size_t index) {
  return {std::fmod(index * 0.7548776662, 1), std::fmod(index * 0.5698402910, 1)};
}

/// Of tiles on a grid, the best of each ninth of the grid, then the second best, and so on.
std::vector<size_t> spread_out(std::vector<size_t> tiles, const Matrix& merit, size_t count) {
  const size_t rows = merit.shape(0), columns = merit.shape(1);
  std::ranges::stable_sort(tiles, std::greater(), [&](size_t tile) {
    return std::pair(merit.flat(tile), even_fraction(tile).real());
  });
  std::array<size_t, 9> taken{};
  std::vector<size_t> rank(merit.size());
  for (const size_t tile : tiles) {
    rank[tile] = taken.at(tile / columns * 3 / rows * 3 + tile % columns * 3 / columns)++;
  }
  std::ranges::stable_sort(tiles, {}, [&](size_t tile) { return rank[tile]; });
  tiles.resize(count);
  return tiles;
}

}  // namespace

Band::Band(const Pair& pair, const Similarity& motion, const Box& box, double spacing,
           size_t most_tiles, std::span<const Landmark> landmarks)
    : pair_(pair), box_(box), spacing_(spacing) {
  const auto divide = [&](double half) {
    const double samples = std::max(2 * half / spacing - 2, 1.0);
    const double count = std::ceil(samples / largest_tile);
    return std::pair(static_cast<size_t>(count),
                     cell_side * static_cast<size_t>(std::ceil(samples / count / cell_side)));
  };
  const auto [rows, height] = divide(box.half.imag());
  const auto [columns, width] = divide(box.half.real());
  height_ = height;
  width_ = width;
  const Complex extent(columns * width - 1.0, rows * height - 1.0);
  const Complex start = box.centre / spacing - extent / 2.0;
  const Similarity to_first{spacing,
                            spacing * Complex(std::round(start.real()), std::round(start.imag()))};
  const auto corner_of = [&](size_t tile) {
    const size_t down = tile / columns;
    return Complex(tile % columns * width, down * height);
  };

  const Complex middle = last_pixel(pair.second.image()) / 2.0, half(width / 2.0, height / 2.0);
  const double reach = 0.5 * std::abs(half) * spacing * motion.ratio();
  std::vector<size_t> chosen;
  for (size_t tile = 0; tile < rows * columns; ++tile) {
    const Complex z = motion(to_first(corner_of(tile) + half)) - middle;
    if (std::abs(z.real()) < middle.real() + reach && std::abs(z.imag()) < middle.imag() + reach) {
      chosen.push_back(tile);
    }
  }
  if (chosen.size() > most_tiles) {
    Matrix merit = zeros(rows, columns);
    for (const auto& [position, information] : landmarks) {
      const Complex z = to_first.inverse()(position);
      merit(static_cast<size_t>(std::clamp(z.imag() / height, 0.0, rows - 1.0)),
            static_cast<size_t>(std::clamp(z.real() / width, 0.0, columns - 1.0))) += information;
    }
    chosen = spread_out(std::move(chosen), merit, most_tiles);
  }

  // Interpolation misplaces detail by up to 0.03 pixels, depending on where between pixels it
  // looks. Each tile looks at another fraction, so that under a pure shift the errors cancel.
  tiles_ = parallel_map(chosen.size(), [&](size_t index) {
    const Complex corner = corner_of(chosen[index]) + even_fraction(index);
    const Similarity place = to_first * Similarity{.shift = corner};
    return Tile{place, detail(pair.first, place)};
  });
}

Detail Band::detail(const Pyramid& image, const Similarity& to_image) const {
  const Similarity with_margin = to_image * Similarity{.shift = -Complex(tile_margin, tile_margin)};
  Image values = band_passed(
      image.view(with_margin, height_ + 2 * tile_margin, width_ + 2 * tile_margin), 0.7, 2);
  // The least is far under one step of 16 bits, and above the rounding of a flat area.
  const auto faint = static_cast<float>(1e-12 + 1e-3 * mean_square(values));
  return {std::move(values), faint};
}

void Band::measure_tile(const Tile& tile, const Similarity& motion, std::span<Cell> cells) const {
  const Detail moved = detail(pair_.second, motion * tile.to_first);
  const Similarity to_box = Similarity::taking(box_.centre, 0, 1 / box_.radius());
  // The filters see past an image's border. A small overlap cannot spare all that they spoil.
  const double margin = std::clamp(box_.side() / spacing_ / 24, 1.0, 2.5);
  auto cell = cells.begin();
  for (size_t top = 0; top < height_; top += cell_side) {
    for (size_t left = 0; left < width_; left += cell_side, ++cell) {
      const Similarity place = tile.to_first * Similarity{.shift = Complex(left, top)};
      Plane seen;
      seen.fill(1);
      hide_outside(seen, pair_.first.image(), place, margin);
      hide_outside(seen, pair_.second.image(), motion * place, margin);
      cell->position = place(Complex(cell_side - 1, cell_side - 1) / 2.0);
      cell->samples = sum_of_products(seen, seen);
      const size_t y = top + tile_margin, x = left + tile_margin;
      if (cell->samples < 2 * cell_side ||
          !measure(*cell, tile.detail, moved, {y, x}, seen, to_box * place, spacing_)) {
        cell->samples = 0;
      }
    }
  }
}

double Band::bias() const { return 0.05 * spacing_ / std::sqrt(std::max(tiles_.size(), 1UZ)); }

std::vector<Cell> Band::cells(const Similarity& motion) const {
  const size_t each = height_ * width_ / Plane().size();
  std::vector<Cell> all(tiles_.size() * each);
  parallel_for(tiles_.size(), [&](size_t index) {
    measure_tile(tiles_[index], motion, std::span(all).subspan(index * each, each));
  });
  std::erase_if(all, [](const Cell& cell) { return cell.samples == 0; });
  return all;
}

}  // namespace rflab::alignment
