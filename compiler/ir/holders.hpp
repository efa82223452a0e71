#pragma once

#include <vector>

#include "incnsem/types.hpp"

namespace incan::ir {

/// For each type, those whose values can directly hold one of it.
using Holders = std::vector<std::vector<incnsem::TypeId>>;

/// As an item, a key or a field.
Holders holders_of(const incnsem::TypeTable& types);
/// For each type, whether it is one of `held` or can hold one at any depth.
std::vector<bool> with_holders(const Holders& holders, std::vector<incnsem::TypeId> held);

}  // namespace incan::ir
