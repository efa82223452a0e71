// The stack is switched within the calling thread. A thread of its own added a tenth to the time of a short program.
#include "cli/driver/large_stack.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <exception>
#include <memory>

#include "cli/driver/console.hpp"

// These are null unless AddressSanitizer is linked in, which must be told of each switch.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* bottom, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** old_bottom, size_t* old_size);
}

namespace incan::driver {
namespace {

constexpr size_t kStackBytes = size_t{512} << 20;

struct Unmap {
  void operator()(void* stack) const { munmap(stack, kStackBytes); }
};

std::unique_ptr<void, Unmap> map_stack() {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, kFlags, -1, 0);
  if (stack == MAP_FAILED) {
    throw CommandError(std::string("cannot reserve the compiler's stack: ") + std::strerror(errno),
                       "it needs 512 MiB of address space; see `ulimit -v`");
  }
  mprotect(stack, getpagesize(), PROT_NONE);  // An overflow must not run on into other memory.
  return std::unique_ptr<void, Unmap>(stack);
}

struct Job {
  const std::function<int()>& work;
  int result = 0;
  std::exception_ptr thrown;
  volatile bool is_done = false;
};

/// `makecontext` passes only `int` arguments.
thread_local Job* starting_job = nullptr;

void perform() {
  Job& job = *starting_job;
  const void* callers_stack = nullptr;
  size_t callers_bytes = 0;
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(nullptr, &callers_stack, &callers_bytes);
  try {
    job.result = job.work();
  } catch (...) {
    job.thrown = std::current_exception();
  }
  job.is_done = true;
  static thread_local void* saved = nullptr;  // With nowhere to save, it would free this frame before it returns.
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, callers_stack, callers_bytes);
}

}  // namespace

int on_large_stack(const std::function<int()>& work) {
  const auto stack = map_stack();
  Job job{work};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.get(), .ss_size = kStackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, perform, 0);
  starting_job = &job;
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(&saved, stack.get(), kStackBytes);
  // This returns again when the job is done. `swapcontext` would do both, but the sanitizer warns of it.
  getcontext(&caller);
  if (!job.is_done) setcontext(&callee);
  if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  starting_job = nullptr;
  if (job.thrown) std::rethrow_exception(job.thrown);
  return job.result;
}

}  // namespace incan::driver
