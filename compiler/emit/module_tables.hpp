#pragma once

#include <map>
#include <tuple>

#include "compiler/ir/program.hpp"
#include "compiler/source/source_map.hpp"
#include "incnsem/bytecode.hpp"

namespace incan::emit {

/// Fills the tables that all the functions of a module share, in order of first use.
class ModuleTables {
 public:
  ModuleTables(incnsem::Module& module, const SourceMap& sources) : module_(module), sources_(sources) {}

  incnsem::TypeTable& types() { return module_.types; }
  incnsem::ConstantId constant(const ir::Constant& constant);
  /// Code from the standard library gets none, since tracebacks never show it.
  incnsem::Location location(Span span);

 private:
  /// Floats go by their bits, which tells the two zeros apart and lets NaN equal itself.
  using ConstantKey = std::tuple<ir::TypeId, Int128, uint8_t, std::string>;

  incnsem::Module& module_;
  const SourceMap& sources_;
  std::map<ConstantKey, incnsem::ConstantId> constants_;
  std::map<FileId, incnsem::SourceId> files_;
};

}  // namespace incan::emit
