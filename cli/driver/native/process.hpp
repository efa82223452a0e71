#pragma once

#include <optional>
#include <string>
#include <vector>

// Other programs, started directly: no shell ever sees these arguments.
namespace incan::driver {

struct Finished {
  std::optional<int> status;  ///< None if a signal ended it.
  int signal = 0;
  std::string stdout_bytes;
  std::string stderr_bytes;

  /// "exited with status 3"
  std::string ending() const;
};

/// Runs a program, sought on the PATH unless its name has a slash, with no input. `variables` are `NAME=value`, and
/// win over those inherited. Throws std::system_error if it cannot be started.
Finished run_process(std::vector<std::string> arguments, std::vector<std::string> variables = {});

/// An open file or folder, which programs that we start do not inherit.
class Descriptor {
 public:
  /// Throws FileError.
  explicit Descriptor(const std::string& path);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();
  int number() const { return number_; }

 private:
  int number_;
};

/// Turns this process into the executable, which may have been deleted since it was opened. Throws std::system_error.
[[noreturn]] void become(const Descriptor& executable, std::vector<std::string> arguments);

}  // namespace incan::driver
