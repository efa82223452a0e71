#include "cli/driver/large_stack.hpp"

#include <pthread.h>

#include <cstring>
#include <exception>

#include "cli/driver/console.hpp"

namespace incan::driver {
namespace {

constexpr size_t kStackBytes = size_t{512} << 20;

struct Job {
  const std::function<int()>& work;
  int result = 0;
  std::exception_ptr thrown;
};

void* perform(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  try {
    job.result = job.work();
  } catch (...) {
    job.thrown = std::current_exception();
  }
  return nullptr;
}

}  // namespace

int on_large_stack(const std::function<int()>& work) {
  Job job{work};
  // std::thread cannot choose its stack.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, perform, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw CommandError(std::string("cannot start the compiler's thread: ") + std::strerror(error),
                       "its stack needs 512 MiB of address space; see `ulimit -v` and `ulimit -u`");
  }
  pthread_join(thread, nullptr);
  if (job.thrown) std::rethrow_exception(job.thrown);
  return job.result;
}

}  // namespace incan::driver
