#pragma once

#include <atomic>
#include <stdexcept>
#include <string>
#include <string_view>

#include "compiler/diagnostics/render.hpp"
#include "vm/vm.hpp"

namespace incan::driver {

/// Ends a command with status 1: bad usage, or something that the toolchain cannot do.
class CommandError : public std::runtime_error {
 public:
  explicit CommandError(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// Writes straight to a file descriptor, so there is never anything left to flush.
class DescriptorWriter final : public vm::Writer {
 public:
  DescriptorWriter(int descriptor, std::string_view name) : descriptor_(descriptor), name_(name) {}
  std::optional<std::string> write(std::string_view bytes) override;
  /// Whether a write found a pipe that nobody reads any more.
  bool is_abandoned() const { return is_abandoned_; }

 private:
  int descriptor_;
  std::string name_;
  std::atomic<bool> is_abandoned_ = false;
};

/// A command's two streams, which it also lends to the program that it runs.
struct Console {
  vm::Writer& out;
  vm::Writer& err;
  Colour colour = Colour::Off;  ///< Of `err`. Nothing on `out` is coloured.

  /// Throws CommandError if `out` refuses the text.
  void print(std::string_view text) const;
  /// Writes to `err`. If that fails, there is nowhere left to say so.
  void complain(std::string_view text) const { err.write(text); }
};

}  // namespace incan::driver
