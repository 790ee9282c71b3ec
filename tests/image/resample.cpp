// # Warping, pyramids and correlation
#include "rflab/core/random.hpp"
#include "rflab/image/fourier.hpp"
#include "rflab/image/pyramid.hpp"
#include "rflab/image/window.hpp"
#include "support/numbers.hpp"

namespace rflab {

SCENARIO("Similarities compose and invert as the maps that they are") {
  const Complex z(3, -2);
  for (const bool mirrored : {false, true}) {
    const Similarity inner{{0.3, 1.1}, {5, 7}, mirrored}, outer{{-2, 0.4}, {1, -9}, true};
    CHECK(std::abs((outer * inner)(z)-outer(inner(z))) < 1e-12);
    CHECK(std::abs(inner.inverse()(inner(z)) - z) < 1e-12);
    const auto m = inner.matrix();
    CHECK(std::abs(Complex(3 * m[0] - 2 * m[1] + m[2], 3 * m[3] - 2 * m[4] + m[5]) - inner(z)) <
          1e-12);
  }
}

// A symmetric filter leaves a ramp as it is. So if each level knows where its pixels lie, a view of
// a ramp rises at the map's own rate and has one value at one place, whichever level serves it.
SCENARIO("Every level of a pyramid shows the same place") {
  Image ramp = zeros<float>(201, 201);
  for (size_t i = 0; i < ramp.size(); ++i) ramp.flat(i) = i % 201;
  const Pyramid pyramid(ramp);
  const auto at = [&](double spacing, double x) {
    return pyramid.view({spacing, {x, 100}}, 1, 1)(0, 0);
  };
  const double per_pixel = (at(1, 110) - at(1, 90)) / 20;
  for (const double spacing : {1.4, 2.0, 3.0, 4.0, 8.0}) {
    CHECK(std::abs(at(spacing, 97) - at(1, 97)) < 0.05 * spacing * per_pixel);
  }
}

// The maps reach past every border, and the last one lies wholly outside.
SCENARIO("A warp is bilinear interpolation, pixel by pixel") {
  const Image image = converted<float>(Random(1).normal_matrix(23, 31));
  for (const Similarity& map : {Similarity{.shift = {0.3, -2}},
                                {{0.21, 0.17}, {4, -3}},
                                {{-0.9, 1.3}, {28, 2}, true},
                                {1, {-500, 900}}}) {
    const Image moved = warped(image, map, 19, 91);
    Matrix expected = zeros(19, 91);
    for (size_t i = 0; i < expected.size(); ++i) {
      const size_t y = i / 91;
      const Complex z = map(Complex(i % 91, y));
      expected.flat(i) = interpolate(image, {z.real(), z.imag()}, Interpolation::bilinear);
    }
    CHECK(max_difference(moved, expected) < 1e-4);
  }
}

// The tall image is blurred in several bands, and the small one is narrower than the Gaussian.
SCENARIO("A blur is the sum that defines it") {
  const auto plainly = [](const Image& image, double deviation) {
    const auto radius = static_cast<int>(std::lround(2 * deviation));
    const auto height = static_cast<int>(image.shape(0)), width = static_cast<int>(image.shape(1));
    Matrix sums = zeros(height, width);
    double total = 0;
    for (int down = -radius; down <= radius; ++down) {
      for (int across = -radius; across <= radius; ++across) {
        const double weight =
            std::exp(-(down * down + across * across) / (2 * deviation * deviation));
        total += weight;
        for (int i = 0; i < height * width; ++i) {
          sums.flat(i) += weight * image(std::clamp(i / width + down, 0, height - 1),
                                         std::clamp(i % width + across, 0, width - 1));
        }
      }
    }
    return Matrix(sums / total);
  };
  for (const auto [height, width] : {std::array{3, 2}, {301, 70}}) {
    const Image image = converted<float>(Random(2).normal_matrix(height, width));
    CHECK(max_difference(blurred(image, 2), plainly(image, 2)) < 1e-6);
    CHECK(max_difference(band_passed(image, 0.7, 2),
                         Matrix(plainly(image, 0.7) - plainly(image, 2))) < 1e-6);
  }
}

SCENARIO("An image wider than OpenCV can address is warped all the same") {
  Image wide = zeros<float>(8, 40'000);
  wide(4, 39'000) = 1;
  CHECK(warped_finely(wide, {.shift = {2, 1}}, 8, 40'000)(3, 38'998) == near(1, 1e-5));
}

SCENARIO("Correlation by Fourier transforms is the sum that defines it") {
  Random random(1);
  const Image image = converted<float>(random.normal_matrix(9, 11));
  const Image pattern = converted<float>(random.normal_matrix(4, 5));
  Image sums = zeros<float>(7, 16);
  for (size_t i = 0; i < sums.size(); ++i) {
    for (size_t k = 0; k < pattern.size(); ++k) {
      // The image lies at (2, 3); above and left of it these wrap around to huge numbers.
      const size_t y = (i / 16 + k / 5) % 12 - 2, x = (i + k % 5) % 16 - 3;
      if (y < 9 && x < 11) sums.flat(i) += pattern.flat(k) * image(y, x);
    }
  }
  CHECK(max_difference(Spectrum(image, 12, 16, 2, 3).correlation(Spectrum(pattern, 12, 16), 7),
                       sums) < 1e-4);
}

}  // namespace rflab
