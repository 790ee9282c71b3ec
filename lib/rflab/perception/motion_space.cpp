#include "rflab/perception/motion_space.hpp"

#include <ranges>
#include <set>

#include "rflab/core/error.hpp"

namespace rflab {

void require_motion(const Family& family) {
  require(rules_of(family.transform).axes > 0,
          "the model was trained with the transform 'none', so it cannot perceive a motion; train "
          "one for rotation, translation or scale");
}

MotionSpace::MotionSpace(const Family& family) : rules_(&rules_of(family.transform)) {
  require_motion(family);
  std::set<Steps> seen;  // as (y, x), to be in order row by row
  for (const auto& [first, second] :
       std::views::cartesian_product(family.windows, family.windows)) {
    const auto [x, y] = steps_of(motion_between(first, second));
    seen.insert({std::round(y) + 0.0, std::round(x) + 0.0});
  }
  for (const auto& [y, x] : seen) whole_steps_.push_back({x, y});
}

Motion MotionSpace::motion_at(Steps steps) const {
  return std::apply(motion_between, rules_->windows_showing(steps));
}

Steps MotionSpace::difference(Steps from, Steps to) const {
  const double x = to[0] - from[0], period = rules_->period;
  return {2 * std::abs(x) <= period ? x : std::remainder(x, period), to[1] - from[1]};
}

double MotionSpace::steps_apart(const Motion& first, const Motion& second) const {
  const auto [x, y] = difference(steps_of(first), steps_of(second));
  return std::max(std::abs(x), std::abs(y));
}

double MotionSpace::error(const Motion& truth, const Motion& estimate) const {
  return rules_->error(difference(steps_of(truth), steps_of(estimate)));
}

std::vector<Steps> MotionSpace::stencil(Steps centre, double stride) const {
  const int rows = rules_->axes == 2 ? 1 : 0;
  std::vector<Steps> points;
  points.reserve(9);
  for (int y = -rows; y <= rows; ++y) {
    for (int x = -1; x <= 1; ++x) {
      points.push_back({centre[0] + x * stride, centre[1] + y * stride});
    }
  }
  return points;
}

Steps MotionSpace::vertex(Steps centre, double stride, std::span<const double> costs) const {
  // A Newton step from central differences. With one axis, the other is level at its lowest point.
  const size_t middle = costs.size() / 2;
  const double x = (costs[middle + 1] - costs[middle - 1]) / 2;
  const double xx = costs[middle + 1] + costs[middle - 1] - 2 * costs[middle];
  double y = 0, yy = 1, xy = 0;
  if (rules_->axes == 2) {
    y = (costs[7] - costs[1]) / 2;
    yy = costs[7] + costs[1] - 2 * costs[4];
    xy = (costs[0] + costs[8] - costs[2] - costs[6]) / 4;
  }
  const double determinant = xx * yy - xy * xy;
  if (xx <= 0 || determinant <= 0) return centre;
  return {centre[0] - stride * std::clamp((yy * x - xy * y) / determinant, -1.0, 1.0),
          centre[1] - stride * std::clamp((xx * y - xy * x) / determinant, -1.0, 1.0)};
}

std::vector<Displacement> displacements_of(const Family& family) {
  const MotionSpace space(family);
  const size_t count = family.windows.size();
  std::vector<Displacement> displacements;
  for (size_t pair = 0; pair < count * count; ++pair) {
    const Motion motion =
        motion_between(family.windows[pair / count], family.windows[pair % count]);
    auto same = std::ranges::find_if(displacements, [&](const Displacement& known) {
      return space.steps_apart(known.motion, motion) < 1e-9;
    });
    if (same == displacements.end()) same = displacements.insert(same, {motion});
    same->window_pairs.push_back(pair);
  }
  return displacements;
}

}  // namespace rflab
