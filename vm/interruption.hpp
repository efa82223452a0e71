#pragma once

#include <pthread.h>

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

namespace incan::vm {

class Machine;
struct Routine;

/// Lets another thread stop runs. They never look for a request, and so pay nothing for the possibility: a request
/// overwrites the handler of each of their ops with one that fails. A stopped machine cannot be used again.
class Interruption {
 public:
  /// Stops each run that has this at its next op, and any that starts later. Not for a signal handler.
  void request();
  bool is_requested() const { return requested_; }
  /// Sends a signal to the thread of each run. If its handler does not restart calls, that ends a sleep or a read.
  void signal_runs(int signal);

  /// For a machine, on its own thread: each routine once it is threaded, and `forget` before any is freed.
  void cover(const Machine& machine, Routine& routine);
  void forget(const Machine& machine);

 private:
  struct Run {
    pthread_t thread{};
    std::vector<Routine*> routines;
  };

  std::atomic<bool> requested_ = false;
  std::mutex mutex_;
  std::map<const Machine*, Run> runs_;
};

}  // namespace incan::vm
