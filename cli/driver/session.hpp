#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "cli/driver/codegen.hpp"
#include "cli/driver/packages/dependencies.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/modules/manifest.hpp"
#include "incnsem/package/linker.hpp"

namespace incan::sem {
struct Program;
}

namespace incan::driver {

/// The program that a command works on.
struct Input {
  std::string path = ".";           ///< A source file, or a folder of a project.
  std::optional<std::string> code;  ///< Source given on the command line; it belongs to the project at `path`.
  modules::FeatureFlags features;
  std::optional<std::string> text;                      ///< Stands in for what the file at `path` holds.
  std::function<void(const sem::Program&)> on_checked;  ///< Sees the declarations, if they have no errors.
  bool native = false;  ///< For the legacy backend, which takes the whole of each package.
  /// For a command that puts the program together itself: makes its entry module, and says which code is to be run.
  std::function<modules::ModuleId(modules::ModuleLoader&)> load_entry;
  std::function<void(sem::Program&)> choose_roots;
};

/// Why a program that checks cannot be started.
struct EntryFault {
  std::string message;
  Span span;
};

/// A checked program, as monomorphic Body IR.
struct Analysis {
  ir::Program program;
  FileId entry;
  std::string project_root;
  std::optional<EntryFault> entry_fault;
  std::string project_name;  ///< Empty if there is none, as is the version.
  std::string project_version;
  std::set<std::string> features;
  /// The trees that it was made from, which take a while to free.
  std::shared_ptr<const void> front_end;
};

/// Takes source through the front end, and keeps the text and diagnostics of all that it read.
class Session {
 public:
  /// The file, the code, or the project's `main` script. Nothing if an error was reported.
  std::optional<Analysis> analyse(const Input& input);
  /// As `analyse`, but also reports a program that cannot be started.
  std::optional<Analysis> analyse_runnable(const Input& input);
  /// Reports on the file, or on all the project's scripts and its library.
  void check(const Input& input);
  /// Takes the program last analysed to bytecode, with what it needs of its packages. Nothing if one of them cannot
  /// give that, which is reported.
  std::optional<incnsem::Linked> link(ir::Program& program, CodegenOptions options);
  /// The warnings about bakes that are older than their source, which even a command that runs the program shows.
  const std::string& stale_packages() const { return stale_packages_; }

  const SourceMap& sources() const { return sources_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  Diagnostics& diagnostics() { return diagnostics_; }

 private:
  struct Workspace {
    modules::Manifest manifest;
    modules::Project project;
    const Input* input = nullptr;
  };

  std::optional<Workspace> open(const Input& input, Need need);
  std::optional<Analysis> analyse_file(const Workspace& workspace, const std::string& path, Diagnostics& diagnostics);
  std::optional<Analysis> analyse_text(const Workspace& workspace, std::string path, std::string text,
                                       Diagnostics& diagnostics);

  SourceMap sources_;
  Diagnostics diagnostics_;
  incnsem::Catalog packages_;
  std::vector<std::string> imported_packages_;
  std::string stale_packages_;
};

}  // namespace incan::driver
