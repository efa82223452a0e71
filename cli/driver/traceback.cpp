#include "cli/driver/traceback.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "receipts/support/unicode.hpp"

namespace incan::driver {
namespace {

using Frames = std::span<const vm::TraceFrame>;

constexpr size_t kLongestCycle = 12;
constexpr size_t kRunsAtEachEnd = 12;
constexpr size_t kLongestLine = 200;

/// Frames that stand in the trace `turns` times in a row.
struct Run {
  Frames cycle;
  size_t turns = 1;
};

bool same_frame(const vm::TraceFrame& a, const vm::TraceFrame& b) {
  return a.location.start == b.location.start && a.repeats == b.repeats && a.function == b.function && a.file == b.file;
}

/// The shortest cycle that repeats at the start of `frames`, or else just the first frame.
Run leading_run(Frames frames) {
  for (size_t length = 1; length <= std::min(kLongestCycle, frames.size() / 2); ++length) {
    const auto end = std::mismatch(frames.begin() + length, frames.end(), frames.begin(), same_frame).first;
    if (const size_t turns = (end - frames.begin()) / length; turns > 2) return {frames.first(length), turns};
  }
  return {frames.first(1)};
}

size_t calls_in(const Run& run) {
  size_t calls = 0;
  for (const vm::TraceFrame& frame : run.cycle) calls += frame.repeats;
  return calls * run.turns;
}

std::string repetition(size_t frames, size_t turns) {
  if (turns == 1) return {};
  const std::string subject = frames == 1 ? "frame above repeats" : fmt::format("{} frames above repeat", frames);
  return fmt::format("  [the {} {} more time{}]\n", subject, turns - 1, turns == 2 ? "" : "s");
}

std::string render_run(const Run& run, const SourceMap& sources) {
  std::string text;
  for (const vm::TraceFrame& frame : run.cycle) {
    if (frame.file.empty()) {
      text += fmt::format("  in {}\n", frame.function);
    } else {
      text += fmt::format("  {}:{}:{} in {}\n{}", frame.file, frame.location.line, frame.location.column,
                          frame.function, source_line(frame, sources));
    }
    text += repetition(1, frame.repeats);
  }
  return text + repetition(run.cycle.size(), run.turns);
}

}  // namespace

std::string source_line(const vm::TraceFrame& frame, const SourceMap& sources) {
  for (size_t index = 0; index < sources.size(); ++index) {
    if (sources[FileId(index)].path != frame.file) continue;
    std::string_view line = sources.line(FileId(index), frame.location.line);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.empty()) return {};  // A package's generic code keeps its positions, but not its text.
    if (line.size() <= kLongestLine) return fmt::format("    {}\n", line);
    return fmt::format("    {}...\n", line.substr(0, valid_utf8_prefix(line.substr(0, kLongestLine))));
  }
  return {};
}

std::string render_traceback(Frames frames, const SourceMap& sources) {
  if (frames.empty()) return {};
  std::vector<Run> runs;
  while (!frames.empty()) {
    runs.push_back(leading_run(frames));
    frames = frames.subspan(runs.back().cycle.size() * runs.back().turns);
  }

  std::string text = "Traceback (most recent call last):\n";
  size_t left_out = 0;
  for (size_t index = 0; index < runs.size(); ++index) {
    if (index >= kRunsAtEachEnd && index + kRunsAtEachEnd < runs.size()) {
      left_out += calls_in(runs[index]);
      continue;
    }
    if (left_out > 0) text += fmt::format("  [frames left out: {}]\n", std::exchange(left_out, 0));
    text += render_run(runs[index], sources);
  }
  return text;
}

}  // namespace incan::driver
