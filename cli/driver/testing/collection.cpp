#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/driver/testing/markers.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHarnessStart = "\nimport std.core.fixtures as __fixtures\n";
constexpr std::string_view kWorkdir = "tmp_workdir";
constexpr std::string_view kBuiltinFixtures[] = {"tmp_path", kWorkdir, "env"};

/// A `conftest.incn`, or the test file itself.
struct Source {
  std::string path;
  std::string import_path;  ///< As the test file reaches it; empty for that file.
  modules::ModuleId module;
};

struct Fixture {
  const ast::Function* syntax = nullptr;
  std::string getter;  ///< As the test file calls it.
  FixtureOptions options;
};

/// The `conftest.incn`s from the project's root down to the file, and then the file.
std::vector<Source> sources_of(const std::string& path, const modules::Manifest& manifest) {
  const fs::path top = fs::weakly_canonical(manifest.path.empty() ? "." : manifest.root);
  const auto is_below_top = [&](const fs::path& folder) {
    const fs::path way = fs::weakly_canonical(folder).lexically_relative(top);
    return !way.empty() && way != "." && *way.begin() != "..";
  };
  std::vector<Source> sources{{path}};
  std::string climb;
  for (fs::path folder = fs::path(path).parent_path() / ".";; folder /= "..", climb += "super::") {
    const fs::path conftest = (folder.is_absolute() ? folder : "." / folder).lexically_normal() / "conftest.incn";
    if (std::error_code ignored; fs::is_regular_file(conftest, ignored) && !fs::equivalent(conftest, path, ignored)) {
      sources.insert(sources.begin(), {conftest.lexically_normal().string(), climb + "conftest"});
    }
    if (!is_below_top(folder.is_absolute() ? folder : "." / folder)) return sources;
  }
}

class Collector {
 public:
  Collector(const std::string& path, const CollectOptions& options, const SourceMap& sources, Diagnostics& diagnostics)
      : file_{path}, options_(options), sources_(sources), diagnostics_(diagnostics) {}

  /// Later modules override the fixtures of earlier ones.
  void add_module(const Source& source, const modules::Module& module) {
    MarkerReader reader(module, sources_, options_, diagnostics_);
    default_marks_.merge(reader.listed_in("TEST_MARKS"));
    registered_.merge(reader.listed_in("TEST_MARKERS"));
    file_.harnesses[source.path] += kHarnessStart;
    for (const ast::Function& function : module.syntax.declarations.functions) {
      if (reader.has(function, "fixture"))
        add_fixture(source, module.syntax, function, reader.fixture_options(function));
    }
  }

  TestFile finish(const modules::Module& module) {
    MarkerReader reader(module, sources_, options_, diagnostics_);
    const std::string stem = fs::path(file_.path).stem().string();
    const std::vector<ast::Function>& inline_tests = module.syntax.tests.functions;
    const bool only_inline = !inline_tests.empty() && !stem.starts_with("test_") && !stem.ends_with("_test");
    for (const ast::Function& function : only_inline ? inline_tests : module.syntax.declarations.functions) {
      if (reader.has(function, "fixture") ||
          !(function.name.text.starts_with("test_") || reader.has(function, "test"))) {
        continue;
      }
      for (Variation& variation : reader.variations(function, options_.strict_markers ? &registered_ : nullptr)) {
        add_case(module.syntax, function, std::move(variation));
      }
    }
    harness() += fmt::format("def {}() -> None:\n    __fixtures.leave(0)\ndef {}() -> None:\n    __fixtures.leave(1)\n",
                             kLeaveTest, kLeaveFile);
    return std::move(file_);
  }

 private:
  /// The function of one case, as it is being written.
  struct Setup {
    std::string statements;
    std::set<std::string_view> made;
    std::vector<std::string_view> making;
  };

  std::string& harness() { return file_.harnesses[file_.path]; }

  static std::string call_of(const ast::Function& function, const std::string& arguments) {
    const std::string call = fmt::format("{}({})", function.name.text, arguments);
    return function.is_async ? fmt::format("__fixtures.wait({})", call) : call;
  }

  /// Writes a public getter beside the fixture, where the types in its signature can be named.
  void add_fixture(const Source& source, const ast::Module& syntax, const ast::Function& function,
                   FixtureOptions options) {
    const std::string getter = fmt::format("__fixture_{}", fixture_count_++);
    std::string parameters;
    std::string arguments;
    for (const ast::Parameter& parameter : function.parameters) {
      parameters += fmt::format("mut {}: {}, ", parameter.name.text, sources_.text(syntax[parameter.type].span));
      arguments += fmt::format("{}, ", parameter.name.text);
    }
    const std::string_view type = sources_.text(syntax[function.result].span);
    std::string value = call_of(function, arguments);
    if (function.yields) value = fmt::format("__fixtures.enter({}, {})", options.outlives_test ? 1 : 0, value);

    std::string& text = file_.harnesses[source.path];
    text += fmt::format("pub def {}({}) -> {}:\n", getter, parameters, type);
    if (options.outlives_test) {
      text += fmt::format("    if {0}_kept.count() == 0:\n        {0}_kept.append({1})\n    return {0}_kept[0]\n",
                          getter, value);
      text += fmt::format("static {}_kept: list[{}] = []\n", getter, type);
    } else {
      text += fmt::format("    return {}\n", value);
    }
    if (!source.import_path.empty()) harness() += fmt::format("\nfrom {} import {}\n", source.import_path, getter);
    if (options.autouse) autouse_.push_back(function.name);
    fixtures_[function.name.text] = {&function, getter, options};
  }

