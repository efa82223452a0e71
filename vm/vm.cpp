#include "vm/vm.hpp"

#include "vm/interpreter/machine.hpp"
#include "vm/providers/calls.hpp"

namespace incan::vm {
namespace {

Address address_of(std::vector<Word>& value) { return reinterpret_cast<Address>(value.data()); }

/// Runs one of the entry's describing functions. A failure goes to `outcome`.
std::string describe(Machine& machine, incnsem::FunctionId describer, Address value, Outcome& outcome) {
  std::vector<Word> result;
  outcome.failure = machine.call(describer, value, result);
  if (outcome.failure) return {};
  String* text = at<String*>(address_of(result));
  std::string copy(text->view());
  machine.store.release(text);
  return copy;
}

void run_main(Machine& machine, const Options& options, Outcome& outcome) {
  const incnsem::Entry& entry = machine.module().entry;
  std::vector<Word> result;
  outcome.failure = machine.initialize_statics();
  if (!outcome.failure) outcome.failure = machine.call(entry.main, nullptr, result);
  if (outcome.failure) return;

  const Layout& layout = machine.store.layout(machine.module().functions[entry.main.index].result);
  Address value = address_of(result);
  if (entry.describe_error && layout.kind == TypeKind::Enum &&
      at<Word>(layout.boxed() ? contents(at<Object*>(value)) : value) == incnsem::kErrVariant) {
    outcome.error = describe(machine, entry.describe_error, value, outcome);
  }
  if (entry.describe && options.describe_result && !outcome.failure) {
    outcome.result = describe(machine, entry.describe, value, outcome);
  }
  if (!machine.is_exhausted()) machine.store.release(layout.shape, value);
}

}  // namespace

Outcome run(const incnsem::Module& module, Writer& out, Writer& err, const Options& options) {
  Outcome outcome{.failure = find_missing_host(module, options.providers)};
  if (outcome.failure) return outcome;
  try {
    Machine machine(module, out, err, options);
    run_main(machine, options, outcome);
    outcome.executed = machine.executed();
    const size_t left_alive = machine.shut_down();
    if (!machine.is_exhausted()) outcome.leaked_values = left_alive;
  } catch (const Raised& raised) {  // From linking or releasing, outside any frame.
    outcome.failure = Failure{failure_kind(raised.kind), raised.message};
  } catch (const std::bad_alloc&) {
    outcome.failure = Failure{.message = std::string(kOutOfMemoryMessage)};
  }
  return outcome;
}

}  // namespace incan::vm
