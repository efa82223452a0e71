#pragma once

#include <csignal>
#include <thread>

#include "vm/interruption.hpp"

namespace incan::driver {

/// While one exists, Ctrl-C stops the runs that were given its interruption, in place of ending the process. If that
/// takes over a second, another Ctrl-C ends the process after all. There may be only one at a time.
class CtrlC {
 public:
  CtrlC();
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;
  ~CtrlC();

  vm::Interruption& interruption() { return interruption_; }

  static bool was_pressed();
  /// Ends the process by the signal that was held back, if one was. That is how a shell knows to stop its script too.
  static void pass_on();

 private:
  void attend(const std::stop_token& stop);

  vm::Interruption interruption_;
  struct sigaction previous_ {};
  std::jthread attendant_;
};

}  // namespace incan::driver
