// # Registering whole images
//
// Each pair is two views of one photograph, so the motion between them is known exactly.
#include "registration/editor.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/registration/stack.hpp"
#include "support/numbers.hpp"
#include "support/refusal.hpp"

namespace rflab::editor {
namespace {

void check_found(const Registration& found, const Similarity& truth, double within,
                 size_t side = 160) {
  INFO(found.reason);
  CHECK(miss(found.motion(), truth, side) < within);
  CHECK(found.probability > 0.9);
}

}  // namespace

// A quarter turn counter-clockwise takes the top right corner to the top left, and needs no
// resampling. That fixes every sign without trusting anyone's conventions.
SCENARIO("A motion is described as a viewer displays it") {
  const Image first = shot(photo());
  const Image second = painted(160, [&](size_t x, size_t y) { return first(x, 159 - y); });
  const Registration found = register_images(first, second);
  CHECK(std::abs(found.degrees - 90) < 0.01);
  CHECK(max_difference(found.matrix, std::array{0, 1, 0, -1, 0, 159}) < 0.02);

  THEN("a cutting from further right and up has moved left and down, from the centre") {
    const Image scene = photo();
    const Registration cut =
        register_images(cropped(scene, 100, 100, 200, 300), cropped(scene, 120, 190, 120, 180));
    CHECK(std::hypot(cut.dx + 30, cut.dy - 20) < 0.02);
  }
  THEN("aligning the second gives back the first") {
    const Registration exact{Similarity{{0, -1}, {0, 159}}.matrix()};
    CHECK(max_difference(aligned(second, exact, 160, 160), first) < 1e-5);
  }
}

SCENARIO("Any turn, zoom and shift at once is found to a fraction of a pixel") {
  const Image scene = photo();
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const Similarity truth = motion_of(random.uniform(0, 360), std::exp2(random.uniform(-0.5, 0.8)),
                                       {random.uniform(-30, 30), random.uniform(-30, 30)});
    check_found(register_images(shot(scene), shot(scene, truth)), truth, 0.2);
  }
}

SCENARIO("Noise, light, a cover and another grey scale do not hide the motion") {
  const Image scene = photo(), first = shot(scene);
  const Similarity truth = motion_of(200, 1.2, {11, -7});
  const Image second = shot(scene, truth), other = shot(photo("test/gravel.png"));
  const auto changed = [&](const auto& grey_at) {
    return register_images(first, painted(160, grey_at));
  };
  check_found(register_images(noisy(first, 0.25, 1), noisy(second, 0.25, 2)), truth, 1);
  check_found(changed([&](size_t x, size_t y) { return second(y, x) * (0.2 + x / 160.0); }), truth,
              0.1);
  check_found(changed([&](size_t x, size_t y) { return x < 70 ? other(y, x) : second(y, x); }),
              truth, 0.2);
  check_found(changed([&](size_t x, size_t y) { return 1e20 * (5 + second(y, x)); }), truth, 0.1);
}

SCENARIO("Images may be tiny, and may differ greatly in size") {
  const Image scene = photo();
  const Similarity turn = motion_of(140, 1.1, {1, 2}, 24);
  check_found(register_images(shot(scene, {}, 24), shot(scene, turn, 24)), turn, 1, 24);
  check_found(register_images(cropped(scene, 90, 200, 60, 60), scene), {.shift = {200, 90}}, 0.1,
              60);
}

SCENARIO("A narrower model keeps to its motions, and doubts a pair that does not") {
  const Image scene = photo(), first = shot(scene);
  const Similarity shift = motion_of(0, 1, {20.3, -41.6}), turn = motion_of(2, 1, {3, 4});
  const Registration shifted =
      register_images(first, shot(scene, shift), {MotionModel::translation});
  check_found(shifted, shift, 0.05);
  CHECK(shifted.degrees == 0);
  const Registration turned = register_images(first, shot(scene, turn), {MotionModel::rigid});
  check_found(turned, turn, 0.05);
  CHECK(turned.ratio == near(1));
  CHECK(register_images(first, shot(scene, turn), {MotionModel::translation}).probability < 0.5);
  CHECK(register_images(first, shot(scene, motion_of(30, 1.04, 0)), {MotionModel::rigid})
            .probability < 0.5);
}

// Each of these has a best fit, and most of them a perfect one. None has a right answer.
SCENARIO("What cannot be told gets a reason or a low probability") {
  const Image first = shot(photo());
  const auto reason = [&](const Image& second) { return register_images(first, second).reason; };
  CHECK(contains(reason(painted(160, [](size_t, size_t) { return 0.3; })), "flat"));
  CHECK(contains(reason(noisy(zeros<float>(160, 160), 1, 1)), "unrelated"));
  CHECK(register_images(first, shot(photo("test/gravel.png"))).probability < 0.2);
  CHECK(contains(reason(painted(160, [&](size_t x, size_t y) { return first(y, 159 - x); })),
                 "mirror"));

  const std::vector<std::function<double(double, double)>> patterns{
      [](double x, double y) { return std::sin(0.5 * x + 0.2 * y); },
      [](double x, double y) { return std::clamp(40 - std::hypot(x - 77.3, y - 80), 0.0, 1.0); },
      [](double x, double y) {
        return std::fmod(y, 12) < 2 || std::fmod(x + 12 * std::floor(y / 12), 24) < 2 ? 1.0 : 0.0;
      }};
  for (const auto& pattern : patterns) {
    const Image moved = painted(160, [&](double x, double y) { return pattern(x + 5, y + 3); });
    CHECK(register_images(painted(160, pattern), moved).probability < 0.2);
  }
  THEN("so does a lattice that is too fine for the coarse octaves of a large image") {
    const auto lattice = [](double dx, double dy) {
      constexpr double pace = 2 * std::numbers::pi / 5;
      return painted(600, [=](double x, double y) {
        return std::sin(pace * (x + dx)) + std::sin(pace * (y + dy));
      });
    };
    CHECK(register_images(lattice(0, 0), lattice(17, 9)).probability < 0.2);
  }
}

