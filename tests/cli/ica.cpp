// # rflab ica
//
// Five mixed signals, of which a sine and a square wave are two, go in as a user's file would.
#include "ica/mixtures.hpp"
#include "rflab/io/hdf5.hpp"
#include "support/data_files.hpp"
#include "support/program.hpp"

namespace rflab {
namespace {

void save_signals(const Path& path, const MatrixF& samples) {
  Hdf5Writer file(path, "test");
  file.write("x", samples);
  file.commit();
}

}  // namespace

SCENARIO("ica separates signals under its defaults, and keeps their rank") {
  const Sandbox box;
  const Matrix truth = waves_and_spikes(3000, Random(1));
  const Matrix samples = product(truth, Random(2).normal_matrix(5, 7)) + 100;
  save_signals(box / "in.h5", converted<float>(samples));
  CHECK(contains(box.succeeds({"ica", "in.h5:/x", "-o", "out.h5"}), "5 sources (3 sub-Gaussian"));
  const Hdf5Reader file(box / "out.h5", "independent components");
  const Matrix centred = samples - file.read<Vector>("mean");
  const Matrix sources = product(centred, transposed(file.read<Matrix>("unmixing")));
  CHECK(worst_recovery(truth, sources) > 0.99);
  CHECK(max_difference(file.read<Matrix>("sources"), sources) < 1e-4);
  CHECK(file.shape("gaussian_sources") == Shape{0});
  CHECK(read_file(box / "out.png").starts_with("\x89PNG"));
  CHECK(max_difference(product(sources, transposed(file.read<Matrix>("mixing"))), centred) < 1e-4);
}

SCENARIO("Two voices are separated in one command, into any format") {
  const Sandbox box;
  const Matrix voices = laplace_sources(4000, 2, Random(1));
  save_wav(box / "mixed.wav", product(voices, Matrix{{0.04, 0.02}, {0.03, -0.05}}));
  for (const char* name : {"s.wav", "s.npy", "s.csv", "s.tsv"}) {
    box.succeeds({"ica", "mixed.wav", "-o", name});
    CHECK(worst_recovery(voices, read_matrix(locate_data(box / name))) > 0.99);
  }
  CHECK(read_data(locate_data(box / "s.wav")).sample_rate == 8000);
  CHECK(read_matrix(locate_data(box / "s.npy")) ==
        converted<double>(converted<float>(read_matrix(locate_data(box / "s.csv")))));
}

SCENARIO("A table's channels keep their names, and its other columns are named as left out") {
  const Sandbox box;
  const Matrix signals = laplace_sources(500, 2, Random(1));
  std::string text = "time,Fz,state,Cz\n";
  for (size_t i = 0; i < 500; ++i)
    text += std::format("{},{},rest,{}\n", i, signals(i, 0), signals(i, 1));
  write_file(box / "eeg.csv", text);
  const ProcessResult finished = box.run({"ica", "eeg.csv", "-o", "out.h5"});
  CHECK(contains(finished.out, "2 sources"));
  CHECK((contains(finished.err, "'time'") && contains(finished.err, "'state'")));

  const Hdf5Reader file(box / "out.h5");
  const hid_t names = H5Dopen2(file.id(), "channels", H5P_DEFAULT), type = H5Dget_type(names);
  std::array<char*, 2> found{};
  REQUIRE(H5Dread(names, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(found.data())) >=
          0);
  CHECK(joined(found, " ") == "Fz Cz");
  for (char* name : found) H5free_memory(name);
  for (const hid_t id : {type, names}) H5Idec_ref(id);
}

SCENARIO("A missing sample is left out of the fit, counted, and NaN in its own row of the output") {
  const Sandbox box;
  const Matrix mixed = product(laplace_sources(500, 2, Random(1)), Matrix{{1, 0.5}, {0.3, 1}});
  std::string complete, gapped;
  for (size_t i = 0; i < 500; ++i) {
    const std::string line = joined(row(mixed, i), ",") + '\n';
    complete += line;
    gapped += (i == 200 ? ",\n1.5,NA\n" : "") + line;
  }
  write_file(box / "complete.csv", complete);
  write_file(box / "gapped.csv", gapped);
  box.succeeds({"ica", "complete.csv", "-o", "expected.npy"});
  const Matrix expected = read_matrix(locate_data(box / "expected.npy"));
  for (const char* name : {"s.npy", "s.csv", "s.h5"}) {
    CHECK(
        contains(box.succeeds({"ica", "gapped.csv", "-o", name}), "NaN in the output: 2 samples"));
    const Matrix sources = values_of(
        read_data(locate_data((box / name).string() + (name[2] == 'h' ? ":/sources" : ""))));
    REQUIRE(sources.shape(0) == 502);
    CHECK((std::isnan(sources(200, 0)) && std::isnan(sources(201, 1))));
    CHECK(max_difference(copy_of(row_range(sources, 202, 502)),
                         copy_of(row_range(expected, 200, 500))) < 1e-6);
  }
  box.succeeds({"ica", "gapped.csv", "--rows", "203-", "--header-row", "none", "--format", "csv",
                "--decimal", "point", "-o", "s.npy"});
  CHECK(read_matrix(locate_data(box / "s.npy")).shape(0) == 300);
  for (const char* range : {"5", "0-5", "9-5", "1-503"})
    box.refuses({"ica", "gapped.csv", "--rows", range, "-o", "s.npy"}, {"--rows"});
}

// Three sources in five channels with an offset, rounded to tenths; a sixth channel is constant.
SCENARIO(
    "The same numbers give the same sources from every format, and ica says why there are fewer") {
  const Sandbox box;
  Matrix mixing = Random(2).normal_matrix(3, 6);
  xt::col(mixing, 3) = 0;
  const Matrix samples =
      Matrix(xt::round(10 * product(laplace_sources(2000, 3, Random(1)), mixing) + 9500)) / 10;
  std::string text = "a,b,c,d,e,f\n";
  for (size_t i = 0; i < samples.shape(0); ++i)
    text += joined(row(samples, i), ",", "{:.1f}") + '\n';
  write_file(box / "in.csv", text);
  write_file(box / "in.npy",
             npy_bytes("<f8", false, "2000, 6",
                       {reinterpret_cast<const char*>(samples.data()), 8 * samples.size()}));
  CHECK(contains(
      box.succeeds({"ica", "in.csv", "-o", "text.npy"}),
      "3 sources for 6 channels: channel 4 'd' is flat; the 5 channels that vary have rank 3"));
  box.succeeds({"ica", "in.npy", "-o", "binary.npy"});
  CHECK(file_checksum(box / "text.npy") == file_checksum(box / "binary.npy"));
}

// Counts are skewed, and the channels are in units as far apart as tesla and volt.
SCENARIO("A channel to a row is refused with the hint, and separated with it") {
  const Sandbox box;
  Random random(1);
  Matrix counts = zeros(8000, 3);
  for (double& count : elements(counts)) {
    for (int trial = 0; trial < 40; ++trial) count += random.uniform() < 0.1 ? 1 : 0;
  }
  const Matrix mixing{{1, 0.5, 2e-13}, {-0.4, 1, 1e-13}, {0.3, 0.6, -3e-13}};
  ForeignHdf5(box / "in.h5").write("x", copy_of(transposed(product(counts, mixing))));
  box.refuses({"ica", "in.h5", "-o", "out.h5"}, {"too few samples", "8000", "--transpose"});
  box.succeeds({"ica", "in.h5", "--transpose", "-o", "out.h5"});
  CHECK(worst_recovery(counts, Hdf5Reader(box / "out.h5").read<Matrix>("sources")) > 0.98);
}

SCENARIO("ica says which sources cannot be told from Gaussian") {
  const Sandbox box;
  Matrix samples = Random(1).normal_matrix(5000, 3);
  for (size_t i = 0; i < 5000; ++i) samples(i, 0) = std::pow(samples(i, 0), 3);
  ForeignHdf5(box / "in.h5").write("x", samples);
  CHECK(contains(box.succeeds({"ica", "in.h5", "-o", "out.h5"}), "Sources 2, 3, counted from 1"));
  CHECK(Hdf5Reader(box / "out.h5").read<Vector>("gaussian_sources") == Vector{1, 2});
}

SCENARIO("ica leaves an earlier output alone when it cannot do its job") {
  const Sandbox box;
  MatrixF samples =
      converted<float>(product(waves_and_spikes(500, Random(1)), Random(2).normal_matrix(5, 7)));
  save_signals(box / "in.h5", samples);
  samples(3, 3) = INFINITY;
  save_signals(box / "inf.h5", samples);
  box.succeeds({"ica", "in.h5:/x", "-o", "out.h5"});
  const std::string earlier = read_file(box / "out.h5");

  box.refuses({"ica", "in.h5:/x", "--components", "6", "-o", "out.h5"},
              {"in.h5", "rank, which is 5"});
  box.refuses({"ica", "inf.h5:/x", "-o", "out.h5"}, {"inf.h5", "infinity", "[3, 3]"});
  box.refuses({"ica", "in.h5:/y", "-o", "out.h5"}, {"in.h5", "nearest is '/x'"});
  box.refuses({"ica", "in.h5:/x", "-o", "in.h5"}, {"in.h5", "input"});
  const ProcessResult hurried =
      box.run({"ica", "in.h5:/x", "--max-iterations", "2", "-o", "out.h5"});
  CHECK(hurried.status == 1);
  CHECK(contains(hurried.err, "did not converge"));
  CHECK(read_file(box / "out.h5") == earlier);
}

}  // namespace rflab
