#pragma once

#include <cstdint>
#include <string>

namespace incan {

/// What every reader of a stored format says of a version that it does not know.
inline std::string unsupported_version(uint64_t found, uint64_t supported) {
  return "unsupported version " + std::to_string(found) + "; this toolchain reads " + std::to_string(supported) +
         (found > supported ? ", so a newer incan is needed" : "");
}

}  // namespace incan
