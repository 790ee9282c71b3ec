#include "rflab/image/resample.hpp"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "rflab/core/kernels.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/image/internal/opencv.hpp"

namespace rflab {
namespace {

/// The part of an image that a target needs, and the way to it. Positions in it fit the 16 bits
/// with which OpenCV addresses a source, and lose little in single precision.
std::pair<Pixels, Similarity> part_for(View<float> target, Pixels image, Similarity to_image) {
  constexpr double reach = 5;  // of the widest kernel
  const double right = target.columns - 1.0, bottom = target.rows - 1.0;
  const std::array corners{to_image(0), to_image(right), to_image({0, bottom}),
                           to_image({right, bottom})};
  const auto needed = [&](auto coordinate, size_t count) {
    const auto [low, high] = std::ranges::minmax(corners | std::views::transform(coordinate));
    const double last = count - 1.0, two = std::min(last, 1.0);  // for a target far outside
    const auto first = static_cast<size_t>(std::clamp(low - reach, 0.0, last - two));
    return std::pair(first, static_cast<size_t>(std::clamp(high + reach, two, last)) + 1 - first);
  };
  const auto [left, width] = needed([](Complex z) { return z.real(); }, image.columns);
  const auto [top, height] = needed([](Complex z) { return z.imag(); }, image.rows);
  to_image.shift -= Complex(left, top);
  return {cropped(image, top, left, height, width), to_image};
}

void warp_by_opencv(View<float> target, Pixels image, const Similarity& to_image,
                    int interpolation) {
  const auto [part, to_part] = part_for(target, image, to_image);
  const cv::Mat pixels = as_mat(target);
  cv::warpAffine(as_mat(part), pixels, cv::Matx23d(to_part.matrix().data()), pixels.size(),
                 interpolation | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
}

/// The first blur less the second, if there is one. A band of the image is padded and taken as one
/// long line, in which a step down is a shift like a step across.
Image difference_of_blurs(Pixels image, std::initializer_list<double> deviations) {
  const auto radius_of = [](double deviation) { return std::max(1L, std::lround(2 * deviation)); };
  const size_t margin = radius_of(std::max(deviations)), side = 2 * margin + 1;
  const size_t stride = image.columns + 2 * margin;
  const size_t band = std::min(image.rows, std::max(4 * side, 8192 / stride));
  auto padded = VectorF::from_shape({(band + side) * stride});
  auto lines = MatrixF::from_shape({deviations.size(), padded.size()});  // blurred across only
  MatrixF across = zeros<float>(deviations.size(), side);
  std::vector<float> down;
  std::vector<const float*> to_right(side), below;
  std::ranges::iota(to_right, padded.data());
  for (const auto [k, deviation] : std::views::enumerate(deviations)) {
    const size_t radius = radius_of(deviation);
    const auto taps = row(across, k).subspan(margin - radius, 2 * radius + 1);
    for (size_t i = 0; i < taps.size(); ++i)
      taps[i] = std::exp(-std::pow((1.0 * i - radius) / deviation, 2) / 2);
    const float total = std::ranges::fold_left(taps, 0.0F, std::plus());
    for (size_t i = 0; i < taps.size(); ++i) {
      taps[i] /= total;
      down.push_back(k == 0 ? taps[i] : -taps[i]);
      below.push_back(&lines(k, (margin - radius + i) * stride));
    }
  }

  auto result = Image::from_shape({image.rows, image.columns});
  for (size_t top = 0; top < image.rows; top += band) {
    const size_t rows = std::min(band, image.rows - top);
    for (size_t y = 0; y < rows + 2 * margin; ++y) {
      const size_t inside = std::clamp(top + y, margin, image.rows + margin - 1) - margin;
      const std::span line(image.data + inside * image.stride, image.columns);
      float* const start = std::fill_n(&padded(y * stride), margin, line.front());
      std::fill_n(std::ranges::copy(line, start).out, margin, line.back());
    }
    multiply_shifted(
        {lines.data(), lines.shape(0), (rows + 2 * margin) * stride - 2 * margin, padded.size()},
        across, to_right, padded.data());
    multiply_shifted({padded.data(), 1, rows * stride - 2 * margin}, {down.data(), 1, down.size()},
                     below, padded.data());
    copy_into(row_range(result, top, top + rows),
              Pixels(padded.data(), rows, image.columns, stride));
  }
  return result;
}

}  // namespace

Image warped(Pixels image, const Similarity& to_image, size_t height, size_t width) {
  auto result = Image::from_shape({height, width});
  if (std::min(image.rows, image.columns) < 2) {
    warp_by_opencv(result, image, to_image, cv::INTER_LINEAR);
    return result;
  }
  const auto [part, to_part] = part_for(result, image, to_image);
  const std::complex<float> step(to_part(1) - to_part(0));
  for (size_t y = 0; y < height; ++y)
    interpolate_line(row(result, y), part, std::complex<float>(to_part(Complex(0, y))), step);
  return result;
}

Image warped_finely(Pixels image, const Similarity& to_image, size_t height, size_t width) {
  constexpr size_t tile = 128;
  const double step = to_image.ratio();
  const Image smooth = step > 1.2 ? blurred(image, 0.4 * std::sqrt(step * step - 1)) : Image();
  const Pixels source = step > 1.2 ? Pixels(smooth) : image;
  auto result = Image::from_shape({height, width});
  parallel_blocks(height, tile, [&](size_t top, size_t end) {
    for (size_t left = 0; left < width; left += tile) {
      warp_by_opencv({&result(top, left), end - top, std::min(tile, width - left), width}, source,
                     to_image * Similarity{.shift = Complex(left, top)}, cv::INTER_LANCZOS4);
    }
    for (size_t y = top; y < end; ++y) {
      for (size_t x = 0; x < width; ++x) {
        if (!covers(image, to_image(Complex(x, y)))) result(y, x) = 0;
      }
    }
  });
  return result;
}

MatrixF sampled(Pixels image, const MatrixF& x, const MatrixF& y) {
  auto result = MatrixF::from_shape(x.shape());
  cv::remap(as_mat(image), as_mat(result), as_mat(x), as_mat(y), cv::INTER_LINEAR,
            cv::BORDER_REPLICATE);
  return result;
}

Image halved(Pixels image) {
  auto result = Image::from_shape({(image.rows + 1) / 2, (image.columns + 1) / 2});
  cv::pyrDown(as_mat(image), as_mat(result), {}, cv::BORDER_REPLICATE);
  return result;
}

Image blurred(Pixels image, double deviation) { return difference_of_blurs(image, {deviation}); }

Image band_passed(Pixels image, double fine, double coarse) {
  return difference_of_blurs(image, {fine, coarse});
}

double mean_square(Pixels image) {
  return as_mat(image).dot(as_mat(image)) / (image.rows * image.columns);
}

}  // namespace rflab