// A wall that is turned and zoomed fits itself at dozens of shifts. In a few cases of a hundred,
// the coarse octaves lead all but one of the proposals astray, and that one then seems to have no
// rival.
SCENARIO("A brick wall is doubted at any angle and size") {
  const auto probability = [](double period, const Similarity& motion) {
    const auto wall = [&](const Similarity& to_wall, size_t noise_seed) {
      const auto grey_at = [&](double x, double y) {
        const Complex z = to_wall({x, y});
        const double along = z.real() + period * std::floor(z.imag() / period);
        const double inside = std::min(std::abs(std::remainder(along, 2 * period)),
                                       std::abs(std::remainder(z.imag(), period)));
        return std::clamp(inside - 0.5, 0.0, 1.0);
      };
      return noisy(painted(160, grey_at), 0.02, noise_seed);
    };
    return register_images(wall({}, 1), wall(motion.inverse(), 2)).probability;
  };
  CHECK(probability(9.79, motion_of(81.5, 0.827, {14.6, -12.4})) < 0.2);
  for (Random random(1); const double period : {8.3, 9.1, 10.0, 11.3, 17.0}) {
    for (int trial = 0; trial < 4; ++trial) {
      const double degrees = random.uniform(0, 360), ratio = random.uniform(0.7, 1.4);
      CHECK(probability(period, motion_of(degrees, ratio, {9, -14})) < 0.2);
    }
  }
}

SCENARIO("Bad images are refused, and threads change nothing") {
  const Image scene = photo(), first = noisy(shot(scene), 0.4, 1);
  Image second = noisy(shot(scene, motion_of(77, 0.9, 5)), 0.4, 2);
  const size_t before = thread_count();
  const auto on = [&](size_t threads) {
    set_thread_count(threads);
    return register_images(first, second).matrix;
  };
  CHECK(on(1) == on(4));
  set_thread_count(before);

  check_refusal([&] { register_images(cropped(first, 0, 0, 23, 99), second); },
                {"first", "99 x 23"});
  second(159, 0) = NAN;
  check_refusal([&] { register_images(first, second); }, {"second", "NaN"});
}

SCENARIO("A bad frame of a stack spoils no other") {
  const Image scene = photo();
  const auto truth = [](size_t i) {
    return motion_of(0.3 * i, 1, Complex(1.37, -0.61) * (1.0 * i));
  };
  const auto frame = [&](size_t i) {
    if (i == 3) return shot(photo("test/gravel.png"));
    return i == 4 ? zeros<float>(160, 160) : noisy(shot(scene, truth(i)), 0.02, i);
  };
  size_t count = 0;
  register_stack(8, 1, frame, [&](size_t i, const Registration& found) {
    CHECK(i == count++);
    if (i == 3 || i == 4) {
      CHECK(found.probability < 0.2);
    } else {
      check_found(found, truth(i) * truth(1).inverse(), 0.1);
    }
  });
  CHECK(count == 8);
}

// The last frames share no pixel with the first, so only a chain of frames can place them.
SCENARIO("A stack is followed past the edge of its reference") {
  const Image scene = photo("test/gravel.png");
  const auto frame = [&](size_t i) { return shot(scene, {.shift = 160 - 40.0 * i}, 128); };
  StackTracker tracker(frame(0), {MotionModel::translation});
  for (size_t i = 1; i < 9; ++i) check_found(tracker.track(frame(i)), {.shift = -40.0 * i}, 0.1);

  for (const size_t reference : {4, 8}) {
    const auto check_frame = [&](size_t i, const Registration& found) {
      check_found(found, {.shift = 40.0 * reference - 40.0 * i}, 0.1);
    };
    register_stack(9, reference, frame, check_frame, {MotionModel::translation});
  }
}

SCENARIO("A frame below the minimum probability moves with its neighbour towards the reference") {
  std::vector<Registration> frames;
  for (const double probability : {0.4, 0.9, 1.0, 0.1, 0.5}) {
    frames.push_back(
        {.matrix = Similarity{.shift = frames.size() - 2.0}.matrix(), .probability = probability});
  }
  std::vector<double> translations;
  for (const Similarity& transform : select_transforms(frames, 2, 0.5)) {
    translations.push_back(transform.shift.real());
  }
  CHECK(translations == std::vector<double>{-1, -1, 0, 0, 2});
}

}  // namespace rflab::editor
