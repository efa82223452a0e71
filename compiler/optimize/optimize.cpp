#include "compiler/optimize/optimize.hpp"

namespace incan::optimize {

void optimize(ir::Program& /*program*/) {}

}  // namespace incan::optimize
