#include "cli/driver/native/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "receipts/support/files.hpp"

namespace incan::driver {
namespace {

[[noreturn]] void throw_error(int code) { throw std::system_error(code, std::generic_category()); }

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// A nameless file. Unlike a pipe, it cannot fill up while we wait for the child.
class Capture {
 public:
  Capture() {
    if (!file_) throw_error(errno);
  }
  int descriptor() const { return fileno(file_.get()); }

  std::string bytes() const {
    std::string all;
    std::array<char, BUFSIZ> buffer{};
    std::rewind(file_.get());
    while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file_.get()))
      all.append(buffer.data(), count);
    return all;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

void add_inherited(std::vector<std::string>& variables) {
  const std::vector<std::string> given = variables;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const auto replaces = [&](const std::string& own) { return entry.starts_with(own.substr(0, own.find('=') + 1)); };
    if (std::ranges::none_of(given, replaces)) variables.emplace_back(entry);
  }
}

}  // namespace

std::string Finished::ending() const {
  return status ? fmt::format("exited with status {}", *status) : fmt::format("was ended by signal {}", signal);
}

Finished run_process(std::vector<std::string> arguments, std::vector<std::string> variables) {
  add_inherited(variables);
  const Capture out;
  const Capture err;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr, pointers_to(arguments).data(),
                                 pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw_error(error);

  int state = 0;
  while (waitpid(child, &state, 0) < 0) {
    if (errno != EINTR) throw_error(errno);
  }
  Finished finished{.stdout_bytes = out.bytes(), .stderr_bytes = err.bytes()};
  if (WIFEXITED(state)) finished.status = WEXITSTATUS(state);
  if (WIFSIGNALED(state)) finished.signal = WTERMSIG(state);
  return finished;
}

Descriptor::Descriptor(const std::string& path) : number_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (number_ < 0) throw FileError("open", path, std::generic_category().message(errno));
}

Descriptor::~Descriptor() { ::close(number_); }

void become(const Descriptor& executable, std::vector<std::string> arguments) {
  fexecve(executable.number(), pointers_to(arguments).data(), environ);
  throw_error(errno);
}

}  // namespace incan::driver
