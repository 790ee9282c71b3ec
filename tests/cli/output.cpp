// # Outputs
//
// A slip after `-o` must cost the user nothing, and neither may the picture that rflab adds, a
// broken gnuplot or Ctrl-C.
#include <csignal>

#include "rflab/core/random.hpp"
#include "rflab/io/hdf5.hpp"
#include "support/data_files.hpp"
#include "support/program.hpp"

namespace rflab::output_test {
namespace {

namespace fs = std::filesystem;

/// A folder with a small recording, x.h5.
struct Desk : Sandbox {
  Desk() {
    ForeignHdf5(path() / "x.h5").write("x", Matrix(xt::cube(Random(1).normal_matrix(300, 2))));
  }

  void keeps(const std::string& input, const std::string& output, const std::string& cause) const {
    const std::string before = read_file(path() / output);
    refuses({"ica", input, "-o", output}, {output, cause, "--force"});
    CHECK(read_file(path() / output) == before);
  }
};

void train_model(const Sandbox& box, const std::string& output, const std::string& seed = "1") {
  box.succeeds({"train", shipped_image("fur.png"), "--transform", "none", "--size", "4",
                "--samples", "2000", "--seed", seed, "-o", output});
}

size_t count_part_files(const Path& directory) {
  return std::ranges::count_if(fs::directory_iterator(directory), [](const auto& entry) {
    return entry.path().extension() == ".part";
  });
}

/// `script` gets the program as $0.
ProcessResult run_shell(const Sandbox& box, const std::string& script) {
  return run_process({"timeout", "60", "bash", "-c", script, rflab_program()}, box.path());
}

}  // namespace

SCENARIO("-o replaces only an empty file or one of ours, in every format") {
  const Desk box;
  for (const std::string name : {"s.h5", "s.csv", "s.npy", "s.wav"}) {
    INFO(name);
    write_file(box / name, "");
    box.succeeds({"ica", "x.h5", "-o", name});
    fs::permissions(box / name, fs::perms{0640});
    box.succeeds({"ica", "x.h5", "-o", name});
    CHECK(status(box / name).permissions() == fs::perms{0640});
    box.keeps(name + (name == "s.h5" ? ":/sources" : ""), name, "an input");
    fs::permissions(box / name, fs::perms{0440});
    box.keeps("x.h5", name, "read-only");
  }
  write_file(box / "thesis", "Chapter 1");
  copy_file(box / "x.h5", box / "theirs.h5");
  box.succeeds({"ica", "x.h5", "-o", "edited.csv"});
  run_process({"sh", "-c", "echo 1,2 >> edited.csv"}, box.path());
  box.succeeds({"ica", "x.h5", "-o", "edited.h5"});
  run_process({"sh", "-c", "echo notes >> edited.h5"}, box.path());
  for (const char* name : {"thesis", "theirs.h5", "edited.csv", "edited.h5"}) {
    box.keeps("x.h5", name, "did not write");
  }
  box.succeeds({"ica", "x.h5", "-o", "thesis", "--force"});
  CHECK(Hdf5Reader(box / "thesis").shape("sources") == Shape{300, 2});
}

// The file at the far end is one of ours, so only its being an input can save it.
SCENARIO("An input is safe under any name, and behind links and virtual datasets") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "-o", "ours.h5"});
  {
    ForeignHdf5 file(box / "front.h5");
    H5Lcreate_external("ours.h5", "/sources", file.id, "link", H5P_DEFAULT, H5P_DEFAULT);
    const hid_t plan = file.plan();
    H5Pset_virtual(plan, file.space({300, 2}), "ours.h5", "/sources", file.space({300, 2}));
    file.create("virtual", {300, 2}, plan);
  }
  fs::create_symlink("ours.h5", box / "alias.h5");
  for (const char* input : {"front.h5:/link", "front.h5:/virtual", "alias.h5:/sources"}) {
    box.keeps(input, "ours.h5", "an input");
  }
}

SCENARIO("The picture replaces no file of the user's, and a rerun does not learn from it") {
  const Sandbox box;
  const std::string photograph = read_file(shipped_image("fur.png"));
  write_file(box / "fur.png", photograph);
  box.succeeds({"learn", ".", "-o", "fur.h5"});
  CHECK(read_file(box / "fur.png") == photograph);
  CHECK(exists(box / "fur.h5.png"));

  const std::string first = file_checksum(box / "fur.h5");
  box.succeeds({"learn", ".", "-o", "fur.h5"});
  CHECK(file_checksum(box / "fur.h5") == first);
  box.refuses({"learn", "fur.png", "-o", "other.jpg"}, {"other.jpg", "HDF5"});
}

