#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "cli/driver/session.hpp"
#include "incnsem/types.hpp"

namespace incan::driver {

/// What keeps a comparison from being made.
class ShadowObstacle : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ShadowRequest {
  Input input;
  std::string function;
  std::vector<std::string> arguments;
};

/// One call that both routes can make.
struct ShadowCall {
  Input input;  ///< The module, with a `main` added that makes the call.
  std::string source_identity;
  std::string profile_identity;
  incnsem::Type result;
  std::string project_root;
};

/// Checks the module, the function and the arguments, and runs nothing. Throws ShadowObstacle.
ShadowCall prepare_call(const ShadowRequest& request);

/// The first error, with its place.
std::string first_error(const Session& session);

}  // namespace incan::driver
