// # Damaged input
//
// Each parser is fed good files with random damage, and must answer or refuse: never crash, hang,
// exhaust the memory or throw anything else. `RFLAB_FUZZ_CASES` sets how many cases each gets, and
// `RFLAB_FUZZ_SEED` which.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "rflab/claims/baseline.hpp"
#include "rflab/claims/claims.hpp"
#include "rflab/core/error.hpp"
#include "rflab/core/parallel.hpp"
#include "rflab/core/random.hpp"
#include "rflab/image/read.hpp"
#include "rflab/report/internal/placeholders.hpp"
#include "support/data_files.hpp"
#include "support/program.hpp"

namespace rflab::fuzz_test {
namespace {

using Texts = std::vector<std::string>;

size_t setting(const char* name, size_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoul(text);
}

const std::string& any_of(const Texts& texts, Random& random) {
  return texts[random.index(texts.size())];
}

std::string damaged(std::string bytes, Random& random) {
  static const Texts pieces{",",
                            ";",
                            "\t",
                            "\"",
                            "\n",
                            "\r",
                            " ",
                            "#",
                            ".",
                            "-",
                            "0",
                            "1e999",
                            "nan",
                            "[",
                            "]",
                            "=",
                            "{{",
                            "}}",
                            "18446744073709551615",
                            "99999",
                            "\xff\xff\xff\x7f",
                            "\xff\xfe",
                            std::string(4, '\0')};
  for (size_t changes = 1 + random.index(4); changes > 0; --changes) {
    const size_t at = random.index(bytes.size() + 1), length = random.index(12);
    const std::string& piece = any_of(pieces, random);
    switch (random.index(8)) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, length);
        break;
      case 2:
        bytes.insert(at, piece);
        break;
      case 3:
        bytes.insert(at, bytes.substr(random.index(at + 1), length * length));
        break;
      case 4:
        bytes.replace(at, piece.size(), piece);
        break;
      default:
        bytes.replace(at, 1, 1, static_cast<char>(random.index(length < 6 ? 256 : 17)));
    }
  }
  return bytes;
}

/// The last file is left in the working folder, where it tells which case it was.
void fuzz(const std::string& name, const Texts& examples,
          const std::function<void(const Path&)>& parse) {
  Random random(setting("RFLAB_FUZZ_SEED", 1), name);
  const size_t cases = setting("RFLAB_FUZZ_CASES", 400);
  size_t refusals = 0;
  for (size_t i = 0; i < examples.size() + cases; ++i) {
    std::ofstream(name, std::ios::binary)
        << (i < examples.size() ? examples[i] : damaged(any_of(examples, random), random));
    alarm(20);
    try {
      parse(name);
    } catch (const InputError& error) {
      REQUIRE_MESSAGE(i >= examples.size(), std::string(error.what()));
      ++refusals;
    }
  }
  CHECK_MESSAGE((refusals > 0 && refusals < cases), name);
  std::filesystem::remove(name);
}

std::string bytes_made_by(const std::function<void(const Path&)>& save) {
  const TemporaryDirectory folder;
  save(folder / "example");
  return read_file(folder / "example");
}

void cap_memory() {
#ifndef __SANITIZE_ADDRESS__  // which needs all the addresses, and has a cap of its own
  const rlimit cap{3'000'000'000, 3'000'000'000};
  setrlimit(RLIMIT_AS, &cap);
#endif
}

}  // namespace

