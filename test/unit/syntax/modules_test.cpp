#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "compiler/modules/manifest.hpp"
#include "test/unit/syntax/parsing.hpp"

namespace incan::test {
namespace {

namespace fs = std::filesystem;
using namespace modules;

/// A temporary directory of files.
class Workspace {
 public:
  Workspace() { REQUIRE(mkdtemp(root.data()) != nullptr); }
  ~Workspace() { fs::remove_all(root); }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  void write(const std::string& name, std::string_view text = "") const {
    fs::create_directories(fs::path(root + '/' + name).parent_path());
    std::ofstream(root + '/' + name) << text;
  }
  std::optional<Manifest> manifest(std::string_view text) {
    write("loaf.toml", text);
    return load_manifest(root, sources, diagnostics);
  }

  std::string root = fs::temp_directory_path() / "incan-modules-XXXXXX";
  SourceMap sources;
  Diagnostics diagnostics;
};

ModuleId import(ModuleLoader& loader, ModuleId importer, const std::string& path) {
  const Parsed parsed("import " + path);
  const ast::Import& import = parsed.result.module.declarations.imports.at(0);
  return loader.resolve(importer, import, import.path);
}

}  // namespace

TEST_CASE_FIXTURE(Workspace, "modules are sought beside the importer, then in the source root") {
  for (const char* name : {"main.incn", "util.incn", "only.incan", "db/mod.incn", "db/__init__.incn", "db/util.incn",
                           "db/deep/__init__.incn"}) {
    write(std::string("src/") + name);
  }
  ModuleLoader loader(sources, diagnostics, {root + "/src"});
  const ModuleId entry = loader.add_entry(root + "/src/main.incn", "");
  const auto name = [&](ModuleId from, const std::string& path) {
    const ModuleId found = import(loader, from, path);
    return found ? loader[found].path : "none";
  };
  const ModuleId db = import(loader, entry, "db");
  REQUIRE(db);
  CHECK(sources[loader[db].file].path == root + "/src/db/mod.incn");
  CHECK(name(db, "util") == "db::util");
  CHECK(name(db, "only") == "only");
  CHECK(name(db, "crate.util") == "util");
  CHECK(name(db, "..util") == "util");
  CHECK(name(import(loader, db, "deep"), "super::super::util") == "util");
  CHECK(name(import(loader, db, "util"), "util") == "util");
  CHECK(name(entry, "missing") == "none");
  CHECK(import(loader, db, "..main") == entry);
  CHECK(import(loader, entry, "db::util") == import(loader, db, "util"));
  CHECK(diagnostics.size() == 0);
}

TEST_CASE_FIXTURE(Workspace, "no two modules share a name") {
  write("main.incn", "def");
  ModuleLoader loader(sources, diagnostics, {});
  const ModuleId other = import(loader, loader.add_entry(root + "/app.incn", ""), "main");
  CHECK(loader[other].path == "crate::main");
  CHECK(loader[other].has_syntax_errors);
}

TEST_CASE_FIXTURE(Workspace, "standard modules") {
  ModuleLoader loader(sources, diagnostics, {});
  const ModuleId entry = loader.add_entry("main.incn", "");
  const ModuleId math = import(loader, entry, "std.math");
  CHECK(loader[math].path == "std::math");
  CHECK(loader.standard_child(loader.standard(""), "math") == math);
  CHECK(import(loader, entry, "std.math.prelude") == math);
  CHECK(loader.standard_child(loader.standard("serde"), "json") == loader.standard("serde.json"));
  CHECK_FALSE(import(loader, entry, "std.nothing"));
  CHECK_FALSE(import(loader, entry, "std.core.list"));
  CHECK_FALSE(loader.standard_child(loader.standard(""), "core"));
  CHECK(loader[import(loader, math, "std.core.list")].standard);
}

TEST_CASE_FIXTURE(Workspace, "active feature blocks join the module in source order") {
  ModuleLoader loader(sources, diagnostics, {.features = {"a"}});
  const ModuleId entry = loader.add_entry(
      "main.incn", "when feature(\"a\"):\n  const X = 1\n  when feature(\"b\"):\n    const Y = 2\nconst Z = 3\n");
  CHECK(syntax::print(loader[entry].syntax) == "(const X 1)\n(const Z 3)\n(when a b (const Y 2))");
}

TEST_CASE_FIXTURE(Workspace, "only the project's sources may re-export") {
  ModuleLoader(sources, diagnostics, {root + "/lib"}).add_entry(root + "/lib/a.incn", "pub from b import c");
  CHECK(diagnostics.size() == 0);
  ModuleLoader(sources, diagnostics, {root + "/lib"}).add_entry(root + "/tests/a.incn", "pub from b import c");
  CHECK(diagnostics.size() == 1);
}

TEST_CASE_FIXTURE(Workspace, "the nearest manifest is found by walking upward") {
  write("src/db/a.incn");
  const std::string start = root + "/src/db/a.incn";
  CHECK(load_manifest(start, sources, diagnostics).value().source_root == root + "/src/db");

  write("incan.toml", "[project]\nname = \"old\"\n[project.scripts]\nmain = \"src/db/a.incn\"");
  const Manifest old = load_manifest(start, sources, diagnostics).value();
  CHECK(old.name == "old");
  CHECK(old.root == root);
  CHECK(old.source_root == root + "/src");
  CHECK(old.scripts.at("main") == start);

  const Manifest chosen = manifest("[build]\nsource-root = \"src/db/\"").value();
  CHECK(chosen.path == root + "/loaf.toml");
  CHECK(chosen.source_root == root + "/src/db");
}

TEST_CASE_FIXTURE(Workspace, "a relative start gives relative paths") {
  write("src/a.incn");
  write("loaf.toml");
  const fs::path before = fs::current_path();
  fs::current_path(root + "/src");
  const std::optional<Manifest> found = load_manifest("a.incn", sources, diagnostics);
  fs::current_path(before);
  CHECK(found.value().root == "..");
  CHECK(found.value().source_root == "../src");
}

TEST_CASE_FIXTURE(Workspace, "features follow the flags") {
  const Manifest project =
      manifest(
          "[dependencies]\nd = { path = \"../d\", optional = true }\n"
          "[project.features]\ndefault = [\"a\"]\na = [\"b\", \"dep:d\"]\nb = [\"a\"]\nextra = []\n"
          "c = { includes = [\"extra\"], dependency-features = { d = [\"x\"] } }\n")
          .value();
  using Names = std::set<std::string>;
  const auto active = [&](const FeatureFlags& flags) {
    return select_features(project, flags, diagnostics).value().features;
  };
  CHECK(project.dependencies.at("d").optional);
  CHECK(project.features.at("c") == std::vector<std::string>{"extra", "d/x"});
  CHECK(active({}) == Names{"default", "a", "b"});
  CHECK(active({.no_default_features = true}).empty());
  CHECK(active({.features = {"c,b"}, .no_default_features = true}) == Names{"a", "b", "c", "extra"});
  CHECK(active({.all_features = true}).size() == 5);
  CHECK_FALSE(select_features(project, {.features = {"extar"}}, diagnostics));
  CHECK(diagnostics.sorted().at(0).hints.at(0) == "did you mean `extra`?");
}

TEST_CASE_FIXTURE(Workspace, "a faulty manifest is reported at its line") {
  for (const char* text :
       {"[project]\nname = ", "[project]\nname = 3", "\nproject = 1", "[project.features]\na = [\"b\"]",
        "[project.features]\na = [1]", "[project.features]\na = [\"dep:b\"]", "[dependencies]\nd = \"1\"",
        "[project.scripts]\nmain = \"src/lib.incn\"", "[build]\nsource-root = \"nowhere\""}) {
    CAPTURE(text);
    diagnostics.truncate(0);
    CHECK_FALSE(manifest(text));
    REQUIRE(diagnostics.size() == 1);
    const Span span = diagnostics.sorted()[0].span;
    CHECK(sources.position(span.file, span.start).line == 2);
  }
}

}  // namespace incan::test
