#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "vm/interpreter/meter.hpp"
#include "vm/interpreter/routine.hpp"
#include "vm/interpreter/stack_memory.hpp"
#include "vm/library/digests.hpp"
#include "vm/library/regexes.hpp"
#include "vm/values/store.hpp"
#include "vm/vm.hpp"

namespace incan::vm {

struct StaticCell {
  enum class State : uint8_t { Unset, Ready, Lent };
  State state = State::Unset;
  bool lent_to_calls = false;  ///< Otherwise a cell that is Ready stays so, and needs no more checks.
  std::vector<Word> words;

  Address value() { return reinterpret_cast<Address>(words.data()); }
};

Failure::Kind failure_kind(Raised::Kind kind);

/// All the state of one run: a module linked to its layouts, statics and threaded code, and a stack.
class Machine {
 public:
  Machine(const incnsem::Module& module, Writer& out, Writer& err, const Options& options);
  ~Machine();

  /// Runs a function that takes at most the one argument, which stays the caller's. Unless it fails, `result` owns the
  /// function's value.
  std::optional<Failure> call(incnsem::FunctionId id, Address argument, std::vector<Word>& result);
  std::optional<Failure> initialize_statics();
  /// Takes in what was appended to the module since.
  void grow();
  /// Whether memory has run out, after which nothing may be released.
  bool is_exhausted() const { return exhausted_; }
  /// Releases statics, constants and cycles, and counts the heap values that remain.
  size_t shut_down();

  Routine& routine(incnsem::FunctionId id);
  /// Threads the routine unless that is done.
  void link(Routine& routine);
  /// Null for the host's own ops.
  Routine* routine_at(const Op* op) const;
  /// Makes room for a frame that ends at `end`, or raises if the calls are nested too deeply.
  void extend_stack(const std::byte* end);

  const incnsem::Module& module() const { return module_; }
  StaticCell& cell(incnsem::StaticId id) { return statics_[id.index]; }
  /// The shared object of a string or bytes constant.
  Object* constant_object(incnsem::ConstantId id);
  void print(std::string_view line) { write_line(out_, line); }
  void print_error(std::string_view line) { write_line(err_, line); }
  const std::vector<incnsem::FunctionId>& executed() const { return executed_; }
  bool is_interrupted() const;

  /// Where the program is. Handlers record it before anything that may raise.
  const Op* op = nullptr;
  Address frame = nullptr;
  Address stack_limit = nullptr;
  Store store;
  Meter meter;
  Watcher* watcher;
  /// The message of the failure that the last catching call caught, until the call's next op takes it.
  std::optional<std::string> caught;
  TaskObserver* task_observer;
  bool skip_waits;
  Digests digests;
  Regexes regexes;
  ProviderPort* providers;

 private:
  std::optional<Failure> run();
  void write_line(Writer& writer, std::string_view line);

  const incnsem::Module& module_;
  Writer& out_;
  Writer& err_;
  Interruption* interruption_;
  size_t max_call_depth_;
  StackMemory stack_;
  std::deque<StaticCell> statics_;
  std::vector<Object*> constants_;
  std::vector<std::unique_ptr<Routine>> routines_;
  std::map<const Op*, Routine*> routines_by_code_;
  std::vector<incnsem::FunctionId> executed_;
  std::string line_;
  bool exhausted_ = false;
};

}  // namespace incan::vm
