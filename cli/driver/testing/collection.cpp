#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/driver/testing/markers.hpp"
#include "compiler/modules/test_declarations.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHarnessStart = "\nimport std.core.fixtures as __fixtures\n";
constexpr std::string_view kWorkdir = "tmp_workdir";
constexpr std::string_view kBuiltinFixtures[] = {"tmp_path", kWorkdir, "env"};
constexpr std::string_view kBuiltinMarkers[] = {"serial", "skip", "slow", "xfail"};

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
  std::span<const ast::Parameter> parameters;  ///< Those that the user wrote.
};

/// The `conftest.incn`s from the project's root down to the file, and then the file.
std::vector<Source> sources_of(const std::string& path, const modules::Manifest& manifest) {
  const fs::path top = fs::weakly_canonical(manifest.path.empty() ? "." : manifest.root);
  const auto is_below_top = [&](const fs::path& folder) {
    const fs::path way = fs::weakly_canonical(folder).lexically_relative(top);
    return !way.empty() && way != "." && *way.begin() != "..";
  };
  std::vector<Source> sources{{path}};
  if (!is_named_as_tests(path)) return sources;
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
  Collector(TestFile file, const CollectOptions& options, const SourceMap& sources, Diagnostics& diagnostics)
      : file_(std::move(file)), options_(options), sources_(sources), diagnostics_(diagnostics) {
    for (const std::string_view marker : kBuiltinMarkers) file_.known_markers.emplace(marker);
  }

  void register_markers(const modules::Module& module) {
    file_.known_markers.merge(MarkerReader(module, sources_, options_, diagnostics_).listed_in("TEST_MARKERS"));
  }

  /// Later modules override the fixtures of earlier ones.
  void add_module(const Source& source, const modules::Module& module) {
    MarkerReader reader(module, sources_, options_, diagnostics_);
    default_marks_.merge(reader.listed_in("TEST_MARKS", registered()));
    file_.harnesses[source.path].add(kHarnessStart);
    std::set<std::string_view> names;
    for (const ast::Function& function : module.syntax.declarations.functions) {
      if (!reader.has(function, "fixture")) continue;
      if (!names.insert(function.name.text).second) refuse(function.name, "the fixture `{}` is declared twice");
      add_fixture(source, module.syntax, function, reader.fixture_options(function));
    }
  }

  TestFile finish(const modules::Module& module, const Console& console) {
    MarkerReader reader(module, sources_, options_, diagnostics_);
    const ast::Module& syntax = module.syntax;
    const bool is_test_file = is_named_as_tests(file_.path);
    if (is_test_file && !syntax.tests.functions.empty()) {
      refuse(syntax.tests.functions[0].name, "`{}` is in a `module tests:` block, which a test file cannot have")
          .hint("move the block's contents to the top level of the file");
    }
    for (const ast::Function& function : is_test_file ? syntax.declarations.functions : syntax.tests.functions) {
      if (reader.has(function, "fixture") ||
          !(function.name.text.starts_with("test_") || reader.has(function, "test"))) {
        continue;
      }
      const size_t errors = diagnostics_.error_count();
      const std::vector<Variation> variations = reader.variations(function, registered());
      for (const Variation& variation : variations) add_case(syntax, function, variation);
      if (variations.empty() && diagnostics_.error_count() == errors) {
        console.complain(
            fmt::format("warning: {}::{} has no cases, so it is not run\n", file_.path, function.name.text));
      }
    }
    for (const Scope scope : {Scope::Function, Scope::Module, Scope::Session}) {
      harness().add(
          fmt::format("def {}() -> None:\n    __fixtures.leave({})\n", teardown_entry(scope), number_of(scope)));
    }
    return std::move(file_);
  }

 private:
  /// The fixtures of one case, as its function is being written.
  struct Setup {
    std::set<std::string_view> made;
    std::vector<std::string_view> making;
    bool has_session = false;
  };

  struct Argument {
    const ast::Parameter* parameter = nullptr;
    std::string value;
    Harness::Origin origin;
  };

  Harness& harness() { return file_.harnesses[file_.path]; }
  const std::set<std::string>* registered() const { return options_.strict_markers ? &file_.known_markers : nullptr; }
  static int number_of(Scope scope) { return static_cast<int>(scope); }

  Harness::Origin origin_at(Span span, std::string note = {}) const {
    return {sources_[span.file].path, span.start, span.end, std::move(note)};
  }

  std::string declaration_of(const ast::Module& syntax, const ast::Parameter& parameter) const {
    return fmt::format("{}: {}, ", parameter.name.text, sources_.text(syntax[parameter.type].span));
  }

  /// The expression that sets the fixture up, in a function that has its parameters.
  static std::string setup_of(const Fixture& fixture) {
    const ast::Function& function = *fixture.syntax;
    const int scope = number_of(fixture.options.scope);
    std::string arguments = modules::has_handover(function) ? "__handover, " : "";
    for (const ast::Parameter& parameter : fixture.parameters) arguments += fmt::format("{}, ", parameter.name.text);
    std::string value = fmt::format("{}({})", function.name.text, arguments);
    if (function.is_async) {
      value = function.yields ? fmt::format("__fixtures.in_stages({}, {}, __handover)", scope, value)
                              : fmt::format("__fixtures.wait({}, {})", scope, value);
    }
    return function.yields ? fmt::format("__fixtures.enter({}, {})", scope, value) : value;
  }

  /// Writes a public getter beside the fixture, where the types in its signature can be named.
  void add_fixture(const Source& source, const ast::Module& syntax, const ast::Function& function,
                   FixtureOptions options) {
    const std::string_view name = function.name.text;
    const Fixture fixture{&function, fmt::format("{}{}", kHelperPrefix, helper_count_++), options,
                          std::span(function.parameters).subspan(modules::has_handover(function) ? 1 : 0)};
    std::string parameters;
    for (const ast::Parameter& parameter : fixture.parameters) parameters += "mut " + declaration_of(syntax, parameter);
    const std::string_view type = sources_.text(syntax[function.result].span);

    const bool lends_to_task = function.is_async && std::ranges::any_of(function.parameters, &ast::Parameter::is_mut);
    const char* note = lends_to_task
                           ? "an async fixture cannot change another fixture's value: remove `mut`, and copy it"
                           : "the test runner calls this fixture, and hands its value on";
    Harness& code = file_.harnesses[source.path];
    code.add(fmt::format("pub def {}({}) -> {}:\n", fixture.getter, parameters, type),
             origin_at(function.name.span, note));
    if (modules::has_handover(function)) code.add(fmt::format("    __handover = __fixtures.handover[{}]()\n", type));
    if (options.scope == Scope::Function) {
      code.add(fmt::format("    return {}\n", setup_of(fixture)));
    } else {
      // A module fixture is made anew for each file, even on a machine that several share.
      const std::string kept = fmt::format("__kept_{}", name);
      code.add(fmt::format("    if {0}.count() == 0:\n        {0}.append({1})\n", kept, setup_of(fixture)));
      code.add(fmt::format("        __fixtures.on_leaving({}, () => {}.pop())\n", number_of(options.scope), kept));
      code.add(fmt::format("    return {0}[0]\nstatic {0}: list[{1}] = []\n", kept, type));
    }
    if (!source.import_path.empty()) {
      harness().add(fmt::format("\nfrom {} import {}\n", source.import_path, fixture.getter));
    }
    if (options.autouse) autouse_[name] = function.name;
    fixtures_[name] = fixture;
  }

  /// The `mut` arguments of an async function must be awaited in place. So this writes a function that does so.
  std::string add_awaiting_caller(const ast::Module& syntax, const ast::Function& test,
                                  const std::vector<Argument>& arguments) {
    std::string name = fmt::format("{}{}", kHelperPrefix, helper_count_++);
    std::string parameters;
    std::string copies;
    std::string passed;
    for (const Argument& argument : arguments) {
      parameters += declaration_of(syntax, *argument.parameter);
      copies += fmt::format("    mut __own_{0} = {0}\n", argument.parameter->name.text);
      passed += fmt::format("{0}=__own_{0}, ", argument.parameter->name.text);
    }
    harness().add(fmt::format("async def {}({}) -> {}:\n{}    return await {}({})\n", name, parameters,
                              sources_.text(syntax[test.result].span), copies, test.name.text, passed),
                  origin_at(test.name.span));
    return name;
  }

  /// Ends the statement that `start` begins with the arguments, and then `end`.
  void add_call(std::string_view start, const Harness::Origin& origin, const std::vector<Argument>& arguments,
                std::string_view end) {
    harness().add(fmt::format("    {}(", start), origin);
    for (const Argument& argument : arguments) {
      harness().add(fmt::format("{}={}, ", argument.parameter->name.text, argument.value), argument.origin);
    }
    harness().add(fmt::format("){}\n", end), origin);
  }

  Argument fixture_argument(const ast::Parameter& parameter) const {
    const ast::Name name = parameter.name;
    return {&parameter, variable_of(name),
            origin_at(name.span, fmt::format("this is given the value of the fixture `{}`", name.text))};
  }
  static std::string variable_of(ast::Name fixture) { return fmt::format("__given_{}", fixture.text); }

  void add_case(const ast::Module& syntax, const ast::Function& test, const Variation& variation) {
    TestCase added{std::string(test.name.text), fmt::format("{}{}", kEntryPrefix, file_.cases.size()), variation.marks};
    std::vector<Argument> arguments;
    std::vector<ast::Name> needed;
    for (const auto& entry : autouse_) needed.push_back(entry.second);
    for (const ast::Parameter& parameter : test.parameters) {
      const std::string_view name = parameter.name.text;
      if (const auto given = variation.arguments.find(name); given != variation.arguments.end()) {
        arguments.push_back({&parameter, std::string(sources_.text(given->second)), origin_at(given->second)});
        added.parameters.emplace_back(name, arguments.back().value);
      } else if (!parameter.default_value || fixtures_.contains(name)) {
        arguments.push_back(fixture_argument(parameter));
        needed.push_back(parameter.name);
      }
    }
    const bool lends_to_task = test.is_async && std::ranges::any_of(test.parameters, &ast::Parameter::is_mut);
    std::string start = lends_to_task ? add_awaiting_caller(syntax, test, arguments) : std::string(test.name.text);
    std::string end;
    const auto wrap = [&](std::string_view call) {
      start.insert(0, call);
      end += ')';
    };
    if (test.is_async) wrap("__fixtures.wait(0, ");
    // An alias may stand for a `Result`, and the checker refuses any other type, whose value would go unheeded.
    const std::string_view result = sources_.text(syntax[test.result].span);
    if (result != "None" && result != "Unit") wrap("__fixtures.expect_ok(");

    const Harness::Origin origin =
        origin_at(test.name.span, "a test has no type parameters, and returns `None` or a `Result`");
    harness().add(fmt::format("def {}() -> None:\n", added.function), origin);
    Setup setup;
    for (const ast::Name name : needed) provide(name, Scope::Function, setup);
    add_call(start, origin, arguments, end);

    if (!variation.arguments.empty()) added.name += fmt::format("[{}]", variation.id);
    if (const size_t namesakes = names_[added.name]++; namesakes > 0) added.name += fmt::format("#{}", namesakes + 1);
    added.has_session = setup.has_session;
    added.has_workdir = setup.made.contains(kWorkdir) && !fixtures_.contains(kWorkdir);
    added.marks.names.insert(default_marks_.begin(), default_marks_.end());
    file_.cases.push_back(std::move(added));
  }

  /// Writes the setup of the fixture, after that of those that it needs. Its user lasts for `needed_for`.
  void provide(ast::Name name, Scope needed_for, Setup& setup) {
    const auto found = fixtures_.find(name.text);
    const Scope scope = found == fixtures_.end() ? Scope::Function : found->second.options.scope;
    if (found == fixtures_.end() && std::ranges::count(kBuiltinFixtures, name.text) == 0) {
      std::vector<std::string_view> known(std::begin(kBuiltinFixtures), std::end(kBuiltinFixtures));
      for (const auto& entry : fixtures_) known.push_back(entry.first);
      const std::string guess = did_you_mean(name.text, known);
      refuse(name, "there is no fixture `{}`")
          .hint(guess.empty() ? "declare it with `@fixture`, or give the parameter values with `@parametrize`" : guess);
    } else if (scope < needed_for && scope == Scope::Function) {
      refuse(name, "the fixture `{}` ends with each test, so one of a wider scope cannot use it");
    } else if (scope < needed_for) {
      refuse(name, "the fixture `{}` ends with each file, so a session fixture cannot use it");
    } else if (std::ranges::count(setup.making, name.text) != 0) {
      refuse(name, "the fixture `{}` needs itself");
    } else if (!setup.made.insert(name.text).second) {
      return;
    } else if (found == fixtures_.end()) {
      harness().add(fmt::format("    mut {} = __fixtures.enter(0, __fixtures.{}())\n", variable_of(name), name.text));
    } else {
      add_getter_call(found->second, setup);
    }
  }

  void add_getter_call(const Fixture& fixture, Setup& setup) {
    const ast::Name name = fixture.syntax->name;
    setup.has_session = setup.has_session || fixture.options.scope == Scope::Session;
    setup.making.push_back(name.text);
    std::vector<Argument> arguments;
    for (const ast::Parameter& parameter : fixture.parameters) {
      provide(parameter.name, fixture.options.scope, setup);
      arguments.push_back(fixture_argument(parameter));
    }
    setup.making.pop_back();
    add_call(fmt::format("mut {} = {}", variable_of(name), fixture.getter), origin_at(name.span), arguments, "");
  }

  Diagnostic& refuse(ast::Name name, fmt::format_string<std::string_view> message) {
    return diagnostics_.report(Code::Type, name.span, fmt::format(message, std::string_view(name.text)));
  }

  TestFile file_;
  const CollectOptions& options_;
  const SourceMap& sources_;
  Diagnostics& diagnostics_;
  std::map<std::string_view, Fixture> fixtures_;
  size_t helper_count_ = 0;
  std::map<std::string_view, ast::Name> autouse_;  ///< They are set up in the order of their names.
  std::set<std::string> default_marks_;
  std::map<std::string, size_t> names_;
};

