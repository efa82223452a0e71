#include "cli/driver/traceback.hpp"

#include <doctest/doctest.h>

namespace incan::driver {
namespace {

vm::TraceFrame frame(std::string function, uint32_t line, size_t repeats = 1) {
  return {std::move(function), "a.incn", {.line = line, .column = 5, .start = line}, repeats};
}

std::string render(const std::vector<vm::TraceFrame>& frames) {
  SourceMap sources;
  sources.add({"a.incn", "    even(9)\r\n\todd(n)\n    even(n)\n" + std::string(5000, 'x')});
  return render_traceback(frames, sources);
}

TEST_CASE("a frame shows its place and its source line") {
  CHECK(render({}).empty());
  CHECK(render({frame("main", 1), {"generated"}, frame("even", 2, 1000)}) ==
        "Traceback (most recent call last):\n"
        "  a.incn:1:5 in main\n"
        "    even(9)\n"
        "  in generated\n"
        "  a.incn:2:5 in even\n"
        "    odd(n)\n"
        "  [the frame above repeats 999 more times]\n");
}

TEST_CASE("mutual recursion is folded") {
  std::vector frames{frame("main", 1)};
  for (int turn = 0; turn < 5000; ++turn) frames.insert(frames.end(), {frame("even", 2), frame("odd", 3)});
  frames.push_back(frame("even", 2));
  CHECK(render(frames) ==
        "Traceback (most recent call last):\n"
        "  a.incn:1:5 in main\n"
        "    even(9)\n"
        "  a.incn:2:5 in even\n"
        "    odd(n)\n"
        "  a.incn:3:5 in odd\n"
        "    even(n)\n"
        "  [the 2 frames above repeat 4999 more times]\n"
        "  a.incn:2:5 in even\n"
        "    odd(n)\n");
}

TEST_CASE("a long trace with no cycle keeps its two ends") {
  std::vector<vm::TraceFrame> frames(1000);
  for (size_t index = 0; index < frames.size(); ++index) frames[index] = frame("f" + std::to_string(index), 1);
  const std::string text = render(frames);
  CHECK(text.find("in f11\n    even(9)\n  [frames left out: 976]\n  a.incn:1:5 in f988\n") != std::string::npos);
  CHECK(text.ends_with("in f999\n    even(9)\n"));
}

TEST_CASE("a very long source line is cut") { CHECK(render({frame("main", 4)}).size() < 300); }

}  // namespace
}  // namespace incan::driver
