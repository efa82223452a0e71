#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace incan::incnsem {

/// A capability or a function, and the byte range of its name where it is declared.
struct Declared {
  std::string name;  ///< With its module, and dots between: `mail.send`.
  uint32_t start = 0;
  uint32_t end = 0;
  bool in_package = false;  ///< Then the name starts with the package's.
};

/// What the first operand of `provider_call` and `provider_require` says.
struct ProviderOperation {
  Declared function;
  /// The rest is empty for a built-in operation, which is only named: the VM knows its capability better than to take a
  /// package's word for it.
  Declared capability;
  std::vector<std::string> required;  ///< Capabilities that must be granted too.
  std::vector<std::string> parameters;
  std::vector<std::string> scope;  ///< The capability's dimensions. Each is read from the parameter of its name.

  bool is_builtin() const { return capability.name.empty(); }
};

/// One line for each member, with spaces between a line's words.
std::string to_descriptor(const ProviderOperation& operation);
std::optional<ProviderOperation> parse_descriptor(std::string_view descriptor);

struct BuiltinCapability {
  std::string_view name;
  std::string_view dimension;  ///< Of its scope, if it has one.
};

inline constexpr BuiltinCapability kBuiltinCapabilities[] = {
    {"host.fs.read", "path"},   {"host.fs.write", "path"}, {"host.env.read", "name"},
    {"host.env.write", "name"}, {"host.clock.read", ""},   {"host.random.read", ""},
};

/// Null if there is none of that name.
const BuiltinCapability* find_builtin_capability(std::string_view name);

}  // namespace incan::incnsem