std::optional<TestFile> read_tests(const std::string& path, const CollectOptions& options, SourceMap& sources,
                                   Diagnostics& diagnostics, const Console& console) {
  const auto manifest = modules::load_manifest(path, sources, diagnostics);
  const auto project = manifest ? modules::select_features(*manifest, options.features, diagnostics) : std::nullopt;
  if (!manifest || !project) return std::nullopt;
  modules::ModuleLoader loader(sources, diagnostics, *project);
  loader.prepare_for_tests({});
  std::vector<Source> all = sources_of(path, *manifest);
  for (Source& source : all) source.module = loader.add_entry(source.path, read_file(source.path));
  if (diagnostics.error_count() > 0) return std::nullopt;

  TestFile file{path, manifest->path.empty() ? "" : fs::weakly_canonical(manifest->path).string()};
  Collector collector(std::move(file), options, sources, diagnostics);
  for (const Source& source : all) collector.register_markers(loader[source.module]);
  for (const Source& source : all) collector.add_module(source, loader[source.module]);
  return collector.finish(loader[all.back().module], console);
}

}  // namespace

std::optional<TestFile> collect(const std::string& path, const CollectOptions& options, const Console& console) {
  SourceMap sources;
  Diagnostics diagnostics;
  std::optional<TestFile> file = read_tests(path, options, sources, diagnostics, console);
  if (diagnostics.error_count() == 0) return file;
  console.complain(render_text(diagnostics, sources, console.colour));
  return std::nullopt;
}

}  // namespace incan::driver::testing