SCENARIO("A picture that cannot be drawn does not cost the result") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "--components", "1", "-o", "s.h5"});
  REQUIRE(exists(box / "s.png"));
  const ProcessResult finished = run_process(
      {"env", "PATH=/nowhere", rflab_program(), "ica", "x.h5", "-o", "s.h5"}, box.path());
  CHECK(finished.status == 0);
  CHECK(contains(finished.err, "no picture"));
  CHECK(Hdf5Reader(box / "s.h5").shape("sources") == Shape{300, 2});
  CHECK_FALSE(exists(box / "s.png"));
}

SCENARIO("--no-picture writes the same result, and leaves no picture of an older one") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "-o", "s.h5"});
  REQUIRE(exists(box / "s.png"));
  const std::string drawn = read_file(box / "s.h5");
  box.succeeds({"ica", "x.h5", "-o", "s.h5", "--no-picture"});
  CHECK(read_file(box / "s.h5") == drawn);
  CHECK_FALSE(exists(box / "s.png"));
}

// The signal is sent once a part file is there, and the status shows that it ended the program.
SCENARIO("A signal leaves no part of a file behind") {
  const Sandbox box;
  constexpr const char* script = R"sh(
    env --default-signal "$1" learn "$2" --solver online --samples 3000000 --size 4 -o bank.h5 &
    while [ -z "$(ls -A)" ] && kill -0 $!; do sleep 0.01; done
    kill -"$0" $!; wait $!)sh";
  for (const int number : {SIGINT, SIGTERM, SIGPIPE, SIGUSR1}) {
    CHECK(run_process({"sh", "-c", script, std::to_string(number), rflab_program(),
                       shipped_image("fur.png")},
                      box.path())
              .status == 128 + number);
    CHECK(is_empty(box.path()));
  }
}

SCENARIO("A closed pipe ends the program silently, and leaves no temporary file") {
  const Sandbox box;
  create_directory(box / "frames");
  const std::string frame = "P5 24 24 255\n" + std::string(24UZ * 24, 'x');
  for (int index = 0; index < 100; ++index)  // their lines exceed the buffer of stdout
    write_file(box / std::format("frames/{}.pgm", index), frame, Durability::unflushed);
  const ProcessResult result = run_shell(box, R"(
    mkfifo pipe; exec 3<>pipe 4>pipe 3<&-
    env --default-signal "$0" register frames -o out.tif --json >&4; exit $?)");
  CHECK(result.status == 128 + SIGPIPE);
  CHECK_FALSE(contains(result.err, "Broken pipe"));
  CHECK(count_part_files(box.path()) == 0);
}

SCENARIO("The next run removes the temporary file of a killed process, not of a running one") {
  const Desk box;
  ChildProcess running({rflab_program(), "learn", shipped_image("fur.png"), "--solver", "online",
                        "--samples", "3000000", "--size", "4", "-o", box / "bank.h5"});
  while (count_part_files(box.path()) == 0) REQUIRE_FALSE(running.poll());
  box.succeeds({"ica", "x.h5", "-o", "s.h5", "--no-picture"});
  CHECK((count_part_files(box.path()) == 1 || running.wait() == 0));
  running.kill();
  box.succeeds({"ica", "x.h5", "-o", "s.h5", "--no-picture"});
  CHECK(count_part_files(box.path()) == 0);
}

SCENARIO("A side table does not replace another output") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "-o", "run1.csv"});
  const std::string sources = read_file(box / "run1.csv"), picture = read_file(box / "run1.png");
  train_model(box, "run1.h5");
  CHECK(read_file(box / "run1.csv") == sources);
  CHECK(read_file(box / "run1.png") == picture);
  CHECK(read_file(box / "run1.h5.csv").starts_with("component,"));
  CHECK(exists(box / "run1.h5.png"));

  THEN("it moves to its preferred name once that is free, and leaves no older copy") {
    remove(box / "run1.csv");
    train_model(box, "run1.h5", "2");
    CHECK(read_file(box / "run1.csv").starts_with("component,"));
    CHECK_FALSE(exists(box / "run1.h5.csv"));
  }
}

