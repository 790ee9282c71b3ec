// # Tables of text
//
// However a table was saved, it gives the numbers of the clean one, or a message with the place.
#include <ranges>

#include "rflab/core/random.hpp"
#include "support/data_files.hpp"
#include "support/numbers.hpp"
#include "support/refusal.hpp"

namespace rflab::table_test {
namespace {

using Names = std::vector<std::string>;

Recording read_text(std::string_view text, const DataOptions& options = {}) {
  const TemporaryDirectory directory;
  write_file(directory / "t.dat", text);
  return read_recording(locate_data(directory / "t.dat"), options);
}

/// 200 rows of three signals, as `format` prints a row from its index and its values.
const Matrix signals = Matrix(xt::round(1000 * Random(1).normal_matrix(200, 3))) / 1000;
std::string format_rows(const std::function<std::string(size_t, double, double, double)>& format) {
  std::string text;
  for (size_t i = 0; i < signals.shape(0); ++i)
    text += format(i, signals(i, 0), signals(i, 1), signals(i, 2)) + '\n';
  return text;
}
const std::string plain_rows = format_rows(
    [](size_t, double a, double b, double c) { return std::format("{},{},{}", a, b, c); });

void expect_signals(const std::string& text, const DataOptions& options = {}) {
  CHECK(values_of(read_text(text, options)) == signals);
}

void expect_input_error(const std::string& text, const Names& mentions,
                        const DataOptions& options = {}) {
  INFO(text.substr(0, 100));
  check_refusal([&] { read_text(text, options); }, mentions);
}

}  // namespace

SCENARIO("A table gives the same numbers however it was saved") {
  const Matrix clean{{1.5, -2}, {0.25, 3000}, {-4, 5.125}};
  const Names named{
      "a,b\n1.5,-2\n0.25,3000\n-4,5.125\n",
      "\uFEFFa,b\r\n1.5,-2\r\n0.25,3e3\r\n-4,+5.125",
      "a,b\r1.5,-2\r0.25,3000\r-4,5.125\r",
      "sep=;\na;b\n1,5;-2\n0,25;3000\n-4;5,125\n",
      "a\tb\n1,5\t-2\n0,25\t3000\n-4\t5,125\n",
      "\"a\",\"b\"\n\"1,5\",\"-2\"\n\"0,25\",\"3000\"\n\"-4\",\"5,125\"\n",
      "# a b\n  1.5   -2\n# a remark\n 0.25 3000\n   -4\t5.125 \n",
      "Run 7, 5\" probe\nRate,250\n\na, b\nmV, uV\n1.5, -2\n\n0.25, 3000\n\u22124, 5.125\n\n,\n",
      "a,b\n1.5,-2 # a remark, with a comma\n0.25,3000#another\n-4,5.125, # a third\n",
      "a b\n1.5 -2 # one\n0.25 3000 # two\n-4 5.125 #three\n",
      ("Interval=\t0.01 s\nChannelTitle=\ta\tb\nRange=\t2.000 V\t50.0 mmHg\n"
       "x\t1.5\t-2\ny\t0.25\t3000\nz\t-4\t5.125\n"),
      "\"a\" \"b\"\n\"1\" 1.5 -2\n\"2\" 0.25 3000\n\"3\" -4 5.125\n",
      "Title,,\na,b,\n1.5,-2,\n0.25,3000\n-4,5.125,\n",
      ",a,b\n7,1.5,-2\n3,0.25,3000\n5,-4,5.125\n",
      "Time (s),a,note,b\n0,1.5,\"x, \"\"y\"\"\nz\",-2\n0.1,0.25,,3000\n0.2,-4,rest,5.125\n",
      "\"a\" \"b\"\n\"one\" 1.5 -2\n\"two\" 0.25 3000\n\"three\" -4 5.125\n",
      "on,a,b\n5 Jan 2024 10:00,1.5,-2\n16 Jan 2024 10:00,0.25,3000\n27 Jan 2024 10:00,-4,5.125\n",
      "when,a,b\n2024-01-02 10:00:00,1.5,-2\n02.01.2024,0.25,3000\n1/2/2024,-4,5.125\n"};
  for (const std::string& text : named) {
    INFO(text);
    const Recording data = read_text(text);
    CHECK(values_of(data) == clean);
    CHECK(data.channel_names == Names{"a", "b"});
  }
  std::string utf16 = "\xff\xfe";
  for (const char letter : named[4]) utf16 += {letter, '\0'};
  for (const std::string& text : {utf16, named[0].substr(4), "0,1" + named[0].substr(3)}) {
    CHECK(values_of(read_text(text)) == clean);
  }

  CHECK(read_text("400,450,500\n1.5,2,3\n4,5,6\n").channel_names == Names{"400", "450", "500"});
  CHECK(read_text("400,450,500\n1,2,3\n4,5,6\n").shape == Shape{3, 3});

  const Recording by_rows = read_text("a,1.5,0.25,-4\nb,-2,3000,5.125\n", {.transpose = true});
  CHECK(values_of(by_rows) == clean);
  CHECK(by_rows.channel_names == Names{"a", "b"});
  const std::string from_r = "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 0.25 -4\n\"2\" -2 3000 5.125\n";
  CHECK(values_of(read_text(from_r, {.transpose = true})) == clean);
}

SCENARIO("A fault in a table is refused with its line and column") {
  const std::vector<std::pair<std::string, Names>> faults{
      {"a,b\n1,2\n3,x\n5,6\n7,8\n", {"t.dat", "line 3, column 2 'b'", "'x'"}},
      {"a,b\n1,2\n3,inf\n5,6\n7,8\n", {"line 3, column 2", "infinite"}},
      {"a,b\n1,5,2,5\n3,25,4,75\n", {"line 1", "--header-row"}},
      {"a;b\n1,5;2\n3.5;4\n", {"line 3, column 1", "--decimal"}},
      {"a,b,c\n1,2\n3,4,5\n6,7,8\n9,1,2\n", {"line 2, column 3", "2 cells"}},
      {"1,2\n3,4\n5,6\n7,8,9\n1,2\n3,4\n", {"line 4, column 3", "3 cells"}},
      {"1,2x,3\n4,5,6\n7,8,9\n", {"line 1, column 2", "'2x'"}},
      {"a,b\n1,2 mV\n3,4 mV\n5,6 mV\n", {"line 2, column 2", "'2 mV'"}},
      {"a,b\n1,\"1,234.5\"\n3,\"2,345.6\"\n", {"line 2, column 2"}},
      {"a\tb\n1\t12\n2\t1,234\n3\t987\n4\t2,345\n", {"thousands"}},
      {"(1.5),2,3\n(4.5),(5.5),6\n7,8,9\n1,2,3\n", {"line 1, column 1"}},
      {"a,b\n", {"numbers"}}};
  for (const auto& fault : faults) expect_input_error(fault.first, fault.second);
}

SCENARIO("A missing value is NaN, in a row of its own") {
  const Matrix values =
      values_of(read_text("a,b\n,\n1,NA\n,2\n3,4\n,\nnan,#N/A\n5,6\n7,8\n9,1\n2,3\n4,5\n,\n"));
  REQUIRE(values.shape(0) == 11);
  CHECK(joined(elements(values).first(14), " ") == "nan nan 1 nan nan 2 3 4 nan nan nan nan 5 6");
}

// The table is large enough that its memory is given back while the columns are being removed.
SCENARIO("A column that counts rows or time is no channel, even without a name") {
  Random random(1);
  const Matrix noise = random.normal_matrix(200'000, 2);
  std::string text;
  double clock = 0;
  for (size_t i = 0; i < noise.shape(0); ++i) {
    clock += (i % 1000 == 0 ? 50 : 1) * random.uniform(0.9, 1.1);  // with jitter and gaps
    text += std::format("{},{},{},{},{}\n", i, noise(i, 0), clock, noise(i, 1), i % 256);
  }
  const Recording data = read_text(text);
  CHECK(max_difference(values_of(data), noise) == 0);
  CHECK(data.dropped_columns.size() == 3);
  CHECK(data.dropped_columns.at(1) == "column 3 (it counts rows or time)");
  CHECK(data.describe_channel(1) == "channel 4");
}

SCENARIO("A column that may or may not be a signal is refused, and either option settles it") {
  const std::vector<std::function<std::string(size_t)>> doubtful{
      [](size_t i) { return std::format("{}", std::pow(1.05, i)); },  // sorted, or a clock
      [](size_t i) { return i % 37 == 0 ? "1" : "0"; },
      [](size_t i) { return std::format("{}", i * i % 7); },
      [](size_t i) { return i % 37 == 5 ? std::format("{}", i % 3) : ""; }};
  for (const auto& cell : doubtful) {
    const std::string text = "a,b,c,x\n" + format_rows([&](size_t i, double a, double b, double c) {
                               return std::format("{},{},{},{}", a, b, c, cell(i));
                             });
    expect_input_error(text, {"column 4 'x'", "--exclude-columns 4", "--columns"});
    expect_signals(text, {.excluded_columns = "x"});
    expect_signals(text, {.columns = "a, 2-3"});
    CHECK(read_text(text, {.columns = "x,a"}).channel_names == Names{"x", "a"});
  }
  expect_input_error("a,b,c\n" + plain_rows, {"--columns", "nearest is 'b'"}, {.columns = "bb"});
  expect_input_error(plain_rows, {"1-3"}, {.columns = "2-4"});
  expect_input_error(plain_rows, {"twice"}, {.columns = "1-2,2"});
  expect_input_error("0,1,2\n" + plain_rows, {"2-2", "1-1"}, {.columns = "1"});
}

SCENARIO("A first or last row that may be no sample is refused, and an option settles it") {
  for (const std::string header : {"450,525,630\n", "1,2,0\n"}) {
    expect_input_error(header + plain_rows, {"line 1", "--header-row 1", "--rows 2-201"});
    expect_signals(header + plain_rows, {.header_line = 1});
    expect_signals(header + plain_rows, {.rows = {{1}}});
    CHECK(read_text(header + plain_rows, {.header_line = 0}).shape[0] == 201);
  }
  const Vector sums = xt::sum(signals, {0}), means = sums / 200,
               deviations = xt::stddev(signals, {0});
  for (const Vector& summary : {sums, means, deviations, Vector{99, 99, 0}}) {
    const std::string text = "a,b,c\n" + plain_rows + joined(summary, ",", "{:.4f}") + '\n';
    expect_input_error(text, {"line 202", "--rows 1-200"});
    expect_signals(text, {.rows = {{0, 200}}});
    CHECK(read_text(text, {.rows = {{0, 201}}}).shape[0] == 201);
  }
  expect_input_error(plain_rows + "end of data\n", {"line 201", "--rows"});
  expect_signals(plain_rows + "end of data\n", {.rows = {{0, 200}}});
  expect_input_error(plain_rows, {"last row of data, which is 200"}, {.rows = {{0, 201}}});
}

SCENARIO(
    "A mark that may group thousands is refused wherever it stands, unless the decimal mark is "
    "given") {
  std::string text = "a;b\n";
  for (size_t i = 0; i < 2000; ++i)
    text += std::format("{};{}\n", 500 + i * i % 401, 300 + i * i % 599);
  text += "1.100;987\n";
  expect_input_error(text, {"line 2002, column 1", "--decimal"});
  CHECK(values_of(read_text(text, {.decimal_mark = ','}))(2000, 0) == 1100);
  CHECK(values_of(read_text(text, {.decimal_mark = '.'}))(2000, 0) == 1.1);
  CHECK(values_of(read_text("\"1,234,567.5\",2\n3,4\n", {.decimal_mark = '.'}))(0, 0) == 1234567.5);
  expect_input_error("1,5;2\n3;4\n5;6\n7;8\n", {"'1,5'"}, {.decimal_mark = '.'});
}

SCENARIO("Rows of data are never skipped as a preamble, a rule or the inside of a quote") {
  std::string errors, wider_rows;
  for (size_t i = 0; i < 20; ++i) {
    errors += "ERR,ERR,ERR\n";
    wider_rows += std::format("{}.5,2,3,4\n", i);
  }
  expect_input_error("a,b,c\n" + errors + plain_rows, {"line 3", "ERR"});
  expect_input_error("a,b,c\n1.5,ERR,OVLD\n" + plain_rows, {"line 2"});
  const std::string two_blocks = "a,b,c,d\n" + wider_rows + "a,b,c\n" + plain_rows;
  expect_input_error(two_blocks, {"line 2"});
  expect_signals(two_blocks, {.header_line = 22});
  CHECK(read_text("a,b,c\n---,---,---\n" + plain_rows + "---,---,---\n" + plain_rows).shape[0] ==
        401);

  for (const std::string note : {"\"", "\"unclosed"}) {
    expect_signals("a,b,c,note\n" + format_rows([&](size_t i, double a, double b, double c) {
                     return std::format("{},{},{},{}", a, b, c, i == 5 || i == 8 ? note : "x");
                   }));
  }
}

SCENARIO("Titles, metadata and comments cost no row, column or name") {
  expect_signals("Run 7\n" + format_rows([](size_t, double a, double b, double c) {
                   return std::format(R"("{}","{}","{}")", a, b, c);
                 }));
  const std::string rows = format_rows([](size_t i, double a, double b, double c) {
    return std::format("{}\t{}\t{}\t{}{}", 0.5 * i, a, b, c,
                       i == 9 ? "\t#* drug\n  # a remark" : "");
  });
  const Recording data = read_text(
      "ChannelTitle=\ta\t# of counts\tc\nUnitName=\tL/s\tmmHg\tV\n"
      "TopValue=\t10.0\t200.0\t5.0\n" +
      rows);
  CHECK(values_of(data) == signals);
  CHECK(data.channel_names == Names{"a", "# of counts", "c"});
  CHECK(read_text("Run 7\n\"1.5\",\"2\"\n\"3\",\"4.5\"\n\"0\",\"7\"\n").shape[1] == 2);
}

SCENARIO("A labelled summary and a clock that restarts are refused") {
  expect_input_error("name,a,b\nx,1.5,2\ny,3,4\nTotal,4.5,6\n", {"line 4", "--rows 1-2"});
  expect_input_error(format_rows([](size_t i, double a, double b, double) {
                       return std::format("{},{},{}", 4 * (i % 64), a, b);
                     }),
                     {"column 1", "restarts"});
}

SCENARIO("A long table keeps its order, and its first fault is the one reported") {
  std::string text;
  for (size_t i = 0; i < 1000; ++i) text += plain_rows;
  const Matrix values = values_of(read_text(text));
  REQUIRE(values.shape(0) == 200'000);
  CHECK(std::ranges::equal(elements(values),
                           std::views::repeat(elements(signals), 1000) | std::views::join));
  expect_input_error(plain_rows + "1,x,3\n" + text + "1,y,3\n" + plain_rows, {"line 201", "'x'"});
  const std::string part = text.substr(0, 100 * plain_rows.size());
  expect_input_error(part + "1,2\n" + part + "1\n" + part, {"line 20001"});
}

SCENARIO("A missing sample keeps its index under --transpose") {
  const Matrix values = values_of(read_text("1.5,,3,0\n2,,4.5,7\n", {.transpose = true}));
  REQUIRE(values.shape(0) == 4);
  CHECK(std::isnan(values(1, 0)));
  CHECK(values(2, 1) == 4.5);
}

SCENARIO("A matrix is read with decimal points, and its errors name no option") {
  const TemporaryDirectory directory;
  write_file(directory / "m.txt", "4 -1.125\n-1.125 4\n");
  CHECK(read_matrix(locate_data(directory / "m.txt")) == Matrix{{4, -1.125}, {-1.125, 4}});
  write_file(directory / "m.txt", "4 1\n1\n3 4\n5 6\n");
  CHECK_THROWS_WITH(read_matrix(locate_data(directory / "m.txt")),
                    ((directory / "m.txt").string() +
                     ": line 2, column 2: this row has 1 cell, and the others have 2")
                        .c_str());
}

}  // namespace rflab::table_test
