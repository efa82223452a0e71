#pragma once

#include <map>
#include <memory>

#include "vm/vm.hpp"

namespace incan::vm {

class Machine;

/// A machine that outlives one run: it takes more code at any time, and its statics keep their values. The host drives
/// it by running the initialisers of statics.
class LiveProgram {
 public:
  LiveProgram(Writer& out, Writer& err, const Options& options);
  ~LiveProgram();

  /// Adds a verified module. Its types and statics are those already here that have the same identity. Gives its
  /// statics in their order of initialisation. Throws std::runtime_error if it defines one of them differently.
  std::vector<incnsem::StaticId> add(const incnsem::Module& module);

  const std::string& identity(incnsem::StaticId id) const { return module_.statics[id.index].identity; }
  bool has_value(incnsem::StaticId id) const;
  /// Runs the initialiser, even if the static has a value, and unless that fails gives it the result.
  std::optional<Failure> initialize(incnsem::StaticId id);

 private:
  std::vector<incnsem::TypeId> add_types(const incnsem::TypeTable& types);

  incnsem::Module module_;
  std::map<std::string, incnsem::StaticId> statics_;
  std::unique_ptr<Machine> machine_;
};

}  // namespace incan::vm
