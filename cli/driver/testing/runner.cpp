#include "cli/driver/testing/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <mutex>
#include <shared_mutex>

#include "cli/driver/codegen.hpp"
#include "cli/driver/ctrl_c.hpp"
#include "cli/driver/large_stack.hpp"
#include "cli/driver/native/store.hpp"
#include "cli/driver/session.hpp"
#include "cli/driver/traceback.hpp"
#include "cli/driver/watching.hpp"
#include "compiler/checked/program.hpp"
#include "receipts/support/files.hpp"
#include "vm/live_program.hpp"
#include "vm/providers/providers.hpp"

namespace incan::driver::testing {
namespace {

using Clock = std::chrono::steady_clock;

/// Keeps the start of what a test prints.
class Capture final : public vm::Writer {
 public:
  std::optional<std::string> write(std::string_view bytes) override {
    constexpr size_t kLimit = size_t{1} << 20;
    if (text_.size() < kLimit) {
      text_ += bytes;
      if (text_.size() >= kLimit) text_ += "[the rest is left out]\n";
    }
    return std::nullopt;
  }
  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

/// Moves the whole process to a new folder, so nothing else may run while it lives.
class TemporaryWorkdir {
 public:
  TemporaryWorkdir() { std::filesystem::current_path(folder_.path()); }
  ~TemporaryWorkdir() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  Scratch folder_{previous_ / std::filesystem::temp_directory_path()};
};

/// What the files that run at once share.
struct Schedule {
  const RunOptions& options;
  const std::function<void(Result)>& on_result;
  std::atomic<size_t> next_file = 0;
  std::atomic<bool> stopped = false;
  std::mutex reporting;
  std::shared_mutex process;  ///< Held alone by a serial test.
  std::map<std::string, std::mutex> resources;
  std::set<std::string> warnings;
  CtrlC ctrl_c;

  bool goes_on() const { return !stopped && !CtrlC::was_pressed(); }
  void warn(const std::string& text) {
    const std::scoped_lock lock(reporting);
    if (options.warn && warnings.insert(text).second) options.warn(text);
  }
  void report(Result result) {
    const std::scoped_lock lock(reporting);
    if (result.fails_run() && options.stop_at_failure) stopped = true;
    on_result(std::move(result));
  }
};

/// Makes each of the harness's entries the initialiser of a static, which is what a live program can be asked to run.
void add_entries(sem::Program& program) {
  program.main = {};
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const sem::Function& entry = program.functions[sem::FunctionId(index)];
    if (!entry.name.starts_with(kEntryPrefix) || program.modules[entry.module].path != "main") continue;
    program.initialization.push_back(program.globals.add(
        {sem::GlobalKind::Static, entry.name, entry.module, entry.span, sem::kUnit, sem::FunctionId(index)}));
  }
}

class FileRun {
 public:
  FileRun(const TestFile& file, Schedule& schedule)
      : file_(file),
        schedule_(schedule),
        options_(schedule.options),
        program_(
            options_.uncaptured != nullptr ? options_.uncaptured->out : capture_,
            options_.uncaptured != nullptr ? options_.uncaptured->err : capture_,
            {.providers = &providers_, .watcher = watch_if_timed(), .interruption = &schedule.ctrl_c.interruption()}) {}

  void run() {
    const bool runs_any = std::ranges::any_of(file_.cases, [](const TestCase& test) { return !test.marks.skip; });
    if (const std::string fault = runs_any ? load() : ""; !fault.empty()) return report_outside_tests("<load>", fault);
    for (const TestCase& test : file_.cases) {
      if (schedule_.goes_on()) schedule_.report(run_case(test));
    }
    if (!runs_any) return;
    const std::shared_lock lock(schedule_.process);
    if (const std::string fault = tear_down(kLeaveFile, options_.timeout); !fault.empty()) {
      report_outside_tests("<teardown>", fault);
    }
  }

 private:
  vm::Watcher* watch_if_timed() {
    const auto is_timed = [](const TestCase& test) { return test.marks.timeout.has_value(); };
    if (!options_.timeout && std::ranges::none_of(file_.cases, is_timed)) return nullptr;
    return &watcher_.emplace(Duration(5), [this](const std::vector<vm::TraceFrame>& /*stack*/) {
      return Clock::now() > deadline_ ? std::optional<std::string>("") : std::nullopt;
    });
  }

  void report_outside_tests(std::string name, std::string fault) {
    schedule_.report({.file = file_.path,
                      .name = std::move(name),
                      .status = Status::Failed,
                      .message = std::move(fault),
                      .output = capture_.take()});
  }

