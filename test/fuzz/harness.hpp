#pragma once

#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "vm/vm.hpp"

// What the fuzz targets share. A target reports a finding by crashing, or by letting an exception out.
namespace incan::fuzz {

/// The chance and the material for one mutation.
struct Mutator {
  std::minstd_rand random;
  std::function<void(std::string&)> mutate_bytes;  ///< libFuzzer's own mutations.
  std::string_view other;                          ///< Another input of the corpus, to borrow from.

  size_t below(size_t count) { return random() % count; }
  bool one_in(size_t count) { return below(count) == 0; }
  auto& pick(auto& items) { return items[below(std::size(items))]; }
};

struct Target {
  void (*run)(std::string_view input);
  void (*mutate)(std::string& input, Mutator& mutator);
};

/// Those that are linked in, by name.
std::map<std::string, Target>& targets();

struct Registration {
  Registration(const char* name, Target target) { targets().emplace(name, target); }
};

/// Changes words and lines, so that source, JSON and TOML mostly stay well formed.
void mutate_text(std::string& text, Mutator& mutator);
/// Changes one small number, such as an id or a kind, and moves nothing.
void mutate_number(std::string& bytes, Mutator& mutator);

/// An input that stands for several files has this between them.
constexpr std::string_view kSeparator = "\n--part--\n";
std::vector<std::string> split_parts(std::string_view input);
std::string join_parts(const std::vector<std::string>& parts);

/// A folder that is emptied at each call, and removed at exit.
std::string fresh_folder();
/// Makes the file's folders too.
void write_file(const std::string& path, std::string_view content);

void require(bool condition, std::string_view finding);

/// Takes all that it is given.
class Sink final : public vm::Writer {
 public:
  std::optional<std::string> write(std::string_view) override { return std::nullopt; }
};

/// Limits under which any program ends within milliseconds.
vm::Options confinement();
/// Runs a verified module under those limits and with no grants. It must print only UTF-8, and leak nothing.
vm::Outcome run_confined(const incnsem::Module& module);

}  // namespace incan::fuzz
