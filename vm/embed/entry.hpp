#pragma once

#include "incnsem/bytecode.hpp"
#include "vm/providers/providers.hpp"

// A typed call. Its arguments come in, and its result goes out, as provider operations do. So they are checked and
// converted by the same code, and a recording can replay the call.
namespace incan::vm {

/// Gives the module a `main` that asks for each of the function's arguments, calls it, and hands over its result.
void make_entry(incnsem::Module& module, const incnsem::Entry& function);

/// Answers the operations of such a `main`, and passes all others on.
class EntryPort final : public ProviderPort {
 public:
  EntryPort(const Value::List& arguments, ProviderPort& others, OperationObserver& observer)
      : arguments_(arguments), others_(others), observer_(observer) {}

  bool serves(const incnsem::ProviderOperation& operation) const override;
  Value perform(const ProviderCall& call) override;

  Value result;

 private:
  const Value::List& arguments_;
  ProviderPort& others_;
  OperationObserver& observer_;
  size_t next_argument_ = 0;
};

}  // namespace incan::vm