  /// Compiles the file and initialises its statics. Gives what went wrong.
  std::string load() {
    const std::shared_lock lock(schedule_.process);
    Input input{.path = file_.path, .features = options_.features, .choose_roots = add_entries};
    input.load_entry = [&](modules::ModuleLoader& loader) {
      loader.prepare_for_tests(file_.harnesses);
      return loader.add_entry(file_.path, read_file(file_.path));
    };
    std::optional<Analysis> analysis = session_.analyse(input);
    const auto linked = analysis ? session_.link(analysis->program, {}) : std::nullopt;
    schedule_.warn(session_.stale_packages());
    if (!linked) return render_text(session_.diagnostics(), session_.sources(), Colour::Off);
    for (const incnsem::StaticId id : program_.add(linked->module)) {
      const std::string& identity = program_.identity(id);
      const std::string name = identity.substr(identity.rfind(':') + 1);
      if (name.starts_with(kEntryPrefix)) {
        entries_[name] = id;
      } else if (std::string fault = initialize(id, options_.timeout); !fault.empty()) {
        return fault;
      }
    }
    return {};
  }

  std::string initialize(incnsem::StaticId id, std::optional<Duration> timeout) {
    deadline_ = timeout ? Clock::now() + *timeout : Clock::time_point::max();
    std::optional<vm::Failure> failure = program_.initialize(id);
    const bool is_late = Clock::now() > deadline_;
    if (!failure && !is_late) return {};
    if (!failure) failure.emplace();
    if (failure->kind == vm::Failure::Kind::Stream) throw CommandError(failure->message);
    was_interrupted_ = failure->kind == vm::Failure::Kind::Interrupted;
    if (is_late) failure->message = fmt::format("timed out after {} ms", timeout.value_or(Duration()).count());
    std::erase_if(failure->traceback, [](const vm::TraceFrame& frame) {
      return frame.function.starts_with(kEntryPrefix) || frame.function.starts_with("__fixture_");
    });
    return failure->message + '\n' + render_traceback(failure->traceback, session_.sources());
  }

  /// The optimiser removes an entry that does nothing. An interrupted machine can run no more, not even teardowns.
  std::string call(std::string_view entry, std::optional<Duration> timeout) {
    const auto found = entries_.find(entry);
    return found == entries_.end() || was_interrupted_ ? "" : initialize(found->second, timeout);
  }

  /// A fixture whose teardown fails does not keep the others from theirs.
  std::string tear_down(std::string_view entry, std::optional<Duration> timeout) {
    std::string faults;
    for (std::string fault; !(fault = call(entry, timeout)).empty();) faults += "in a fixture's teardown: " + fault;
    return faults;
  }

  Result run_case(const TestCase& test) {
    const Marks& marks = test.marks;
    Result result{.file = file_.path, .name = test.name, .markers = marks.names};
    if (marks.skip) {
      result.status = Status::Skipped;
      result.reason = *marks.skip;
      return result;
    }
    std::unique_lock alone(schedule_.process, std::defer_lock);
    std::shared_lock together(schedule_.process, std::defer_lock);
    marks.serial || test.has_workdir ? alone.lock() : together.lock();
    // Every test takes these in the same order, that of their names.
    std::vector<std::unique_lock<std::mutex>> held;
    held.reserve(marks.resources.size());
    for (const std::string& resource : marks.resources) held.emplace_back(schedule_.resources.at(resource));

    std::optional<TemporaryWorkdir> workdir;
    if (test.has_workdir) workdir.emplace();

    const std::optional<Duration> timeout = marks.timeout ? marks.timeout : options_.timeout;
    const Clock::time_point start = Clock::now();
    result.message = call(test.function, timeout);
    const std::string teardown = tear_down(kLeaveTest, timeout);
    result.duration = std::chrono::duration_cast<Duration>(Clock::now() - start);
    result.message += teardown;
    result.output = capture_.take();
    result.status = result.message.empty() ? Status::Passed : Status::Failed;
    if (marks.xfail && !options_.run_xfail && teardown.empty() && !was_interrupted_) {
      result.status = result.message.empty() ? Status::XPassed : Status::XFailed;
      result.reason = *marks.xfail;
    }
    return result;
  }

  const TestFile& file_;
  Schedule& schedule_;
  const RunOptions& options_;
  Capture capture_;
  Clock::time_point deadline_;
  bool was_interrupted_ = false;
  std::optional<PeriodicWatcher> watcher_;
  Session session_;
  vm::Providers providers_{{.is_interrupted = CtrlC::was_pressed}};
  vm::LiveProgram program_;
  std::map<std::string, incnsem::StaticId, std::less<>> entries_;
};

}  // namespace

void run_tests(const std::vector<TestFile>& files, const RunOptions& options,
               const std::function<void(Result)>& on_result) {
  Schedule schedule{options, on_result};
  for (const TestFile& file : files) {
    for (const TestCase& test : file.cases) {
      for (const std::string& resource : test.marks.resources) schedule.resources.try_emplace(resource);
    }
  }
  const auto work = [&] {
    for (size_t index = schedule.next_file++; index < files.size() && schedule.goes_on();
         index = schedule.next_file++) {
      FileRun(files[index], schedule).run();
    }
    return 0;
  };
  std::vector<std::future<int>> helpers;
  for (size_t job = 1; job < std::min(options.jobs, files.size()); ++job) {
    helpers.push_back(std::async(std::launch::async, [&] { return on_large_stack(work); }));
  }
  work();
  for (std::future<int>& helper : helpers) helper.get();
}

}  // namespace incan::driver::testing
