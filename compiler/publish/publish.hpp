#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/modules/module_loader.hpp"
#include "incnsem/package/semantic_file.hpp"

// The compiler's half of a bake: what a package offers, what of that can run, and the code for it.
namespace incan::publish {

struct Request {
  std::vector<std::string> library_files;  ///< `lib.incn` first, then the other modules in order of path. May be empty.
  std::string main_file;                   ///< Empty if there is no `main` script.
  std::string root;                        ///< Of the project; stored paths are relative to it.
  bool embed_private = false;
};

/// A public declaration.
struct Declaration {
  std::string identity;  ///< `pub::shapes::circle::Circle::area`, with `#2` and so on for overloads.
  std::string name;
  std::string group;      ///< Its array under the manifest's `exports`; empty for a method or a default.
  std::string signature;  ///< As source spells it.
  incnsem::Coverage coverage = incnsem::Coverage::Covered;
  std::string obstacle;                   ///< What an uncovered one needs. A private name must be shown, never stored.
  std::vector<std::string> requirements;  ///< The public declarations that it uses directly.
};

struct Published {
  ir::Program program;  ///< Holds only what its `exports`, its statics and its `main` reach.
  std::vector<Declaration> declarations;
  modules::Archive archive;
  modules::Archive native;  ///< The whole library, private bodies included.
};

/// The loader's project has the package's name as `package`. Nothing if an error was reported.
std::optional<Published> publish(modules::ModuleLoader& loader, const Request& request, Diagnostics& diagnostics);

}  // namespace incan::publish