// The next scenario runs this one in a process of its own, for the sake of the caps.
TEST_CASE("fuzz-parsers" * doctest::skip()) {
  cap_memory();
  set_thread_count(2);
  const auto data = [](const Path& file) {
    for (const bool transpose : {false, true})
      read_recording(locate_data(file), {.transpose = transpose});
  };
  fuzz("case.csv",
       {"Title\n\ntime,a,\"b \"\"c\"\"\",note\n0,1.5,-2,x\n1,2e3,4,\"y\nz\"\n2,5,6.25,\n",
        "a;b;\r\n1,5;2;\r\n3;4,25;\r\n;;\r\n7;8;", "# a b\n1 2.5\n 3\t4\n5 6\n",
        ",0,1\n0,1.5,2\n1,3,4\n"},
       data);
  fuzz("case.npy",
       {npy_bytes("<f4", false, "2, 3", std::string(24, 'A')),
        npy_bytes(">i2", true, "3, 2", "abcdefghijkl")},
       data);
  const auto mat = [](matio_compression packing) {
    return bytes_made_by([=](const Path& path) {
             save_mat(path, MAT_FT_MAT5, {{"x", {2, 3}, {1, 2, 3, 4, 5, 6}}}, packing);
           })
        .replace(0, 116, 116, ' ')
        .replace(0, 6, "MATLAB");
  };
  fuzz("case.mat", {mat(MAT_COMPRESSION_NONE), mat(MAT_COMPRESSION_ZLIB)}, data);
  fuzz("case.npz", {bytes_made_by([](const Path& path) {
         save_zip(path, {{"x.npy", npy_bytes(">i2", true, "3, 2", "abcdefghijkl")}},
                  ZIP_CM_DEFLATE);
       })},
       data);
  fuzz("case.wav", {bytes_made_by([](const Path& path) { save_wav(path, zeros(9, 2)); })}, data);

  const auto image = [](const Path& file) {
    for (const Page& page : pages_of(file)) read_image(page);
  };
  fuzz("case.pgm",
       {"P1 3 2 010 111", "P2 2 2 # x\n9 1 2 3 4", "P3 1 1 9 1 2 3\n", "P4 9 1\nab",
        "P5 2 1 65535\nabcdP6 1 1 255\nabc"},
       image);
  const auto tiff = [](const Path& path) {
    save_pages(path, {{zeros<uint8_t>(16, 16), FILETYPE_REDUCEDIMAGE}, {zeros<uint8_t>(16, 32)}});
  };
  fuzz("case.tif", {bytes_made_by(tiff)}, image);

  const auto start_of = [](const char* name, const char* next) {
    const std::string text = read_file(resource("tests/released/47f63c5") / name);
    return text.substr(0, text.find(next, 900));
  };
  fuzz("case.toml", {start_of("claims.toml", "[[claim]]")}, [](const Path&) { read_claims("."); });
  fuzz("baseline.toml", {start_of("baseline.toml", "\n")},
       [](const Path& file) { read_baseline(file); });

  const auto verdict = [](const std::string&) { return std::string("reproduced"); };
  const report::Meanings meanings{
      [](const report::Placeholder& found) { return found.words.at(0); }, verdict, verdict};
  fuzz("case.md",
       {"A {{value a/\"b c\" .2f}}.\n{{if reproduced a}}\nB {{if fragile b}}C{{end}}\n{{or "
        "fragile}}D{{end}}\n{{figure e/f}}\n"},
       [&](const Path& file) { report::expanded(file, meanings); });
}

SCENARIO("A damaged file ends in an answer or a refusal") {
  const Sandbox box;
  // Libraries leak on their way out of a damaged file, which the program leaves at once.
  const ProcessResult finished = run_process(
      {"env", "ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=3000:allocator_may_return_null=1",
       program_path(), "--no-skip", "--test-case=fuzz-parsers"},
      box.path());
  for (const auto& left : std::filesystem::directory_iterator(box.path())) {
    FAIL_CHECK(std::format("{}: {:?}", left.path().filename().string(), read_file(left.path())));
  }
  CHECK_MESSAGE(finished.status == 0, finished.out, finished.err);
  CHECK(contains(finished.out, " 1 passed"));
}

// None of these words makes a long job, or names a place outside the folder.
SCENARIO("A damaged command line ends in an answer or a refusal") {
  const Sandbox box;
  Random random(setting("RFLAB_FUZZ_SEED", 1));
  const Texts strays{"--",
                     "-",
                     "",
                     "-o",
                     "--json",
                     "--size=",
                     "--size=-1",
                     "--threads",
                     "--threads=0",
                     "1e1",
                     "0x2",
                     "\xff",
                     "--count=18446744073709551616",
                     "--force=no",
                     "--grid",
                     "polar",
                     "x:/",
                     "--matrix",
                     "--largest",
                     "-o=",
                     "3"};
  for (size_t i = 0; i < setting("RFLAB_FUZZ_CASES", 400) / 20; ++i) {
    Texts words{"timeout", "20", rflab_program(), "decompose", "--grid", "hex", "--size",
                "2",       "-o", "out.h5"};
    for (size_t changes = 1 + random.index(2); changes > 0; --changes) {
      const auto place = words.begin() + 3 + random.index(words.size() - 3);
      words.insert(random.index(2) == 0 ? place : words.erase(place), any_of(strays, random));
    }
    const ProcessResult finished = run_process(words, box.path());
    CHECK_MESSAGE((finished.status == 0 || finished.status == 2), joined(words, " "), finished.err);
  }
}

}  // namespace rflab::fuzz_test
