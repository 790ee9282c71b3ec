// # Files from earlier releases
//
// Each folder here was written by the commit that it is named after, and is never edited. Its files
// must open whole for ever, and still do the job that they were made for.
#include <nlohmann/json.hpp>

#include "rflab/claims/claims.hpp"
#include "rflab/core/text.hpp"
#include "rflab/image/read.hpp"
#include "rflab/io/hdf5.hpp"
#include "support/data_files.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"

namespace rflab::released_test {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

/// A copy of the release's files, so that no test can change them.
struct Release : Sandbox {
  explicit Release(const char* commit = "47f63c5") {
    fs::copy(resource("tests/released") / commit, path(), fs::copy_options::recursive);
  }

  /// Each pixel of the new image is level(photograph, y, x).
  void save(const char* name, const auto& level) const {
    const Image photograph = read_image(shipped_image("portrait.png"));
    std::string bytes = "P5 128 128 255\n";
    for (size_t i = 0; i < 128UZ * 128; ++i) {
      bytes += static_cast<char>(std::lround(255 * level(photograph, i / 128, i % 128)));
    }
    write_file(path() / name, bytes);
  }
};

/// The mean of the side x side pixels from (y, x) on.
double block_mean(const Image& image, size_t y, size_t x, size_t side) {
  double sum = 0;
  for (size_t i = 0; i < side * side; ++i) sum += image(y + i / side, x + i % side);
  return sum / static_cast<double>(side * side);
}

}  // namespace

// The sums of the magnitudes of all the numbers in each file were taken with h5py.
SCENARIO("Every number in a released file is still read") {
  const std::vector<std::tuple<std::string, std::string, double>> expected{
      {"47f63c5/bank.h5", "filter bank", 17.88164894022},
      {"47f63c5/filtered.h5", "filtered image", 4026.099493761},
      {"47f63c5/hex.h5", "decomposition", 9733.802609423},
      {"47f63c5/results/lenz.membrane/data.h5", "experiment result", 360552.9462115},
      {"47f63c5/results/lenz.membrane/timings.h5", "experiment timings", 0.200778128},
      {"47f63c5/results/lenz.products/data.h5", "experiment result", 104.6072334404},
      {"47f63c5/results/lenz.products/timings.h5", "experiment timings", 1.010079538},
      {"47f63c5/rotation.h5", "transformation model", 11132.11319933},
      {"47f63c5/scale.h5", "transformation model", 8748.588578423},
      {"47f63c5/sources.h5", "independent components", 14.40412526619},
      {"47f63c5/translation.h5", "transformation model", 8209.271742031},
      {"252e912/basis.h5", "transformation model", 5012.262311299},
      {"252e912/results/lenz.products/data.h5", "experiment result", 56.97610312866},
      {"252e912/results/lenz.products/timings.h5", "experiment timings", 1.30930974},
      {"252e912/sources.h5", "independent components", 2133.532996247},
      {"252e912/sweep/sweep.h5", "sweep", 1544.574964345}};
  for (const auto& [name, kind, total] : expected) {
    const Hdf5Reader file(resource("tests/released") / name, kind);
    double sum = 0;
    for (const std::string& dataset : file.datasets()) {
      for (const double value : file.read<Array>(dataset)) sum += std::abs(value);
    }
    CHECK_MESSAGE(sum == near(total), name);
  }
}

SCENARIO("A released bank gives the responses that it gave then") {
  const Release files;
  files.succeeds({"apply", "bank.h5", "crop.png", "-o", "filtered.h5"});
  const Hdf5Reader then(resource("tests/released/47f63c5/filtered.h5")), now(files / "filtered.h5");
  CHECK(exists(files / "filtered.png"));
  for (const char* name : {"input", "responses", "restored"}) {
    CHECK(max_difference(now.read<Array>(name), then.read<Array>(name)) < 1e-5);
  }
  CHECK(now.attribute<double>("psnr") == near(then.attribute<double>("psnr"), 1e-5));
}

// It turns a quarter counter-clockwise as MATLAB shows it, which is clockwise as HDF5 stores it.
SCENARIO("A released model sees MATLAB's patches the right way round") {
  const Release files;
  const Image photograph = read_image(shipped_image("portrait.png"));
  MatVariable a{"a", {10, 10, 1}}, b{"b", {10, 10, 1}};
  for (size_t x = 0; x < 10; ++x) {
    for (size_t y = 0; y < 10; ++y) {
      a.values.push_back(block_mean(photograph, 100 + 20 * y, 150 + 20 * x, 20));
      b.values.push_back(block_mean(photograph, 100 + 20 * x, 330 - 20 * y, 20));
    }
  }
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    save_mat(files / "p.mat", version, {a, b});
    const json turn =
        json::parse(files.succeeds({"perceive", "rotation.h5", "p.mat:/a", "p.mat:/b", "--json"}));
    CHECK(turn["degrees"].get<double>() == near(90, 0.03));
  }
}

SCENARIO("The released models perceive their motions") {
  const Release files;
  using Index = size_t;
  files.save("a.pgm",
             [](auto& p, Index y, Index x) { return block_mean(p, 3 * y + 64, 3 * x + 64, 3); });
  const auto perceived = [&](const char* model, const auto& level) {
    files.save("b.pgm", level);
    return json::parse(files.succeeds({"perceive", model, "a.pgm", "b.pgm", "--json"}));
  };
  const json turn = perceived("rotation.h5", [](auto& p, Index y, Index x) {
    return block_mean(p, 3 * x + 64, 445 - 3 * y, 3);
  });
  CHECK(turn["degrees"].get<double>() == near(90, 0.01));
  const json shift = perceived("translation.h5", [](auto& p, Index y, Index x) {
    return block_mean(p, 3 * y + 70, 3 * x + 55, 3);
  });
  CHECK(shift["dx"].get<double>() == near(3, 0.05));
  CHECK(shift["dy"].get<double>() == near(-2, 0.05));
  const json zoom = perceived("scale.h5", [](auto& p, Index y, Index x) {
    return block_mean(p, 2 * y + 128, 2 * x + 128, 2);
  });
  CHECK(zoom["ratio"].get<double>() == near(1.5, 0.02));
}

