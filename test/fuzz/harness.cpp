#include "test/fuzz/harness.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "incnsem/string_rules.hpp"
#include "receipts/support/unicode.hpp"
#include "test/unit/receipts/scratch_folder.hpp"
#include "vm/providers/providers.hpp"

namespace incan::fuzz {
namespace {

namespace fs = std::filesystem;

class Audience final : public vm::Writer, public vm::TaskObserver {
 public:
  std::optional<std::string> write(std::string_view bytes) override {
    require(is_valid_utf8(bytes), "a string is not UTF-8");
    return std::nullopt;
  }
  void observe(const incnsem::TaskEvent& event) override { require(!name_of(event.kind).empty(), "an unknown event"); }
};

}  // namespace

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

std::vector<std::string> split_parts(std::string_view input) {
  const std::vector<std::string_view> parts = incnsem::split(input, kSeparator);
  return {parts.begin(), parts.end()};
}

std::string join_parts(const std::vector<std::string>& parts) { return fmt::to_string(fmt::join(parts, kSeparator)); }

std::string fresh_folder() {
  static const testing::ScratchFolder kScratch;
  for (const auto& entry : fs::directory_iterator(kScratch.path())) fs::remove_all(entry);
  return kScratch.path();
}

void write_file(const std::string& path, std::string_view content) {
  fs::create_directories(fs::path(path).parent_path());
  require(!(std::ofstream(path) << content << std::flush).fail(), "cannot write a scratch file");
}

void require(bool condition, std::string_view finding) {
  if (!condition) throw std::logic_error(std::string(finding));
}

vm::Options confinement() {
  return {.max_call_depth = 200,
          .max_stack_bytes = 0,
          .limits = {.steps = 5'000, .memory_bytes = 1 << 20},
          .skip_waits = true};
}

vm::Outcome run_confined(const incnsem::Module& module) {
  Audience audience;
  vm::Providers providers({.authority = {embed::Authority::Mode::Governed}});
  vm::Options options = confinement();
  options.task_observer = &audience;
  options.providers = &providers;
  vm::Outcome outcome = vm::run(module, audience, audience, options);
  const vm::Failure failure = outcome.failure.value_or(vm::Failure());
  const bool ran_out = failure.kind == vm::Failure::Kind::MemoryLimit || failure.message.starts_with("MemoryError");
  require(outcome.leaked_values == 0 || ran_out, "values were left alive");
  require(is_valid_utf8(outcome.result), "the result is not UTF-8");
  return outcome;
}

}  // namespace incan::fuzz
