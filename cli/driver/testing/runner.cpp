#include "cli/driver/testing/runner.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <mutex>
#include <shared_mutex>

#include "cli/driver/ctrl_c.hpp"
#include "cli/driver/large_stack.hpp"
#include "cli/driver/native/store.hpp"
#include "cli/driver/testing/test_machine.hpp"

namespace incan::driver::testing {
namespace {

using Clock = std::chrono::steady_clock;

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

bool has_time_limit(const TestFile& file) {
  return std::ranges::any_of(file.cases, [](const TestCase& test) { return test.marks.timeout.has_value(); });
}

/// Takes files from the schedule until none is left. Its session fixtures last until then.
class Worker {
 public:
  Worker(const std::vector<TestFile>& files, Schedule& schedule)
      : files_(files), schedule_(schedule), options_(schedule.options) {}

  void run() {
    for (size_t index = 0; schedule_.goes_on() && (index = schedule_.next_file++) < files_.size();) {
      run_file(files_[index]);
    }
    for (auto& [project, session] : sessions_) {
      leave(Scope::Session, *session.machine, *session.last_file, "<session teardown>");
    }
  }

 private:
  /// The machine of the files of one project that use session fixtures.
  struct SharedMachine {
    std::optional<TestMachine> machine;
    const TestFile* last_file = nullptr;
  };

  TestMachine& start(std::optional<TestMachine>& machine, bool has_timed_test) {
    return machine.emplace(options_, options_.timeout || has_timed_test, schedule_.ctrl_c.interruption());
  }

  TestMachine& shared_machine(const TestFile& file) {
    SharedMachine& session = sessions_[file.project];
    session.last_file = &file;
    if (session.machine) return *session.machine;
    return start(session.machine, std::ranges::any_of(files_, has_time_limit));
  }

  void run_file(const TestFile& file) {
    std::optional<TestMachine> own;
    TestMachine& machine = std::ranges::any_of(file.cases, &TestCase::has_session) ? shared_machine(file)
                                                                                   : start(own, has_time_limit(file));
    const bool runs_any = std::ranges::any_of(file.cases, [](const TestCase& test) { return !test.marks.skip; });
    const auto load = [&] { return machine.load(file, [&](const std::string& text) { schedule_.warn(text); }); };
    if (runs_any && !outside_tests(machine, file, "<load>", load)) return;
    for (const TestCase& test : file.cases) {
      if (schedule_.goes_on()) schedule_.report(run_case(machine, file, test));
    }
    if (runs_any) leave(Scope::Module, machine, file, "<teardown>");
  }

  void leave(Scope scope, TestMachine& machine, const TestFile& file, std::string name) {
    outside_tests(machine, file, std::move(name), [&] { return machine.tear_down(scope, options_.timeout); });
  }

  /// Takes a step that belongs to no test. If it fails, it is reported as a test of that name.
  bool outside_tests(TestMachine& machine, const TestFile& file, std::string name,
                     const std::function<std::string()>& step) {
    const std::shared_lock lock(schedule_.process);
    const std::string fault = step();
    const std::string output = machine.take_output();
    if (fault.empty()) return true;
    schedule_.report(
        {.file = file.path, .name = std::move(name), .status = Status::Failed, .message = fault, .output = output});
    return false;
  }

  Result run_case(TestMachine& machine, const TestFile& file, const TestCase& test) {
    const Marks& marks = test.marks;
    Result result{.file = file.path, .name = test.name, .markers = marks.names, .parameters = test.parameters};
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
    result.message = machine.call(test.function, timeout);
    const std::string teardown = machine.tear_down(Scope::Function, timeout);
    result.duration = std::chrono::duration_cast<Duration>(Clock::now() - start);
    result.message += teardown;
    result.output = machine.take_output();
    result.status = result.message.empty() ? Status::Passed : Status::Failed;
    if (marks.xfail && !options_.run_xfail && teardown.empty() && !machine.was_interrupted()) {
      result.status = result.message.empty() ? Status::XPassed : Status::XFailed;
      result.reason = *marks.xfail;
    }
    return result;
  }

  const std::vector<TestFile>& files_;
  Schedule& schedule_;
  const RunOptions& options_;
  std::map<std::string, SharedMachine> sessions_;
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
    Worker(files, schedule).run();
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