SCENARIO("--no-picture does not delete another output's picture") {
  const Desk box;
  const std::string image = shipped_image("fur.png");
  box.succeeds({"ica", "x.h5", "-o", "cells.h5"});
  box.succeeds({"register", image, image, "-o", "cells.tif", "--no-picture"});
  CHECK(exists(box / "cells.png"));
}

// Like a file system without extended attributes, the copy has none, and new time stamps too.
SCENARIO("A model and its table agree after a second run in a copy of the directory") {
  const Sandbox box, copy;
  train_model(box, "m.h5");
  fs::copy(box.path(), copy.path(), fs::copy_options::recursive);
  train_model(copy, "m.h5", "2");
  train_model(box, "expected.h5", "2");
  CHECK(read_file(copy / "m.csv") == read_file(box / "expected.csv"));
  CHECK_FALSE(exists(copy / "m.h5.csv"));
}

SCENARIO("An edited picture is kept, even with --force and though it has the program's mark") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "-o", "s.h5"});
  const std::string edited = read_file(box / "s.png") + "annotation";
  write_file(box / "s.png", edited);
  write_file(box / "s.h5.png", "mine");
  CHECK(contains(box.run({"ica", "x.h5", "-o", "s.h5", "--force"}).err, "s.h5.fresh.png"));
  CHECK(exists(box / "s.h5.fresh.png"));
  box.succeeds({"ica", "x.h5", "-o", "s.h5", "--no-picture"});
  CHECK(read_file(box / "s.png") == edited);
  CHECK(read_file(box / "s.h5.png") == "mine");
  CHECK_FALSE(exists(box / "s.h5.fresh.png"));
}

SCENARIO("No command writes HDF5 under the extension of another format") {
  const Desk box;
  const std::string image = shipped_image("fur.png");
  box.succeeds({"learn", image, "-o", "bank.HDF5", "--no-picture"});
  train_model(box, "model");
  for (std::vector<std::string> command :
       std::vector<std::vector<std::string>>{{"ica", "x.h5"},
                                             {"learn", image},
                                             {"apply", "bank.HDF5", image},
                                             {"train", image, "--transform", "none"},
                                             {"register", image, image},
                                             {"decompose", "--grid", "hex", "--size", "2"}}) {
    command.insert(command.end(), {"--force", "-o", ""});
    for (const char* name : {"out.npz", "out.edf", "out.XLSX", "out.parquet", "out.h5.gz"}) {
      command.back() = name;
      box.refuses(command, {name});
      CHECK_FALSE(exists(box / name));
    }
  }
}

SCENARIO("A closed standard output is an error, and nothing printed reaches the output file") {
  const Desk box;
  box.succeeds({"ica", "x.h5", "-o", "expected.h5", "--no-picture"});
  CHECK(run_shell(box, R"("$0" ica x.h5 -o s.h5 --no-picture >&-)").status == 2);
  CHECK(read_file(box / "s.h5") == read_file(box / "expected.h5"));
}

SCENARIO("A child's exit status is read even if SIGCHLD was inherited as ignored") {
  const Desk box;
  CHECK(run_shell(box, R"(env --ignore-signal=CHLD "$0" ica x.h5 -o s.h5)").err == "");
  CHECK(exists(box / "s.png"));
}

#ifndef __SANITIZE_ADDRESS__  // which maps terabytes
// The limits rise from below what the libraries map to well above what the job needs.
SCENARIO("Under any ulimit a job runs or is refused, and never spins") {
  const Sandbox box;
  ForeignHdf5(box / "x.h5").write("x", Matrix(xt::cube(Random(1).normal_matrix(50'000, 30))));
  for (const char* option : {"-v", "-d"}) {
    int status = -1;
    for (const int megabytes : {100, 300, 320, 400, 420, 450, 500, 600, 2500}) {
      const ProcessResult result = run_shell(
          box,
          std::format(R"(ulimit {} {}000; "$0" ica x.h5 -o s.h5 --no-picture)", option, megabytes));
      INFO(option, " ", megabytes, ": ", result.err);
      status = result.status;
      CHECK((status == 0 || (status == 2 && contains(result.err, "memory")) ||
             (status == 127 && contains(result.err, "shared libraries"))));
    }
    CHECK(status == 0);
  }
}
#endif

}  // namespace rflab::output_test