  void add_case(const ast::Module& syntax, const ast::Function& test, Variation variation) {
    Setup setup;
    for (const ast::Name name : autouse_) provide(name, false, setup);
    std::string arguments;
    for (const ast::Parameter& parameter : test.parameters) {
      const std::string_view name = parameter.name.text;
      if (const auto given = variation.arguments.find(name); given != variation.arguments.end()) {
        arguments += fmt::format("{}={}, ", name, given->second);
      } else if (!parameter.default_value || fixtures_.contains(name)) {
        arguments += fmt::format("{}={}, ", name, provide(parameter.name, false, setup));
      }
    }
    std::string call = call_of(test, arguments);
    // An alias may stand for a `Result`, and the checker refuses any other type, whose value would go unheeded.
    const std::string_view result = sources_.text(syntax[test.result].span);
    if (result != "None" && result != "Unit") call = fmt::format("__fixtures.expect_ok({})", call);

    TestCase added{std::string(test.name.text), fmt::format("{}{}", kEntryPrefix, file_.cases.size()), variation.marks};
    if (!variation.arguments.empty()) added.name += fmt::format("[{}]", variation.id);
    if (const size_t namesakes = names_[added.name]++; namesakes > 0) added.name += fmt::format("#{}", namesakes + 1);
    added.has_workdir = setup.made.contains(kWorkdir) && !fixtures_.contains(kWorkdir);
    added.marks.names.insert(default_marks_.begin(), default_marks_.end());
    harness() += fmt::format("def {}() -> None:\n{}    {}\n", added.function, setup.statements, call);
    file_.cases.push_back(std::move(added));
  }

  /// Sets the fixture up after those that it needs, and gives the variable that then holds it.
  std::string provide(ast::Name name, bool must_outlive_test, Setup& setup) {
    std::string variable = fmt::format("__given_{}", name.text);
    const auto found = fixtures_.find(name.text);
    if (found == fixtures_.end() && std::ranges::count(kBuiltinFixtures, name.text) == 0) {
      std::vector<std::string_view> known(std::begin(kBuiltinFixtures), std::end(kBuiltinFixtures));
      for (const auto& entry : fixtures_) known.push_back(entry.first);
      const std::string guess = did_you_mean(name.text, known);
      refuse(name, "there is no fixture `{}`")
          .hint(guess.empty() ? "declare it with `@fixture`, or give the parameter values with `@parametrize`" : guess);
    } else if (must_outlive_test && (found == fixtures_.end() || !found->second.options.outlives_test)) {
      refuse(name, "the fixture `{}` ends with each test, so one of a wider scope cannot use it");
    } else if (std::ranges::count(setup.making, name.text) != 0) {
      refuse(name, "the fixture `{}` needs itself");
    } else if (setup.made.insert(name.text).second) {
      const std::string value = found == fixtures_.end()
                                    ? fmt::format("__fixtures.enter(0, __fixtures.{}())", name.text)
                                    : getter_call(found->second, setup);
      setup.statements += fmt::format("    mut {} = {}\n", variable, value);
    }
    return variable;
  }

  std::string getter_call(const Fixture& fixture, Setup& setup) {
    setup.making.push_back(fixture.syntax->name.text);
    std::string arguments;
    for (const ast::Parameter& parameter : fixture.syntax->parameters) {
      arguments += provide(parameter.name, fixture.options.outlives_test, setup) + ", ";
    }
    setup.making.pop_back();
    return fmt::format("{}({})", fixture.getter, arguments);
  }

  Diagnostic& refuse(ast::Name name, fmt::format_string<std::string_view> message) {
    return diagnostics_.report(Code::Type, name.span, fmt::format(message, std::string_view(name.text)));
  }

  TestFile file_;
  const CollectOptions& options_;
  const SourceMap& sources_;
  Diagnostics& diagnostics_;
  std::map<std::string_view, Fixture> fixtures_;
  size_t fixture_count_ = 0;
  std::vector<ast::Name> autouse_;
  std::set<std::string> default_marks_;
  std::set<std::string> registered_;
  std::map<std::string, size_t> names_;
};

std::optional<TestFile> read_tests(const std::string& path, const CollectOptions& options, SourceMap& sources,
                                   Diagnostics& diagnostics) {
  const auto manifest = modules::load_manifest(path, sources, diagnostics);
  const auto project = manifest ? modules::select_features(*manifest, options.features, diagnostics) : std::nullopt;
  if (!manifest || !project) return std::nullopt;
  modules::ModuleLoader loader(sources, diagnostics, *project);
  loader.prepare_for_tests({});
  std::vector<Source> all = sources_of(path, *manifest);
  for (Source& source : all) source.module = loader.add_entry(source.path, read_file(source.path));
  if (diagnostics.error_count() > 0) return std::nullopt;

  Collector collector(path, options, sources, diagnostics);
  for (const Source& source : all) collector.add_module(source, loader[source.module]);
  return collector.finish(loader[all.back().module]);
}

}  // namespace

std::optional<TestFile> collect(const std::string& path, const CollectOptions& options, const Console& console) {
  SourceMap sources;
  Diagnostics diagnostics;
  std::optional<TestFile> file = read_tests(path, options, sources, diagnostics);
  if (diagnostics.error_count() == 0) return file;
  console.complain(render_text(diagnostics, sources, console.colour));
  return std::nullopt;
}

}  // namespace incan::driver::testing
