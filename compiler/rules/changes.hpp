#pragma once

#include <map>

#include "compiler/rules/writes.hpp"

namespace incan::rules {

/// A function's parameter, by position.
using Slot = std::pair<sem::FunctionId, size_t>;

/// The parameter that an argument goes to; nothing where the body that runs is not known, and so may change it.
std::optional<Slot> slot_of(const BodyMap& map, const Write& write);

/// Which marked parameters a call changes: the least solution, since functions forward them to one another.
class Changes {
 public:
  explicit Changes(const std::vector<BodyMap>& bodies);

  /// Where the parameter is changed, if it is.
  std::optional<Span> find(const Slot& slot) const;

 private:
  void add(const Slot& slot, Span span);
  void scan(const BodyMap& map);

  std::map<Slot, Span> changed_;
  std::map<Slot, std::vector<std::pair<Slot, Span>>> forwarders_;
  std::vector<Slot> pending_;
};

}  // namespace incan::rules
