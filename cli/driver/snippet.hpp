#pragma once

#include <string>

namespace incan::driver {

/// Makes a program of the code given to `incan run -c`. Unless it declares `main`, its statements become the body of
/// one, and its imports and declarations stay outside.
std::string complete_snippet(const std::string& code);

}  // namespace incan::driver
