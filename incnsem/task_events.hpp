#pragma once

#include <cstdint>
#include <string_view>

namespace incan::incnsem {

/// Numbered as the `task_event` intrinsic and the standard library's `core/tasks.incn` number them.
enum class TaskEventKind : uint8_t {
  Constructed,
  Polled,
  Completed,
  Cancelled,
  AwaitSuspended,
  AwaitResumed,
  RaceSuspended,
  RaceResumed,
  RaceWinner,
};

inline constexpr std::string_view kTaskEventNames[] = {"constructed",    "polled",          "completed",
                                                       "cancelled",      "await_suspended", "await_resumed",
                                                       "race_suspended", "race_resumed",    "race_winner"};

constexpr std::string_view name_of(TaskEventKind kind) { return kTaskEventNames[static_cast<size_t>(kind)]; }

struct TaskEvent {
  uint64_t task = 0;  ///< From 0, in order of construction.
  TaskEventKind kind = TaskEventKind::Constructed;
  uint32_t span_start = 0;  ///< The half-open byte range of the call, `await` or `race`.
  uint32_t span_end = 0;
};

}  // namespace incan::incnsem
