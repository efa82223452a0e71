#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "vm/vm.hpp"

namespace incan::driver {

/// Has a running program inspected at a steady pace.
class PeriodicWatcher final : public vm::Watcher {
 public:
  using Inspection = std::function<std::optional<std::string>(const std::vector<vm::TraceFrame>&)>;

  PeriodicWatcher(std::chrono::microseconds period, Inspection inspection)
      : inspection_(std::move(inspection)), ticker_([this, period](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
            std::this_thread::sleep_for(period);
            due = true;
          }
        }) {}

  std::optional<std::string> inspect(const std::vector<vm::TraceFrame>& stack) override { return inspection_(stack); }

 private:
  Inspection inspection_;
  std::jthread ticker_;
};

}  // namespace incan::driver
