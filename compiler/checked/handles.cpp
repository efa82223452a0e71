#include "compiler/checked/handles.hpp"

namespace incan::sem {

bool is_standard_type(const Program& program, TypeId type, std::string_view path, std::string_view name) {
  if (program.types.kind(type) != TypeKind::Nominal) return false;
  const Decl& decl = program.decl_of(type);
  const Module& module = program.modules[decl.module];
  return decl.name == name && module.standard && module.path == path;
}

}  // namespace incan::sem
