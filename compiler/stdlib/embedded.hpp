#pragma once

#include <span>
#include <string_view>

namespace incan::stdlib {

struct EmbeddedModule {
  std::string_view name;  ///< `core.list` for core/list.incn.
  std::string_view text;
};

/// The source of the standard library, sorted by name. `embed.py` generates the definition.
std::span<const EmbeddedModule> embedded_modules();

}  // namespace incan::stdlib
