#include "cli/driver/testing/test_machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "cli/driver/session.hpp"
#include "cli/driver/traceback.hpp"
#include "compiler/checked/program.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver::testing {
namespace {

constexpr std::string_view kEntryModule = "main";

/// Makes each of the harness's entries the initialiser of a static, which is what a live program can be asked to run.
void add_entries(sem::Program& program) {
  program.main = {};
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const sem::Function& entry = program.functions[sem::FunctionId(index)];
    if (!entry.name.starts_with(kEntryPrefix) || program.modules[entry.module].path != kEntryModule) continue;
    program.initialization.push_back(program.globals.add(
        {sem::GlobalKind::Static, entry.name, entry.module, entry.span, sem::kUnit, sem::FunctionId(index)}));
  }
}

}  // namespace

std::optional<std::string> TestMachine::Capture::write(std::string_view bytes) {
  constexpr size_t kLimit = size_t{1} << 20;
  if (is_cut_) return std::nullopt;
  size_t length = std::min(bytes.size(), kLimit - text_.size());
  is_cut_ = length < bytes.size();
  while (is_cut_ && length > 0 && is_continuation_byte(bytes[length])) --length;
  text_ += bytes.substr(0, length);
  return std::nullopt;
}

std::string TestMachine::Capture::take() {
  if (std::exchange(is_cut_, false)) text_ += "\n[the rest is left out]\n";
  return std::exchange(text_, {});
}

TestMachine::TestMachine(const RunOptions& options, bool is_timed, vm::Interruption& interruption)
    : options_(options),
      program_(
          options.uncaptured != nullptr ? options.uncaptured->out : capture_,
          options.uncaptured != nullptr ? options.uncaptured->err : capture_,
          {.providers = &providers_, .watcher = is_timed ? start_watcher() : nullptr, .interruption = &interruption}) {}

vm::Watcher* TestMachine::start_watcher() {
  return &watcher_.emplace(Duration(5), [this](const std::vector<vm::TraceFrame>& /*stack*/) {
    return Clock::now() > deadline_ ? std::optional<std::string>("") : std::nullopt;
  });
}

/// The machine knows a type or static by the name of its module. So a file keeps the name that it first had here, and
/// no other gets it. A file that is being tested is not the module that others import: it holds its tests as well.
void TestMachine::name_modules(sem::Program& program, const SourceMap& sources) {
  for (size_t index = 0; index < program.modules.size(); ++index) {
    if (!program.is_own(sem::ModuleId(index))) continue;
    sem::Module& module = program.modules[sem::ModuleId(index)];
    const SourceFile& file = sources[module.file];
    if (source_paths_.insert(file.path).second) sources_.add(file);

    const std::string location = std::filesystem::weakly_canonical(file.path).string();
    const auto [entry, is_new] = module_names_.try_emplace(location + (module.path == kEntryModule ? "/tests" : ""));
    if (is_new) {
      const auto has_name = [&](const auto& other) { return other.second == module.path; };
      const bool is_taken = std::ranges::any_of(module_names_, has_name);
      entry->second = is_taken ? fmt::format("{}#{}", module.path, module_names_.size()) : module.path;
    }
    module.path = entry->second;
  }
}

std::string TestMachine::load(const TestFile& file, const std::function<void(const std::string&)>& warn) {
  Session session;
  Input input{.path = file.path, .features = options_.features};
  input.load_entry = [&](modules::ModuleLoader& loader) {
    std::map<std::string, std::string> texts;
    for (const auto& [path, harness] : file.harnesses) texts[path] = harness.text();
    loader.prepare_for_tests(texts);
    return loader.add_entry(file.path, read_file(file.path));
  };
  input.choose_roots = [&](sem::Program& program) {
    add_entries(program);
    name_modules(program, session.sources());
  };
  std::optional<Analysis> analysis = session.analyse(input);
  if (!session.stale_packages().empty()) warn(session.stale_packages());
  const auto linked = analysis ? session.link(analysis->program, {}) : std::nullopt;
  if (!linked) {
    return render_text(at_origins(session.diagnostics(), session.sources(), file.harnesses), session.sources(),
                       Colour::Off);
  }

  std::vector<incnsem::StaticId> statics;
  try {
    statics = program_.add(linked->module);
  } catch (const std::runtime_error& error) {
    return fmt::format("{}\n", error.what());
  }
  decltype(entries_) entries;
  for (const incnsem::StaticId id : statics) {
    const std::string& identity = program_.identity(id);
    if (const std::string name = identity.substr(identity.rfind(':') + 1); name.starts_with(kEntryPrefix)) {
      entries[name] = id;
    } else if (!program_.has_value(id)) {
      if (std::string fault = initialize(id, options_.timeout); !fault.empty()) return fault;
    }
  }
  entries_ = std::move(entries);
  return {};
}

std::string TestMachine::initialize(incnsem::StaticId id, std::optional<Duration> timeout) {
  deadline_ = timeout ? Clock::now() + *timeout : Clock::time_point::max();
  std::optional<vm::Failure> failure = program_.initialize(id);
  const bool is_late = Clock::now() > deadline_;
  if (!failure && !is_late) return {};
  if (!failure) failure.emplace();
  if (failure->kind == vm::Failure::Kind::Stream) throw CommandError(failure->message);
  was_interrupted_ = failure->kind == vm::Failure::Kind::Interrupted;
  if (is_late) failure->message = fmt::format("timed out after {} ms", timeout.value_or(Duration()).count());
  std::erase_if(failure->traceback, [](const vm::TraceFrame& frame) {
    return frame.function.starts_with(kEntryPrefix) || frame.function.starts_with(kHelperPrefix);
  });
  return failure->message + '\n' + render_traceback(failure->traceback, sources_);
}

std::string TestMachine::call(std::string_view entry, std::optional<Duration> timeout) {
  // The optimiser removes an entry that does nothing.
  const auto found = entries_.find(entry);
  return found == entries_.end() || was_interrupted_ ? "" : initialize(found->second, timeout);
}

std::string TestMachine::tear_down(Scope scope, std::optional<Duration> timeout) {
  const std::string entry = teardown_entry(scope);
  std::string faults;
  for (std::string fault; !(fault = call(entry, timeout)).empty();) faults += "in a fixture's teardown: " + fault;
  return faults;
}

}  // namespace incan::driver::testing
