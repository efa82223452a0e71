#pragma once

#include <map>
#include <string>
#include <vector>

#include "receipts/operation_receipt.hpp"
#include "vm/providers/authority.hpp"
#include "vm/providers/port.hpp"
#include "vm/providers/system.hpp"

namespace incan::vm {

/// Hears of each provider operation, once it is over.
class OperationObserver {
 public:
  virtual ~OperationObserver() = default;
  /// `receipt` is null if the operation leaves none, and `answer` if it ends the run.
  virtual void performed(const ProviderCall& call, const receipts::OperationReceipt* receipt, const Value* answer) = 0;
};

struct ProviderSetup {
  embed::Authority authority{embed::Authority::Mode::Permissive};
  std::vector<std::string> arguments;        ///< The program's.
  std::map<std::string, embed::Host> hosts;  ///< By the operation's dotted name.
  bool has_system = true;                    ///< Whether the built-in providers are there.
  OperationObserver* observer = nullptr;
  std::function<bool()> is_interrupted;  ///< Whether a read or write that a signal has cut short is given up.
};

/// Performs one run's operations for real, each after its authority is decided.
class Providers final : public ProviderPort {
 public:
  explicit Providers(ProviderSetup setup);

  bool serves(const incnsem::ProviderOperation& operation) const override;
  Value perform(const ProviderCall& call) override;

 private:
  Value perform_builtin(const ProviderCall& call, const SystemOperation& operation);
  Value perform_hosted(const ProviderCall& call, const embed::Host& host);
  /// Throws the denial, if there is one.
  void authorize(const ProviderCall& call, receipts::OperationReceipt& receipt, const std::string& capability,
                 const std::vector<Need>& needs);
  [[noreturn]] void deny(const ProviderCall& call, receipts::OperationReceipt& receipt, const std::string& capability,
                         const std::vector<Need>& needs, std::string_view reason);
  /// Reports the operation, and gives its answer unless there is a `fault`.
  Value conclude(const ProviderCall& call, receipts::OperationReceipt& receipt, Value answer,
                 std::optional<std::string> fault);
  void report(const ProviderCall& call, receipts::OperationReceipt& receipt, const Value* answer);

  Gatekeeper gatekeeper_;
  std::map<std::string, embed::Host> hosts_;
  bool has_system_;
  OperationObserver* observer_;
  System system_;
  uint64_t receipt_count_ = 0;
};

}  // namespace incan::vm
