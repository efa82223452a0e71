#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "incnsem/bytecode.hpp"
#include "incnsem/task_events.hpp"

namespace incan::vm {

/// Where a program's output goes. The VM opens no stream itself.
class Writer {
 public:
  virtual ~Writer() = default;
  /// Delivers and flushes the bytes, or says why it could not, which ends the run. Each `print` is one call, and its
  /// bytes end with the line feed.
  virtual std::optional<std::string> write(std::string_view bytes) = 0;
};

/// Hears what happens to each task, as it happens.
class TaskObserver {
 public:
  virtual ~TaskObserver() = default;
  virtual void observe(const incnsem::TaskEvent& event) = 0;
};

/// A run that reaches one of these ends with a failure that the program cannot catch.
struct Limits {
  /// Instructions. Each stretch between two jump targets is charged whole as it is entered, so the count is the same
  /// on every machine.
  std::optional<uint64_t> steps;
  std::optional<size_t> memory_bytes;             ///< Of values and call frames.
  std::optional<std::chrono::milliseconds> time;  ///< By the wall clock, sleeps included.
};

class Interruption;
class ProviderPort;
class Watcher;

struct Options {
  /// Whether to fill `Outcome::result`, which runs the result's `__str__` if it has one.
  bool describe_result = true;
  size_t max_call_depth = 250'000;
  size_t max_stack_bytes = size_t{1} << 30;  ///< Address space. The run takes less if the system refuses it.
  Limits limits;
  TaskObserver* task_observer = nullptr;
  /// Whether sleeping takes no real time. The program cannot tell, since tasks run on a virtual clock.
  bool skip_waits = false;
  ProviderPort* providers = nullptr;  ///< Without one, a program that has effects besides printing is refused.
  Watcher* watcher = nullptr;         ///< A run without one pays nothing for the possibility.
  Interruption* interruption = nullptr;
};

struct TraceFrame {
  std::string function;
  std::string file;  ///< Empty for generated code.
  incnsem::Location location;
  size_t repeats = 1;  ///< How many times in a row this frame stood in the trace.
};

/// Looks at a running program from time to time, and may stop it.
class Watcher {
 public:
  virtual ~Watcher() = default;
  /// The stack is as in a traceback. A message ends the run with that failure, which the program cannot catch.
  virtual std::optional<std::string> inspect(const std::vector<TraceFrame>& stack) = 0;

  /// Any thread may set this. The machine calls `inspect` at its next call or loop turn, and then clears it.
  std::atomic<bool> due = false;
  bool at_every_instruction = false;  ///< Answers `due` sooner, and runs more slowly.
};

struct Failure {
  enum class Kind : uint8_t {
    Program,  ///< The program failed, or reached one of the VM's own limits.
    Stream,   ///< A writer refused its bytes.
    StepLimit,
    MemoryLimit,
    TimeLimit,
    MissingHost,  ///< Nothing serves a provider operation that the program may perform.
    Denied,       ///< A provider operation lacked authority.
    Provider,     ///< A host failed.
    Interrupted,
  };
  Kind kind = Kind::Program;
  std::string message;
  std::vector<TraceFrame> traceback;  ///< Outermost first, with inlined frames and without hidden ones.
};

struct Outcome {
  std::optional<Failure> failure;
  std::string result;                         ///< The text of `main`'s result.
  std::optional<std::string> error;           ///< When `main` returned `Err(e)`: the Debug text of `e`.
  std::vector<incnsem::FunctionId> executed;  ///< The functions that ran, in order of first call.
  /// Heap values still alive after everything was released, which is a fault in the compiler or the VM. A run that was
  /// interrupted or ran out of memory releases nothing, and counts none. The memory is returned all the same.
  size_t leaked_values = 0;
};

/// Initialises the statics and runs `main`. The module must have passed `incnsem::verify`, and have a `main`. Runs
/// share no state, so several may use one module at once.
Outcome run(const incnsem::Module& module, Writer& out, Writer& err, const Options& options = {});

}  // namespace incan::vm
