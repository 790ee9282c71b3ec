// What a fingerprint takes from the sources. package/edits.sh tries the same through real builds.
#include "rflab/harness/code_graph.hpp"

#include <doctest/doctest.h>

#include "rflab/core/random.hpp"
#include "rflab/core/text.hpp"
#include "rflab/harness/internal/scanner/graph_builder.hpp"

namespace rflab::code_graph_test {
namespace {

std::string hash_source(const std::string& source) {
  return cpp::compute_token_checksum(cpp::tokenise(source));
}

/// Whether an experiment with this text depends on a source file with that one. Both include
/// common.hpp, and the second registers an experiment too, so only a declaration can tie them.
bool depends_on(const std::string& header, const std::string& source,
                const std::string& experiment = "") {
  const TemporaryDirectory directory;
  const auto add_registration = [](const std::string& text, const char* id) {
    return std::format(
        "#include \"common.hpp\"\n{}\nconst Registered<Experiment> r{{{{.id = \"{}\", .seeds = "
        "1}}}};",
        text, id);
  };
  write_file(directory / "common.hpp", header);
  write_file(directory / "a.cpp", add_registration(experiment, "a"));
  write_file(directory / "b.cpp", add_registration(source, "b"));
  scanner::GraphBuilder builder({}, [](const Path& file) { return file.filename(); });
  for (const char* name : {"a.cpp", "b.cpp"}) builder.add_translation_unit(directory / name, {});
  const std::vector<CodeNode> nodes = builder.link();  // a.cpp, common.hpp, b.cpp
  REQUIRE(nodes.at(2).experiment_ids == std::vector<std::string>{"b"});
  return nodes[0].dependencies.contains(2) || nodes[1].dependencies.contains(2);
}

}  // namespace

SCENARIO("Comments and white space between tokens change no checksum") {
  const auto tokens = split(
      R"~(int f ( ) { return 1'000 + 1e-3 + '"' + "a//b" [ 0 ] + R"x(/*)")x" [ 1 ] - - x ; })~",
      ' ');
  const std::array separators{" ",    "\t\n", "\r\n", " /* it's \"\n */", " // don't \\\n stop\n",
                              " \\\n"};
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string source = "\uFEFF";
    for (const std::string& token : tokens)
      source += token + separators[random.index(separators.size())];
    CHECK(hash_source(source) == hash_source(joined(tokens, " ")));
  }
}

SCENARIO("Whatever can change the meaning changes the checksum") {
  const Rows pairs{{"a - -b", "a --b"},
                   {"\"a b\"", "\"a  b\""},
                   {"\"a//b\"", "\"a//c\""},
                   {"R\"(\" // a\n)\"", "R\"(\" // b\n)\""},
                   {"'\"' /**/ 1", "'\"' /**/ 2"},
                   {"1'0; // '\n1", "1'0; // '\n2"},
                   {"#define F(x) y", "#define F (x) y"},
                   {"#define A 1\n+ 2", "#define A 1 + 2"},
                   {"Count c{.value = 1, .help = \"a\"};", "Count c{.value = 2, .help = \"a\"};"},
                   {"Count c{}; Options o{.help = \"a\"};", "Count c{}; Options o{.help = \"b\"};"},
                   {"Options o{.seeds = 1, .x = 0};", "Options o{.seeds = 2, .x = 0};"}};
  CHECK(hash_source("Experiment e{.compute = [](Context&) { return f({.seeds = 1, .k = 2}); }};") !=
        hash_source("Experiment e{.compute = [](Context&) { return f({.seeds = 2, .k = 2}); }};"));
  for (const auto& pair : pairs)
    CHECK_MESSAGE(hash_source(pair[0]) != hash_source(pair[1]), pair[0]);
}

SCENARIO("A help text, a summary and a number of seeds are no part of the checksum") {
  CHECK(hash_source(R"(Real r{.name = "r", .help = "a"};)") ==
        hash_source(R"(Real r{.name = "r", .help = "b;" "c"};)"));
  CHECK(
      hash_source(
          R"(Registered<Experiment> r{{.id = "a", .summary = "b", .seeds = 25, .compute = f}};)") ==
      hash_source(R"(Registered<Experiment> r{{.id = "a", .compute = f}};)"));
}