SCENARIO("Released results are drawn, and compared with new ones") {
  const Release files;
  const std::string self = files.succeeds({"diff", "results", "results"});
  CHECK(contains(self, "25 identical"));
  files.succeeds({"run", "lenz.membrane", "--out", "new"});
  const std::string report = files.run({"diff", "results", "new"}).out;
  CHECK(contains(report, "lenz.products: only in results"));
  CHECK(contains(report, "the program changed"));

  files.refuses({"plot"}, {"stale", "--allow-stale"});
  files.succeeds({"plot", "--format", "svg", "--allow-stale"});
  for (const char* name : {"membrane/fig03", "products/eq25-26", "products/eq27-28"}) {
    CHECK(contains(read_file(files / std::format("results/lenz.{}.svg", name)), "</svg>"));
  }
}

SCENARIO("A run and a sweep go on in the directories of version 2.1.0, with its numbers") {
  const Release files("252e912");
  const Path released = resource("tests/released/252e912");
  CHECK(contains(files.run({"check"}).out, "stale (the program changed)"));
  files.succeeds({"plot", "--allow-stale"});
  files.succeeds({"run", "lenz.products", "--seeds", "3"});
  files.succeeds({"diff", released / "results", "results"});
  CHECK_FALSE(exists(files / "results/lenz.products/eq25-26.fresh.gp"));
  for (const auto& entry : fs::recursive_directory_iterator(files / "results"))
    CHECK_FALSE(contains(entry.path().filename().string(), ".fresh"));

  files.succeeds(
      {"sweep", "lenz.products", "--vary", "samples=500,1000", "--seeds", "2", "--out", "sweep"});
  const Hdf5Reader then(released / "sweep/sweep.h5"), now(files / "sweep/sweep.h5");
  REQUIRE(now.datasets() == then.datasets());
  for (const std::string& name : then.datasets())
    CHECK(max_difference(now.read<Array>(name), then.read<Array>(name)) < 1e-6);
  CHECK(contains(read_file(files / "sweep/changes.csv"),
                 split(read_file(released / "sweep/changes.csv"), '\n').at(1)));

  files.succeeds({"run", "lenz.products", "lenz.membrane"});
  files.succeeds({"check", "--baseline", "baseline.toml"});
  create_directory(files / "claims");
  rename(files / "claims.toml", files / "claims/claims.toml");
  CHECK_FALSE(read_claims(files / "claims").empty());
}

SCENARIO("A model of version 2.1.0 is replaced with its table, unless that has been edited") {
  for (const bool is_edited : {false, true}) {
    const Release files("252e912");
    const std::string table = read_file(files / "basis.csv") + (is_edited ? "1,2\n" : "");
    write_file(files / "basis.csv", table);
    files.succeeds({"train", shipped_image("fur.png"), "--transform", "none", "--size", "4",
                    "--samples", "2000", "-o", "basis.h5"});
    CHECK((read_file(files / "basis.csv") == table) == is_edited);
    CHECK(exists(files / "basis.h5.csv") == is_edited);
  }
}

// A program takes its claims from the resources beside it, so this copy of it has the released
// ones.
SCENARIO("The released baseline and claims still judge a run") {
  const Release files;
  create_directories(files / "resources/rflab/paper/claims");
  copy(files / "claims.toml", files / "resources/rflab/paper/claims");
  copy(resource("paper/sources.toml"), files / "resources/rflab/paper");
  create_directory_symlink(resource("paper/images"), files / "resources/rflab/paper/images");
  copy_file(Path(rflab_program()), files / "rflab");
  files.succeeds({"run", "lenz.membrane", "--out", "new"});
  const auto checked = [&] {
    const ProcessResult finished = run_process({files / "rflab", "check", "lenz.membrane", "--out",
                                                "new", "--baseline", "baseline.toml", "--json"},
                                               files.path());
    REQUIRE_MESSAGE(finished.status < 2, finished.err);
    return json::parse(finished.out);
  };
  const auto find = [](const json& list, const char* key, const std::string& value) {
    const auto found =
        std::ranges::find(list, json(value), [&](const json& item) { return item[key]; });
    return found == list.end() ? json() : *found;
  };
  const json report = checked();
  CHECK(find(report["claims"], "id", "lenz.five-diagonals")["verdict"] == "reproduced");
  CHECK(find(report["drift"], "subject", "diagonals").is_null());

  const auto edit = [&](const char* name, const char* from, const char* to) {
    write_file(files / name, replaced(read_file(files / name), from, to));
  };
  edit("baseline.toml", "diagonals = { value = 5,", "diagonals = { value = 6,");
  edit("resources/rflab/paper/claims/claims.toml", "\"diagonals\"", "\"stencil_step\"");
  const json edited = checked();
  CHECK(find(edited["claims"], "id", "lenz.five-diagonals")["verdict"] == "not-reproduced");
  CHECK(find(edited["drift"], "subject", "diagonals")["baseline"] == 6);
}

}  // namespace rflab::released_test
