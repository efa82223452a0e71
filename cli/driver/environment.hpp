#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

namespace incan::driver {

/// A variable that is not set counts as empty.
inline std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// `$INCAN_HOME`, or else `~/.incan`. Empty if there is neither.
inline std::string incan_home() {
  const std::string own(environment("INCAN_HOME"));
  const std::string home(environment("HOME"));
  return own.empty() && !home.empty() ? home + "/.incan" : own;
}

}  // namespace incan::driver
