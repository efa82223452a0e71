#include "compiler/ir/holders.hpp"

namespace incan::ir {

using incnsem::TypeId;

Holders holders_of(const incnsem::TypeTable& types) {
  Holders holders(types.size());
  for (TypeId id(0); id.index < types.size(); ++id.index) {
    const incnsem::Type& type = types[id];
    if (type.kind == incnsem::TypeKind::List || type.kind == incnsem::TypeKind::Dict) {
      for (const TypeId argument : type.arguments) holders[argument.index].push_back(id);
    }
    for (const incnsem::Fields& fields : types.variants(id)) {
      for (const TypeId field : fields) holders[field.index].push_back(id);
    }
  }
  return holders;
}

std::vector<bool> with_holders(const Holders& holders, std::vector<TypeId> held) {
  std::vector<bool> reached(holders.size());
  while (!held.empty()) {
    const uint32_t index = held.back().index;
    held.pop_back();
    if (!reached[index]) held.insert(held.end(), holders[index].begin(), holders[index].end());
    reached[index] = true;
  }
  return reached;
}

}  // namespace incan::ir
