#pragma once

#include <functional>
#include <optional>
#include <string>

#include "incnsem/provider_operation.hpp"
#include "vm/incan_vm.hpp"
#include "vm/vm.hpp"

namespace incan::vm {

using embed::Value;

struct ProviderCall {
  incnsem::ProviderOperation operation;
  Value::List arguments;
  std::function<TraceFrame()> site;  ///< The call in the user's code. Finding it walks the stack.
  /// Why an answer is not of the type that the program expects, if it is not.
  std::function<std::optional<std::string>(const Value&)> misfit;
};

/// Ends the run. The program cannot catch it.
struct ProviderFault {
  Failure::Kind kind;
  std::string message;
};

/// Where a run's effects go, printing aside.
class ProviderPort {
 public:
  virtual ~ProviderPort() = default;
  virtual bool serves(const incnsem::ProviderOperation& operation) const = 0;
  /// Of an operation that it serves. Gives an answer that fits, or throws ProviderFault.
  virtual Value perform(const ProviderCall& call) = 0;
};

}  // namespace incan::vm
