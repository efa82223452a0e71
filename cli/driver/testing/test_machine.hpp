#pragma once

#include "cli/driver/ctrl_c.hpp"
#include "cli/driver/testing/runner.hpp"
#include "cli/driver/watching.hpp"
#include "vm/live_program.hpp"
#include "vm/providers/providers.hpp"

namespace incan::sem {
struct Program;
}

namespace incan::driver::testing {

/// Runs the harnesses of test files, one file after another. A module that several of them import has its statics
/// once. Each step gives what went wrong in it, or else nothing.
class TestMachine {
 public:
  /// Only a timed machine can stop code that has run out of time.
  TestMachine(const RunOptions& options, bool is_timed, vm::Interruption& interruption);

  /// Compiles the file, and initialises the statics that are new.
  std::string load(const TestFile& file, const std::function<void(const std::string&)>& warn);
  /// Runs a function of the harness that was loaded last.
  std::string call(std::string_view entry, std::optional<Duration> timeout);
  /// A fixture whose teardown fails does not keep the others from theirs.
  std::string tear_down(Scope scope, std::optional<Duration> timeout);
  /// What has been printed since it was last taken.
  std::string take_output() { return capture_.take(); }
  /// Then it can run no more, not even teardowns.
  bool was_interrupted() const { return was_interrupted_; }

 private:
  using Clock = std::chrono::steady_clock;

  /// Keeps the start of what a test prints.
  class Capture final : public vm::Writer {
   public:
    std::optional<std::string> write(std::string_view bytes) override;
    std::string take();

   private:
    std::string text_;
    bool is_cut_ = false;
  };

  vm::Watcher* start_watcher();
  void name_modules(sem::Program& program, const SourceMap& sources);
  std::string initialize(incnsem::StaticId id, std::optional<Duration> timeout);

  const RunOptions& options_;
  Capture capture_;
  Clock::time_point deadline_;
  bool was_interrupted_ = false;
  std::optional<PeriodicWatcher> watcher_;
  vm::Providers providers_{{.is_interrupted = CtrlC::was_pressed}};
  vm::LiveProgram program_;
  std::map<std::string, incnsem::StaticId, std::less<>> entries_;
  std::map<std::string, std::string> module_names_;  ///< By the canonical path of the file.
  SourceMap sources_;                                ///< Of all that was loaded, for tracebacks.
  std::set<std::string> source_paths_;
};

}  // namespace incan::driver::testing
