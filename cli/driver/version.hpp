#pragma once

#include <string_view>

namespace incan::driver {

/// The project's version in meson.build.
constexpr std::string_view kVersion = INCAN_VERSION;

}  // namespace incan::driver
