#include <doctest/doctest.h>
#include <fmt/core.h>

#include "test/unit/lower/pipeline.hpp"
#include "vm/vm.hpp"

namespace incan::test {
namespace {

/// A line for each event: the task, what happened, and the first line of the span's text.
class Timeline : public vm::TaskObserver {
 public:
  explicit Timeline(std::string_view source) : source_(source) {}

  void observe(const incnsem::TaskEvent& event) override {
    const std::string_view text = source_.substr(event.span_start, event.span_end - event.span_start);
    lines += fmt::format("\n{} {}: {}", event.task, name_of(event.kind), text.substr(0, text.find('\n')));
  }

  std::string lines;

 private:
  std::string_view source_;
};

/// The events, which must be the same with and without optimisation.
std::string events_of(std::string_view main) {
  const std::string source = fmt::format(R"(
from std.async import sleep_ms, spawn, timeout_ms, yield_now

async def ready() -> int:
    return 1

async def waiting() -> int:
    await sleep_ms(60000)
    return 2
{})",
                                         main);
  Compiled compiled(source);
  Timeline plain(source);
  Timeline optimised(source);
  CHECK(compiled.run({.task_observer = &plain}).empty());
  CHECK(compiled.optimize().run({.task_observer = &optimised}).empty());
  CHECK(plain.lines == optimised.lines);
  return plain.lines;
}

TEST_CASE("a program that makes no task has no events") { CHECK(events_of("def main() -> None:\n    pass\n").empty()); }

TEST_CASE("a task that is dropped unpolled is only constructed") {
  CHECK(events_of("def main() -> None:\n    _ = ready()\n    _ = waiting()\n") == R"(
0 constructed: ready()
1 constructed: waiting())");
}

TEST_CASE("an await suspends the parent around its child") {
  CHECK(events_of("async def main() -> None:\n    _ = await ready()\n") == R"(
0 constructed: main() -> None:
0 polled: main() -> None:
1 constructed: ready()
0 await_suspended: await ready()
1 polled: await ready()
1 completed: await ready()
0 await_resumed: await ready()
0 completed: main() -> None:)");
}

TEST_CASE("a race polls its arms in order, and cancels all but the winner") {
  CHECK(events_of(R"(
async def main() -> None:
    _ = race for n:
        await waiting() => n
        await ready() => n
        await ready() => n
)") == R"(
0 constructed: main() -> None:
0 polled: main() -> None:
1 constructed: waiting()
2 constructed: ready()
3 constructed: ready()
0 race_suspended: race for n:
1 polled: race for n:
1 await_suspended: await sleep_ms(60000)
2 polled: race for n:
2 completed: race for n:
2 race_winner: race for n:
1 cancelled: race for n:
3 cancelled: race for n:
0 race_resumed: race for n:
0 completed: main() -> None:)");
}

TEST_CASE("a spawned or timed task has its events at its call") {
  CHECK(events_of(R"(
async def main() -> None:
    spawn(ready())
    spawn(waiting()).abort()
    _ = await timeout_ms(0, waiting())
)") == R"(
0 constructed: main() -> None:
0 polled: main() -> None:
1 constructed: ready()
2 constructed: waiting()
2 cancelled: waiting()
3 constructed: waiting()
0 await_suspended: await timeout_ms(0, waiting())
3 polled: waiting()
3 await_suspended: await sleep_ms(60000)
1 polled: ready()
1 completed: ready()
0 polled: main() -> None:
3 polled: waiting()
3 cancelled: waiting()
0 await_resumed: await timeout_ms(0, waiting())
0 completed: main() -> None:)");
}

TEST_CASE("an eighth of a million sleeping tasks fit in an eighth of 400 MiB") {
  Compiled compiled(R"(
from std.async import sleep, spawn

static live: int = 0
static most_live: int = 0

async def sleeper(number: int) -> int:
    live += 1
    if live > most_live:
        most_live = live
    await sleep(2.0)
    live -= 1
    return number

async def main() -> None:
    mut handles = [spawn(sleeper(number)) for number in range(125_000)]
    for handle in handles:
        _ = await handle
    println(most_live)
)");
  CHECK(compiled.optimize().run({.limits = {.memory_bytes = size_t{50} << 20}, .skip_waits = true}) == "125000\n");
}

}  // namespace
}  // namespace incan::test
