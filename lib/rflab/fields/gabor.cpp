// Amplitude, phase and offset enter linearly, so they are solved for exactly and the optimiser sees
// only the other six parameters. At that solution, the gradient is the one with them held fixed.
#include "rflab/fields/gabor.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "rflab/core/linalg.hpp"
#include "rflab/core/minimise.hpp"
#include "rflab/fields/field_shape.hpp"
#include "rflab/fields/internal/pixel_grid.hpp"

namespace rflab {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// The optimiser's coordinates, in which equal steps have about equal effects.
Matrix point_of(const Gabor& g) {
  return {{g.x / 3, g.y / 3, std::log(g.width), std::log(g.length), 2 * g.direction,
           full_turn * g.frequency}};
}

Gabor gabor_at(const Matrix& point) {
  const double* p = point.data();
  return {3 * p[0], 3 * p[1], std::exp(p[2]), std::exp(p[3]), p[4] / 2, p[5] / full_turn};
}

/// For each pixel: u, v, and the envelope times the cosine and the sine of the wave.
struct Quadrature {
  Matrix u, v, even, odd;
};

Quadrature quadrature_of(const Gabor& g, const PixelGrid& grid) {
  const double cosine = std::cos(g.direction), sine = std::sin(g.direction);
  Quadrature q{grid.x, grid.x, grid.x, grid.x};
  assign(q.u, cosine * (grid.x - g.x) + sine * (grid.y - g.y));
  assign(q.v, cosine * (grid.y - g.y) - sine * (grid.x - g.x));
  Matrix envelope = grid.x;
  assign(envelope, xt::exp(-0.5 * (xt::square(q.u / g.width) + xt::square(q.v / g.length))));
  // From pixel to pixel the wave turns by fixed angles, which spares all but three of the sines.
  const double wave = full_turn * g.frequency;
  const auto right = std::polar(1.0, wave * cosine), down = std::polar(1.0, wave * sine);
  auto first = std::polar(1.0, wave * q.u(0, 0));
  for (size_t y = 0; y < envelope.shape(0); ++y, first *= down) {
    auto phasor = first;
    for (size_t x = 0; x < envelope.shape(1); ++x, phasor *= right) {
      q.even(y, x) = envelope(y, x) * phasor.real();
      q.odd(y, x) = envelope(y, x) * phasor.imag();
    }
  }
  return q;
}

/// Sets the linear parameters of `g` for a field of mean zero. Returns the squared error.
double gabor_error(const Matrix& field, const PixelGrid& grid, Gabor& g, Matrix& gradient) {
  const auto [u, v, even, odd] = quadrature_of(g, grid);
  const double count = field.size(), even_mean = sum_of(even) / count,
               odd_mean = sum_of(odd) / count;
  constexpr double ridge = 1e-9;  // the odd part vanishes with the frequency
  const double ee = sum_of(xt::square(even - even_mean)) + ridge;
  const double oo = sum_of(xt::square(odd - odd_mean)) + ridge;
  const double eo = sum_of((even - even_mean) * (odd - odd_mean));
  const double on_even = sum_of(even * field), on_odd = sum_of(odd * field);
  const double a = (oo * on_even - eo * on_odd) / (ee * oo - eo * eo);
  const double b = (ee * on_odd - eo * on_even) / (ee * oo - eo * eo);
  g.amplitude = std::hypot(a, b);
  g.phase = std::atan2(b, a);
  g.offset = -a * even_mean - b * odd_mean;

  // The error's slopes along the logarithm of the envelope, the wave's phase, u and v.
  const Matrix residual = a * even + b * odd + g.offset - field;
  const Matrix by_gain = 2.0 * residual * (a * even + b * odd);
  const Matrix by_phase = 2.0 * residual * (b * even - a * odd);
  const Matrix by_u = full_turn * g.frequency * by_phase - by_gain * u / (g.width * g.width);
  const Matrix by_v = -by_gain * v / (g.length * g.length);
  const double cosine = std::cos(g.direction), sine = std::sin(g.direction);
  gradient =
      Matrix{{3 * sum_of(sine * by_v - cosine * by_u), -3 * sum_of(sine * by_u + cosine * by_v),
              sum_of(by_gain * xt::square(u / g.width)), -sum_of(by_v * v),
              sum_of(by_u * v - by_v * u) / 2, sum_of(by_phase * u)}};
  return sum_of(xt::square(residual)) + ridge * (a * a + b * b);
}

/// The same function. A negative frequency, or a half turn, only reverses the phase.
Gabor canonical(Gabor g) {
  const double half_turns = std::ceil(g.direction / std::numbers::pi - 0.5);
  g.direction -= half_turns * std::numbers::pi;
  if ((g.frequency < 0) != (std::fmod(half_turns, 2) != 0)) g.phase = -g.phase;
  g.frequency = std::abs(g.frequency);
  return g;
}

}  // namespace

Matrix render_gabor(const Gabor& gabor, size_t size) {
  const Quadrature q = quadrature_of(gabor, PixelGrid(size));
  return gabor.offset +
         gabor.amplitude * (std::cos(gabor.phase) * q.even + std::sin(gabor.phase) * q.odd);
}

GaborFit fit_gabor(const Matrix& field) {
  Matrix unit = field;
  const double mean = centre(elements(unit));
  const double length = normalise(elements(unit));
  GaborFit best{.gabor = {.amplitude = 0}};
  const FieldShape shape = field_shape(unit);
  const double spread = std::numbers::sqrt2 * shape.radius;  // of the envelope, not of its square
  const PixelGrid grid(field.shape(0));
  const Objective objective{.evaluate = [&](const Matrix& point, Matrix& gradient) {
    Gabor gabor = gabor_at(point);
    const double error = gabor_error(unit, grid, gabor, gradient);
    if (1 - error > best.r_squared) best = {gabor, 1 - error};
    return error;
  }};
  for (const Gabor& start :
       {Gabor{shape.x, shape.y, spread, spread, shape.peak_direction, shape.peak_frequency},
        Gabor{shape.x, shape.y, spread / 2, spread, shape.direction, shape.mean_frequency}}) {
    Matrix point = point_of(start);
    if (length > 0) minimise(objective, point, {.gradient_tolerance = 1e-3, .max_iterations = 60});
  }
  best.gabor = canonical(best.gabor);
  best.gabor.amplitude *= length;
  best.gabor.offset = mean + length * best.gabor.offset;
  return best;
}

}  // namespace rflab
