// `rflab ica` against FastICA and Picard, from a float32 file of samples to a file of sources. Ours
// is timed as a whole process, picture included; a peer's clock starts once Python has loaded it.
// `rflab.ICA` races FastICA on `fit_transform` alone.
//
// On patches the cost has many local minima, so the two sides end at different points. Picard
// minimises our cost to our tolerance. FastICA solves an easier problem, over rotations only and
// more loosely, and ends higher. On mixtures, each side is matched against the true sources.
#include "rflab/ica/ica.hpp"

#include <print>

#include "benchmarks/peer.hpp"
#include "photographs.hpp"
#include "rflab/ica/internal/objective.hpp"
#include "rflab/image/patches.hpp"
#include "rflab/io/hdf5.hpp"

namespace rflab::bench::ica {
namespace {

constexpr Choice peers{.name = "peers",
                       .value = "fastica",
                       .choices = "fastica|picard|both",
                       .help = "Whom to race; Picard takes minutes, and races only on patches"};
constexpr Choice data{.name = "data",
                      .value = "all",
                      .choices = "all|landscapes|others|assorted|large|symmetric|mixed|small",
                      .help = "Which of the inputs"};

constexpr Real tolerance{.name = "tolerance",
                         .value = 1e-4,
                         .least = 1e-6,
                         .most = 0.1,
                         .help = "Ours, on the relative gradient; the peers keep theirs"};

struct Problem {
  std::string job;
  size_t components;
  MatrixF samples;
  MatrixF truth;  // the sources at unit variance, if they are known
};

/// Patches less their means, as ICA of images has them.
Problem patches(std::span<const Image> images, std::string_view of, size_t size, size_t count,
                size_t components, Random random) {
  Matrix samples =
      random_patches(images, {.size = size, .count = count, .normalise = false}, random);
  for (size_t i = 0; i < count; ++i) centre(row(samples, i));
  return {std::format("{} components of {}", components, of), components,
          converted<float>(samples)};
}

/// Laplace, uniform, Student's and sine sources; with `is_skewed` also gamma, on/off, Weibull and
/// beta ones.
Problem mixture(size_t channels, size_t count, bool is_skewed, Random random) {
  const auto exponential = [&] { return -std::log(1 - random.uniform()); };
  std::vector<double> frequencies(channels);  // at random, since harmonics are not independent
  for (double& frequency : frequencies) frequency = random.uniform(0.05, 3);
  const auto draw = [&](size_t source, size_t time) -> double {
    switch (source % (is_skewed ? 8 : 4)) {
      case 0:
        return exponential() * (random.uniform() < 0.5 ? 1 : -1);
      case 1:
        return random.uniform();
      case 2:
        return random.normal() / std::sqrt(exponential() + exponential() + exponential());
      case 3:
        return std::sin(frequencies[source] * time);
      case 4:
        return exponential() + exponential() + exponential();
      case 5:
        return random.uniform() < 0.2 ? 1 : 0;
      case 6:
        return std::sqrt(exponential());
      default:
        return std::min({random.uniform(), random.uniform(), random.uniform()});
    }
  };
  Matrix sources = zeros(channels, count);
  for (size_t i = 0; i < sources.size(); ++i) sources.flat(i) = draw(i / count, i % count);
  normalise_rows(sources);
  const MatrixF truth =
      converted<float>(copy_of(transposed(sources))) * std::sqrt(static_cast<float>(count));
  return {std::format("{} {} sources", channels, is_skewed ? "mixed" : "symmetric"), channels,
          product(truth, converted<float>(random.normal_matrix(channels, channels))), truth};
}

Problem problem_named(const Context& context, const std::string& name) {
  const Random random = context.random.fork(name);
  if (name == "symmetric" || name == "mixed") return mixture(64, 300'000, name == "mixed", random);
  if (name == "small") return mixture(8, 5000, false, random);
  if (name == "assorted") {
    std::vector<Image> images;
    images.reserve(photograph_names.size());
    for (const std::string& input : photograph_names) images.push_back(photograph(context, input));
    return patches(images, "assorted photographs", 12, 20'000, 100, random);
  }
  const auto& images = photographs(context, name == "others" ? "test/" : "train/");
  return name == "large" ? patches(images, "landscapes", 18, 40'000, 256, random)
                         : patches(images, name == "others" ? "other landscapes" : name, 12, 20'000,
                                   100, random);
}

/// The cost per source, with each source at the scale that suits the super-Gaussian density best.
double cost_of(const MatrixF& white, Matrix unmixing) {
  const size_t count = white.shape(1);
  IcaObjective objective(white, std::vector(count, super_gaussian));
  Matrix gradient = unmixing;
  double cost = 0;
  for (int step = 0; step < 8; ++step) {
    cost = objective.evaluate(unmixing, gradient);
    for (size_t k = 0; k < count; ++k) {
      for (double& value : row(unmixing, k)) value *= std::pow(1 + gradient(k, k), -0.75);
    }
  }
  return cost / count;
}

/// Lower is better: on patches the cost per source, and on mixtures 1 - |correlation| for the true
/// source that is matched worst.
double error_of(const Problem& problem, const Matrix& unmixing) {
  const Whitening whitening = fit_whitening(problem.samples, {.components = problem.components});
  const MatrixF white = whiten(problem.samples, whitening);
  const Matrix rows = unit_rows(product(unmixing, transposed(whitening.colourer)));
  if (problem.truth.size() == 0) return cost_of(white, rows);
  const Matrix truth = converted<double>(product(transposed(problem.truth), white));
  const Matrix matches = product(truth, transposed(rows)) / white.shape(0);
  double worst = 1;
  for (size_t k = 0; k < problem.components; ++k) {
    worst = std::min(worst, largest_magnitude(row(matches, k)));
  }
  return 1 - worst;
}

/// A side's times on each number of threads, and the error of its answer.
struct Entry {
  std::array<double, thread_counts.size()> from_file{}, in_memory{};
  double error = 0;
};

/// One input on disk, for every side.
class Course {
 public:
  Course(const Context& context, const std::string& name)
      : problem(problem_named(context, name)),
        components_(std::to_string(problem.components)),
        seed_(std::to_string(context.random.fork("start").index(1'000'000))),
        tolerance_(std::format("{}", context[tolerance])) {
    Hdf5Writer file(input_, "benchmark data");
    file.write("x", problem.samples);
    file.commit();
  }

  [[nodiscard]] Entry by_program() const {
    Entry entry;
    for (size_t i = 0; i < thread_counts.size(); ++i) {
      entry.from_file[i] = program_seconds(
          thread_counts[i], {"ica", input_ + ":/x", "--components", components_, "--seed", seed_,
                             "--tolerance", tolerance_, "-o", folder_ / std::format("{}.h5", i)});
    }
    entry.error = error_of(problem, Hdf5Reader(folder_ / "0.h5").read<Matrix>("unmixing"));
    return entry;
  }

  /// `methods` are those of peers/ica.py, joined by commas. The quickest counts.
  [[nodiscard]] Entry in_python(const std::string& methods, size_t most_iterations) const {
    const bool is_ours = methods == "rflab";
    Entry entry;
    Arrays answer;
    for (size_t i = 0; i < thread_counts.size(); ++i) {
      answer = (is_ours ? run_module : run_peer)(
          "ica", {}, thread_counts[i],
          {methods, input_, components_, std::to_string(most_iterations), seed_, tolerance_});
      // NumPy's and SciPy's thread pools can hinder each other, so a peer may leave threads idle.
      for (const auto& [times, key] :
           {std::pair(&entry.from_file, "seconds"), {&entry.in_memory, "fit_seconds"}}) {
        (*times)[i] = answer.at(key)();
        if (i > 0 && !is_ours) (*times)[i] = std::min((*times)[i], (*times)[i - 1]);
      }
    }
    entry.error = error_of(problem, Matrix(answer.at("unmixing")));
    return entry;
  }

  const Problem problem;

 private:
  TemporaryDirectory folder_;
  std::string input_ = folder_ / "samples.h5", components_, seed_, tolerance_;
};

void race_on(Record& record, const Context& context, const std::string& name) {
  const Course course(context, name);
  const std::string& job = course.problem.job;
  const bool is_mixture = course.problem.truth.size() > 0;
  const Entry program = course.by_program();
  const Entry module = has_module() ? course.in_python("rflab", 10'000) : program;
  const double ours = std::max(program.error, module.error);
  if (is_mixture && !(ours < 0.02)) throw Failure(std::format("a match is only {:.3f}", 1 - ours));
  record.metric(name + "_error", ours, "Our cost per source, or 1 - worst match", Hold::never());

  for (const std::string peer : {"fastica", "picard"}) {
    const bool is_picard = peer == "picard";
    if ((context[peers] != "both" && context[peers] != peer) || (is_picard && is_mixture)) continue;
    const std::string key = std::format("{}_{}", name, peer),
                      label = is_picard ? "Picard" : "FastICA";
    // FastICA never separates the skewed sources, so its usual 200 iterations would flatter us. On
    // patches its contrast exp takes twice as long as logcosh, and everywhere cube five times.
    const Entry theirs = is_picard ? course.in_python(peer, 2000)
                                   : course.in_python(is_mixture ? "logcosh,exp" : "logcosh",
                                                      name == "mixed" ? 20 : 200);
    std::println("{}: our error is {:.5f}, and {}'s {:.5f}", job, ours, label, theirs.error);
    if (!(ours < theirs.error + 1e-3)) throw Failure(label + " has the better answer");
    record.metric(key + "_error", theirs.error, "The same for the peer", Hold::never());
    const double target = is_picard ? 30 : 2;
    // Starting any program takes longer than the small job.
    if (name != "small")
      record_race(record, {key, job, label, target, program.from_file, theirs.from_file});
    if (!has_module()) continue;
    record_race(record, {key + "_module", job + ", in Python", label, target, module.in_memory,
                         theirs.in_memory});
  }
}

Record compute(Context& context) {
  Record record;
  for (const std::string name :
       {"landscapes", "others", "assorted", "large", "symmetric", "mixed", "small"}) {
    if (context[data] == "all" || context[data] == name) race_on(record, context, name);
  }
  return record;
}

const Registered<Experiment> registered{
    {.id = "bench.ica",
     .summary = "rflab ica on patches and on mixtures, against FastICA and Picard",
     .seeds = 5,
     .inputs = {"train/", "test/", "cameraman", "portrait", "moon", "city", "fur"},
     .parameters = {peers, data, tolerance},
     .compute = compute,
     .draw = draw_races}};

}  // namespace
}  // namespace rflab::bench::ica
