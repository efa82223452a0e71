#include "cli/driver/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/driver/traceback.hpp"

namespace incan::driver {
namespace {

constexpr std::chrono::microseconds kPeriod(500);
constexpr size_t kRows = 15;
/// Of a deeper stack, the folded form keeps the outermost frames and the innermost one.
constexpr size_t kDeepestStack = 200;

template <class Map, class Time>
auto heaviest(const Map& map, Time time_of) {
  std::vector<std::pair<typename Map::key_type, typename Map::mapped_type>> rows(map.begin(), map.end());
  std::ranges::stable_sort(rows, std::greater(), [&](const auto& row) { return time_of(row.second); });
  rows.resize(std::min(rows.size(), kRows));
  return rows;
}

}  // namespace

Profile::Profile()
    : watcher_(kPeriod, [this](const std::vector<vm::TraceFrame>& stack) {
        sample(stack);
        return std::nullopt;
      }) {
  watcher_.at_every_instruction = true;
}

void Profile::sample(const std::vector<vm::TraceFrame>& stack) {
  if (stack.empty()) return;
  const int64_t time = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - last_).count();
  total_ += time;
  ++samples_;
  const vm::TraceFrame& top = stack.back();
  functions_[{top.function, top.file}].own += time;
  lines_[{top.file, top.location.line}] += time;

  std::set<FunctionTime*> charged;
  std::string folded;
  for (size_t depth = 0; depth < stack.size(); ++depth) {
    FunctionTime& function = functions_[{stack[depth].function, stack[depth].file}];
    if (charged.insert(&function).second) function.with_callees += time;
    if (depth < kDeepestStack || depth + 1 == stack.size())
      folded.append(depth == 0 ? "" : ";").append(stack[depth].function);
  }
  stacks_[folded] += time;
  last_ = Clock::now();
}

std::string Profile::report(const SourceMap& sources) const {
  if (total_ == 0) return "Profile: the program ended before the first sample\n";
  const auto share = [&](int64_t time) {
    return fmt::format("{:>9.1f} ms {:>5.1f}%", time / 1e3, 100.0 * time / total_);
  };
  std::string text = fmt::format("Profile: {:.1f} ms in {} samples\n\n{:>19}{:>21}  Function\n", total_ / 1e3, samples_,
                                 "Own time", "With callees");
  for (const auto& [function, time] :
       heaviest(functions_, [](const FunctionTime& time) { return std::pair(time.own, time.with_callees); })) {
    text +=
        fmt::format("{}  {}  {} ({})\n", share(time.own), share(time.with_callees), function.first, function.second);
  }
  text += fmt::format("\n{:>19}  Line\n", "Own time");
  for (const auto& [line, time] : heaviest(lines_, std::identity())) {
    const std::string source = source_line({.file = line.first, .location = {.line = line.second}}, sources);
    text += fmt::format("{}  {}:{}{}", share(time), line.first, line.second, source.empty() ? "\n" : source);
  }
  return text;
}

std::string Profile::folded_stacks() const {
  std::string text;
  for (const auto& [stack, time] : stacks_) text += fmt::format("{} {}\n", stack, time);
  return text;
}

}  // namespace incan::driver
