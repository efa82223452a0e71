#include "cli/driver/ctrl_c.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>

namespace incan::driver {
namespace {

using namespace std::chrono_literals;

/// Ends a system call's wait. Nothing else here uses it, and by default it is ignored.
constexpr int kWakingSignal = SIGURG;
constexpr auto kWakingPeriod = 5ms;
/// `timeout` and the like send one signal twice, so the second must not end the process at once.
constexpr auto kPatience = 1s;

std::atomic<bool> pressed;
sem_t attention;

void on_ctrl_c(int /*signal*/) {
  pressed = true;
  sem_post(&attention);
}

void handle(int signal, void (*handler)(int), int flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

}  // namespace

CtrlC::CtrlC() {
  sigaction(SIGINT, nullptr, &previous_);
  if (previous_.sa_handler == SIG_IGN) return;  // As for a job that a script runs in the background.
  sem_init(&attention, 0, 0);
  try {
    attendant_ = std::jthread([this](const std::stop_token& stop) { attend(stop); });
  } catch (const std::system_error&) {
    return;  // With no thread to be had, the program still runs, and Ctrl-C still ends it.
  }
  handle(SIGINT, on_ctrl_c, SA_RESTART);
}

CtrlC::~CtrlC() {
  if (!attendant_.joinable()) return;
  sigaction(SIGINT, &previous_, nullptr);
  attendant_.request_stop();
  sem_post(&attention);
}

void CtrlC::attend(const std::stop_token& stop) {
  while (!pressed && !stop.stop_requested()) sem_wait(&attention);
  if (!pressed) return;
  interruption_.request();
  handle(
      kWakingSignal, [](int) {}, 0);
  // Again and again, since a signal that comes just before a system call does not end it.
  for (auto waited = 0ms; !stop.stop_requested(); waited += kWakingPeriod) {
    interruption_.signal_runs(kWakingSignal);
    std::this_thread::sleep_for(kWakingPeriod);
    if (waited == kPatience) sigaction(SIGINT, &previous_, nullptr);
  }
}

bool CtrlC::was_pressed() { return pressed; }

void CtrlC::pass_on() {
  if (pressed) std::raise(SIGINT);
}

}  // namespace incan::driver
