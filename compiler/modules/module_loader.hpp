#pragma once

#include <map>
#include <set>
#include <span>

#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/source/source_map.hpp"
#include "compiler/syntax/ast.hpp"

namespace incan::modules {

using ModuleId = Id<struct ModuleTag>;

struct Module {
  std::string path;  ///< `main`, `db::models`, `std::math`
  std::string directory;
  FileId file;  ///< No id for a folder of standard modules that has no file of its own.
  bool standard = false;
  bool has_syntax_errors = false;
  /// Its `declarations` include those of the active features; `gated` keeps only the inactive blocks.
  ast::Module syntax;
  std::map<std::string_view, std::vector<std::string>> gates;  ///< The features that each gated public name needs.
  /// The `std.testing` decorators of each function, by the span of its name. They are no longer in `syntax`.
  std::map<Span, std::vector<ast::ExprId>> markers;
  /// An input of an interactive session, which may have statements, and sees the names of the input before it.
  bool interactive = false;
  ModuleId previous_input;
  ast::Block statements;
};

/// A library as the compiler reads it.
struct Archive {
  std::string interface;
  std::string bodies;  ///< Serialised Body IR. If it is empty, every function is left for the linker to find.
};

struct Package {
  std::string version;
  Archive archive;
  std::set<std::string> features;  ///< Those that its consumers turn on.
};

/// A `[dependencies]` entry, as `pub::` finds it.
struct PackageLink {
  std::string package;  ///< Empty if it cannot be used, and then:
  Diagnostic obstacle;  ///< What to report at an import of it.
};

struct Project {
  std::string source_root;
  std::set<std::string> features;  ///< The active ones.
  std::string package;             ///< While it is being baked, its name: its modules are then called `pub::NAME::…`.
  std::map<std::string, PackageLink, std::less<>> dependencies;
  std::map<std::string, Package, std::less<>> packages;  ///< By name, with those that they depend on.
};

/// Finds, reads and parses modules, each once and only when it is first asked for.
class ModuleLoader {
 public:
  ModuleLoader(SourceMap& sources, Diagnostics& diagnostics, Project project);
  const SourceMap& sources() const { return sources_; }

  /// The module `main`, whose text the caller has read.
  ModuleId add_entry(std::string path, std::string text);
  /// A module of the project's library, which is being baked. Reports a file that cannot be read.
  ModuleId add_library_file(const std::string& path);
  /// A module of a package, which has no source.
  ModuleId add_published(std::string name) { return modules_.add({.path = std::move(name)}); }
  /// An input of an interactive session. `path` is also its name.
  ModuleId add_input(std::string path, std::string text, ModuleId previous);
  /// Loads for `incan test`: the entry includes its `module tests:`, and each of these files ends with the text given.
  void prepare_for_tests(const std::map<std::string, std::string>& harnesses);
  bool is_testing() const { return testing_; }
  /// The module that `segments` name, starting where `import` does. No id, and no report, if there is none.
  ModuleId resolve(ModuleId importer, const ast::Import& import, std::span<const ast::Name> segments);
  /// `name` is "math", "core.list", or empty for `std` itself. No id if there is none.
  ModuleId standard(std::string_view name);
  /// The public standard module `parent.name`, if there is one.
  ModuleId standard_child(ModuleId parent, std::string_view name);

  const Module& operator[](ModuleId id) const { return modules_[id]; }

  const Project& project() const { return project_; }
  SourceMap& sources() { return sources_; }

 private:
  ModuleId load(const std::string& path, const std::string& stem, Span asked_at);
  ModuleId add(std::string name, SourceFile file);
  ModuleId load_below(const std::string& directory, std::span<const ast::Name> segments);
  std::string name_for(const std::string& stem);

  SourceMap& sources_;
  Diagnostics& diagnostics_;
  Project project_;
  Arena<ModuleId, Module> modules_;
  std::map<std::string, ModuleId, std::less<>> by_location_;  ///< By canonical path, or by `<std.name>`.
  std::set<std::string> names_;
  bool testing_ = false;
  std::map<std::string, std::string> harnesses_;  ///< By canonical path.
};

}  // namespace incan::modules
