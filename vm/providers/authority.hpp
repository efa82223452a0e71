#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/incan_vm.hpp"

namespace incan::vm {

/// What an operation wants to touch, in one dimension of a capability's scope.
struct Need {
  std::string dimension;
  std::string value;  ///< As the program gave it.
  /// For a path whose last part is a symbolic link: whether the operation acts on what the link leads to.
  bool follows_link = true;
};

/// The absolute path, free of `..` and links, at which the system would arrive. Parts that do not exist are kept.
/// Nothing if that cannot be told.
std::optional<std::string> locate(std::string_view path, bool follow_last_link);

/// Decides requests. The paths in grants are located once, so nothing that the program does can move them.
class Gatekeeper {
 public:
  explicit Gatekeeper(embed::Authority authority);

  embed::Authority::Mode mode() const { return authority_.mode; }
  /// `not_granted`, `outside_ceiling` or `out_of_scope`; empty if the request is allowed.
  std::string_view denial(std::string_view capability, std::vector<Need> needs) const;
  /// The capabilities that are granted and lie under the ceiling.
  std::vector<std::string> effective_grants() const;
  std::optional<std::vector<std::string>> ceiling() const;

 private:
  embed::Authority authority_;
};

/// The argument of `--allow` that would grant the request, quoted for a shell if need be.
std::string grant_for(std::string_view capability, const std::vector<Need>& needs);

}  // namespace incan::vm