SCENARIO("A file depends on the one that defines what it declares") {
  const Rows linked{
      {"double f();", "double f() { return 1; }"},
      {"namespace a::b { [[nodiscard]] std::function<void()> f(int x = 1); }",
       "namespace a { namespace b { auto f(int) -> T { } } }"},
      {"namespace a { int f(); }", "int a::f() noexcept { return 1; }"},
      {"namespace a { struct S final : B { S(); }; }", "using namespace a; S::S() : x{1}, y(2) {}"},
      {"struct S { ~S(); };", "S::~S() = default;"},
      {"template <class T = int> class S { void f(); };", "template <> void S<int>::f() {}"},
      {"struct S { static const int n; };", "const int S::n = 3;"},
      {"struct S { friend S operator+(S, S); };", "S operator+(S a, S) { return a; }"},
      {"bool operator<(S, S);", "bool operator<(S, S) { return true; }"},
      {"template <class T> T f(T);", "template <> int f<int>(int) { return 1; }"},
      {"extern const std::vector<double> w;", "const std::vector<double> w(3, 0.5);"},
      {"double f();", "DEFINE(f, 1)\nint g() { return 1; }"},
      {"extern double (*f)();", "double (*f)() = g;"},
      {"namespace a { double f(); }", "namespace b = a; double b::f() { return 1; }"},
      {"double f();",
       "void g() {\n#if A\nfor (;;) {\n#else\nwhile (1) {\n#endif\n} }\ndouble f() { return 1; } "
       "}"},
      {"extern int y;", "int x = 1, y = 2;"},
      {"extern \"C\" { int f(void); }", "extern \"C\" int f() { return 1; }"},
      {"inline int g() { extern int f(); return f(); }",
       "auto h = [] { return 1; }; int f() { return 1; }"},
      {"Figure draw(const Result&); int f();", "Figure draw(const Result&) { } int f() { }"}};
  for (const auto& pair : linked) CHECK_MESSAGE(depends_on(pair[0], pair[1]), pair[0]);
  CHECK(depends_on("", "double f() { return 1; }", "double f();"));

  const Rows unlinked{
      {"double f(); inline double f() { }", "namespace { double f() { return 1; } }"},
      {"double f(); inline double f() { }", "static double f() { return 1; }"},
      {"namespace a { double f(); inline double f() { } }",
       "namespace b { double f() { return 1; } }"},
      {"struct S { Record (*compute)(Context&); };", "Record compute(Context&) { }"},
      {"std::vector<Figure> draw(const Result&);", "std::vector<Figure> draw(const Result&) { }"}};
  for (const auto& pair : unlinked) CHECK_MESSAGE(!depends_on(pair[0], pair[1]), pair[1]);
}

SCENARIO("A source file that may act through a static initialiser counts for every experiment") {
  const auto is_global = [](const std::string& statement) {
    const TemporaryDirectory directory;
    write_file(directory / "model.hpp", "double f(); extern const int n;");
    write_file(directory / "model.cpp",
               "#include \"model.hpp\"\ndouble f() { return 1; }\n" + statement);
    scanner::GraphBuilder builder({}, [](const Path& file) { return file.filename(); });
    builder.add_translation_unit(directory / "model.cpp", {});
    return builder.link().at(0).is_global;
  };
  for (const char* statement :
       {"static const bool r = (models()[1] = f, true);", "namespace { Registrar r{f}; }",
        "static Registrar r(1, f);", "REGISTER(f);"})
    CHECK_MESSAGE(is_global(statement), statement);
  for (const char* statement : {"", "const int n = 1;", "const int k = 1; int g() { return k; }"})
    CHECK_MESSAGE(!is_global(statement), statement);
}

SCENARIO("An experiment of ours depends on what it uses, and on no figure, command or report") {
  const auto sources = get_code_fingerprint("yang.bases").source_checksums;
  for (const char* name :
       {"experiments/yang2007/bases_arrangement.cpp", "experiments/photographs.cpp",
        "rflab/core/kernels.cpp", "rflab/ica/internal/descent.cpp", "rflab/image/internal/vips.cpp",
        "rflab/perception/internal/scale.cpp"})
    CHECK_MESSAGE(sources.contains(name), name);
  for (const std::string& name : keys(sources)) {
    for (const char* part : {"_figures", "/plot/", "/cli/", "/report/", "/claims/", "lenz",
                             "beyond", "registration", "runner"})
      CHECK_MESSAGE(!name.contains(part), name);
  }
}

}  // namespace rflab::code_graph_test
