#pragma once

#include <memory>

#include "compiler/checked/library.hpp"
#include "compiler/diagnostics/diagnostic.hpp"
#include "compiler/modules/module_loader.hpp"

namespace incan::check {

/// Checks the entry module and every module that it imports, and applies the language's rules. The result may go on to
/// later stages only if no error was reported. It keeps using `loader` and `diagnostics`.
std::unique_ptr<sem::Library> check_program(modules::ModuleLoader& loader, modules::ModuleId entry,
                                            Diagnostics& diagnostics);

struct Context;

/// A checked program that still knows its modules' names, as a bake needs.
class CheckedModules : public sem::Library {
 public:
  virtual Context& context() = 0;
};

/// As `check_program`, for the modules of a library and, if it has an id, an entry module.
std::unique_ptr<CheckedModules> check_modules(modules::ModuleLoader& loader,
                                              const std::vector<modules::ModuleId>& library, modules::ModuleId entry,
                                              Diagnostics& diagnostics);

}  // namespace incan::check
