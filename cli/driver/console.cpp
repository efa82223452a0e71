#include "cli/driver/console.hpp"

#include <fmt/core.h>

#include "cli/driver/ctrl_c.hpp"
#include "receipts/support/files.hpp"

namespace incan::driver {

std::optional<std::string> DescriptorWriter::write(std::string_view bytes) {
  const std::error_code error = write_fully(descriptor_, bytes, CtrlC::was_pressed);
  if (!error) return std::nullopt;
  if (error == std::errc::broken_pipe) is_abandoned_ = true;
  return fmt::format("cannot write to {}: {}", name_, error.message());
}

void Console::print(std::string_view text) const {
  if (const auto refusal = out.write(text)) throw CommandError(*refusal);
}

}  // namespace incan::driver
