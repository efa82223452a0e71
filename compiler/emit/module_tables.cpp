#include "compiler/emit/module_tables.hpp"

#include <bit>

namespace incan::emit {

incnsem::ConstantId ModuleTables::constant(const ir::Constant& constant) {
  incnsem::Constant entry{constant.type};
  ConstantKey key;
  auto& [type, bits, scale, text] = key;
  type = constant.type;
  if (const auto* integer = std::get_if<Int128>(&constant.value)) {
    entry.value = bits = *integer;
  } else if (const auto* number = std::get_if<double>(&constant.value)) {
    entry.value = *number;
    bits = std::bit_cast<uint64_t>(*number);
  } else if (const auto* decimal = std::get_if<ir::Decimal>(&constant.value)) {
    entry.value = incnsem::DecimalValue{decimal->coefficient, decimal->written_scale};
    bits = decimal->coefficient;
    scale = decimal->written_scale;
  } else if (const auto* string = std::get_if<std::string>(&constant.value)) {
    entry.value = text = *string;
  }
  const auto [found, added] = constants_.try_emplace(std::move(key), module_.constants.size());
  if (added) module_.constants.push_back(std::move(entry));
  return found->second;
}

incnsem::Location ModuleTables::location(Span span) {
  if (!span.file || sources_[span.file].standard) return {};
  const auto [found, added] = files_.try_emplace(span.file, module_.sources.size());
  if (added) module_.sources.push_back(sources_[span.file].path);
  const Position position = sources_.position(span.file, span.start);
  return {found->second, position.line, position.column, span.start, span.end};
}

}  // namespace incan::emit
