#include "cli/driver/console.hpp"

#include <fmt/core.h>

#include "receipts/support/files.hpp"

namespace incan::driver {

std::optional<std::string> DescriptorWriter::write(std::string_view bytes) {
  if (const auto error = write_fully(descriptor_, bytes))
    return fmt::format("cannot write to {}: {}", name_, error.message());
  return std::nullopt;
}

void Console::print(std::string_view text) const {
  if (const auto refusal = out.write(text)) throw CommandError(*refusal);
}

}  // namespace incan::driver
