#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "vm/incan_vm.hpp"

// The built-in providers. The standard library's `core/host.incn` gives each operation its Incan signature.
namespace incan::vm {

using embed::Value;

class Descriptor {
 public:
  /// Throws OsError if `number` is negative.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();
  int get() const { return number_; }

 private:
  int number_;
};

/// Removes what is still listed, however the run ends.
struct Temporaries {
  ~Temporaries();
  std::set<std::string> paths;
};

/// What one run has of the operating system.
struct System {
  struct OpenFile {
    Descriptor descriptor;
    std::string path;
    bool readable = false;  ///< Whether the run had leave to read it when it was opened.
  };

  std::vector<std::string> arguments;
  std::function<bool()> is_interrupted;  ///< May be empty.
  std::map<int64_t, OpenFile> files;
  int64_t next_handle = 0;
  Temporaries temporaries;
  /// The variables that the program set or removed. The process's own are never changed, as other threads read them.
  std::map<std::string, std::optional<std::string>> variables;
};

/// Thrown by an operation, and given to the program as its `Err`.
struct OsError {
  int code;
};

struct SystemOperation {
  std::string_view name;
  std::string_view capability;  ///< Empty if it needs no grant and leaves no receipt.
  /// A letter for each argument. Those that a grant's scope must cover:
  ///   p  a path     l  a path whose last link is not followed     v  a variable's name
  ///   s  a path whose last link is followed if the next argument is true
  /// And the others:
  ///   h  an open file     i  an int     b  a bool     t  a str     d  bytes, which are secret
  std::string_view parameters;
  bool answers_secret;
  Value (*perform)(System& system, const Value::List& arguments);
};

std::span<const SystemOperation> file_operations();
/// The environment, the clock and randomness.
std::span<const SystemOperation> ambient_operations();

}  // namespace incan::vm
