#include "incnsem/provider_operation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace incan::incnsem {

std::string to_descriptor(const ProviderOperation& operation) {
  const auto& [function, capability, required, parameters, scope] = operation;
  if (operation.is_builtin()) return function.name;
  const auto line_of = [](const Declared& declared) {
    return fmt::format("{} {} {} {:d}", declared.name, declared.start, declared.end, declared.in_package);
  };
  return fmt::format("{}\n{}\n{}\n{}\n{}\n", line_of(function), line_of(capability), fmt::join(required, " "),
                     fmt::join(parameters, " "), fmt::join(scope, " "));
}

std::optional<ProviderOperation> parse_descriptor(std::string_view descriptor) {
  ProviderOperation operation;
  if (descriptor.find('\n') == std::string_view::npos) {
    operation.function.name = descriptor;
    return operation;
  }
  std::istringstream text{std::string(descriptor)};
  for (Declared* declared : {&operation.function, &operation.capability}) {
    text >> declared->name >> declared->start >> declared->end >> declared->in_package;
    text.ignore();
  }
  for (auto* names : {&operation.required, &operation.parameters, &operation.scope}) {
    std::string line;
    std::getline(text, line);
    std::istringstream words(line);
    for (std::string word; words >> word;) names->push_back(word);
  }
  if (!text) return std::nullopt;
  return operation;
}

const BuiltinCapability* find_builtin_capability(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltinCapabilities, name, &BuiltinCapability::name);
  return found == std::end(kBuiltinCapabilities) ? nullptr : found;
}

}  // namespace incan::incnsem
