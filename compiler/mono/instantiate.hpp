#pragma once

#include "compiler/mono/worklist.hpp"

namespace incan::mono {

struct Instance {
  sem::Callee callee;
  Origin origin;
  bool is_user_code = false;
  std::vector<ir::FunctionId> bodies;  ///< What each body of the generic function becomes.
};

/// The monomorphic form of `body`, which is one of `generic`. Asks the worklist for all that it mentions.
ir::Body instantiate_body(Worklist& worklist, const Instance& instance, const ir::GenericFunction& generic,
                          ir::Body body);

}  // namespace incan::mono
