// A file is replaced or deleted only if it was written for the same output and has not changed.
#include "rflab/io/ownership.hpp"

#include <thread>

#include "support/program.hpp"

namespace rflab {

SCENARIO("A file is generated only for its own output, and only while it is unchanged") {
  const TemporaryDirectory directory;
  const Path file = directory / "a.csv";
  const OutputFiles files("a.h5"), other_files("a.tif");
  CHECK(files.get_state(file) == FileState::absent);
  CHECK(files.write(file, "1,2") == file);
  CHECK(files.get_state(file) == FileState::generated);
  CHECK(other_files.get_state(file) == FileState::foreign);
  CHECK(other_files.write(file, "1,2") == directory / "a.fresh.csv");
  CHECK(is_side_file(file));

  const auto time = last_write_time(file);
  write_file(file, "1,3");
  last_write_time(file, time);
  CHECK(files.get_state(file) == FileState::modified);
  files.remove(file);
  files.adopt_if_equal(file, "1,3");
  CHECK(files.write(file, "4,5") == directory / "a.fresh.fresh.csv");
  CHECK(read_file(file) == "1,3");
}

SCENARIO("An earlier release's file is backed up before it is taken over") {
  const TemporaryDirectory directory;
  const OutputFiles files("figures");
  const Path picture = directory / "a.png";
  write_file(picture, "edited, then copied");
  write_file(directory / "figures.json", "{}");
  files.adopt_with_anchor(directory / "figures.json", {&picture, 1});
  CHECK(files.write(picture, "new") == picture);
  CHECK(read_file(directory / ".rflab/.before-2.2/a.png.bak") == "edited, then copied");
}

SCENARIO("A dangling link is the user's") {
  const TemporaryDirectory directory;
  create_symlink("target", directory / "a.png");
  CHECK(OutputFiles("a.h5").write(directory / "a.png", "new") == directory / "a.fresh.png");
}

SCENARIO("A file too large to hash is identified by its size and modification time") {
  const TemporaryDirectory directory;
  const Path file = directory / "large.npy";
  const AtomicFileWriter writer(file);
  resize_file(writer.temporary(), 100U << 20U);
  OutputFiles("large.npy").commit(writer);
  CHECK(is_generated_file(file));
  CHECK_FALSE(is_side_file(file));
  last_write_time(file, last_write_time(file) + std::chrono::seconds(2));
  CHECK_FALSE(is_generated_file(file));
}

SCENARIO("Overlapping writers never take each other's file for the user's") {
  const TemporaryDirectory directory;
  const Path file = directory / "shared.txt";
  const OutputFiles files("results");
  std::atomic<int> fallback_count = 0;
  {
    std::vector<std::jthread> writers(4);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        for (int index = 0; index < 100; ++index) {
          if (files.write(file, std::to_string(index % 3)) != file) ++fallback_count;
          if (index % 7 == 0) files.remove(file);
        }
      });
    }
  }
  CHECK(fallback_count == 0);
  CHECK(files.write(file, "last") == file);
  CHECK(std::distance(std::filesystem::directory_iterator(directory / ".rflab/shared.txt.d"), {}) ==
        1);
}

SCENARIO("A file is written even if its record cannot be") {
  const TemporaryDirectory directory;
  write_file(directory / ".rflab", "not a directory");
  const OutputFiles files("results");
  CHECK(read_file(files.write(directory / "a.txt", "text")) == "text");
  CHECK(files.get_state(directory / "a.txt") == FileState::foreign);
}

}  // namespace rflab
