#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "incnsem/number_rules.hpp"
#include "incnsem/verify/checks.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::incnsem::checks {
namespace {

bool all_below(const std::vector<TypeId>& ids, size_t limit) {
  return std::all_of(ids.begin(), ids.end(), [limit](TypeId id) { return id.index < limit; });
}

bool has_its_shape(const TypeTable& types, TypeId id) {
  const Type& type = types[id];
  const size_t variant_count = types.variants(id).size();
  if (type.kind != TypeKind::Function && !type.lent.empty()) return false;
  if (type.kind != TypeKind::Decimal && (type.precision != 0 || type.scale != 0)) return false;
  if (type.kind == TypeKind::Record) return variant_count == 1;
  if (type.kind == TypeKind::Enum) return true;
  if (variant_count != 0 || !type.name.empty() || types.is_managed(id) != (type.kind >= TypeKind::Str)) return false;
  switch (type.kind) {
    case TypeKind::Decimal:
      return type.arguments.empty() && type.precision >= 1 && type.precision <= kMaxDecimalPrecision &&
             type.scale <= type.precision;
    case TypeKind::List:
    case TypeKind::Cell:
    case TypeKind::Generator: return type.arguments.size() == 1;
    case TypeKind::Dict: return type.arguments.size() == 2;
    case TypeKind::Function: return type.arguments.size() == type.lent.size() + 1;
    default: return id == TypeTable::scalar(type.kind) && type.kind <= TypeKind::Str;
  }
}

void check_type(const TypeTable& types, TypeId id) {
  // Only fields may look ahead, so every cycle passes through a record or an enum.
  require(all_below(types[id].arguments, id.index), "an argument of a type is not an earlier type");
  for (const Fields& fields : types.variants(id)) require(all_below(fields, types.size()), "a field has no type");
  if (!has_its_shape(types, id)) throw Fault{fmt::format("type {} ({}) is malformed", id.index, types[id].name)};
}

}  // namespace

bool fits_its_type(const TypeTable& types, const Constant& constant) {
  const Type& type = types[constant.type];
  if (const auto* integer = std::get_if<Int128>(&constant.value)) {
    if (type.kind == TypeKind::Bool) return *integer == 0 || *integer == 1;
    return is_integer(type.kind) && wrap_integer(*integer, type.kind) == *integer;
  }
  if (const auto* number = std::get_if<double>(&constant.value)) {
    return is_float(type.kind) && float_fits(*number, type.kind) &&
           (type.kind != TypeKind::F32 || round_float(*number, type.kind) == *number);
  }
  if (const auto* decimal = std::get_if<DecimalValue>(&constant.value)) {
    return type.kind == TypeKind::Decimal && decimal_fits(decimal->coefficient, decimal->written_scale, type);
  }
  if (const auto* text = std::get_if<std::string>(&constant.value)) {
    if (type.kind == TypeKind::Str) return is_valid_utf8(*text);
    return type.kind == TypeKind::List && type.arguments[0] == TypeTable::scalar(TypeKind::U8);
  }
  return type.kind == TypeKind::Unit;
}

namespace {

const Function& function_at(const Module& module, FunctionId id) {
  require(id.index < module.functions.size(), "an initialiser or entry names no function");
  return module.functions[id.index];
}

void check_statics(const Module& module) {
  for (const Static& global : module.statics) {
    require(global.type.index < module.types.size(), "a static has no type");
    if (global.is_imported()) continue;
    const Function& initializer = function_at(module, global.initializer);
    require(initializer.parameters.empty() && initializer.result == global.type,
            "a static's initialiser must take nothing and give the static's type");
  }
  std::vector<bool> initialized(module.statics.size());
  for (const StaticId id : module.initialization) {
    require(id.index < initialized.size(), "the initialisation order names no static");
    require(!initialized[id.index], "a static is initialised twice");
    initialized[id.index] = true;
  }
}

void check_entry(const Module& module, const Entry& entry) {
  if (!entry.main) {
    require(!entry.describe && !entry.describe_error, "there is no main to describe");
    return;
  }
  const Function& main = function_at(module, entry.main);
  for (const FunctionId id : {entry.describe, entry.describe_error}) {
    if (!id) continue;
    const Function& describe = function_at(module, id);
    require(describe.parameters.size() == 1 && describe.parameters[0] != Passing::Lent && !describe.registers.empty() &&
                describe.registers[0] == main.result && describe.result == TypeTable::scalar(TypeKind::Str),
            "a describing function must take main's result and give a str");
  }
  if (entry.describe_error) {
    require(main.result.index < module.types.size() && module.types[main.result].kind == TypeKind::Enum &&
                module.types.variants(main.result).size() == 2,
            "main has no error to describe");
  }
}

void check_export(const Module& module, const Export& offer) {
  const Function& function = function_at(module, offer.entry.main);
  require(function.capture_count == 0 &&
              std::count(function.parameters.begin(), function.parameters.end(), Passing::Borrowed) == 0,
          "an export must own its parameters, or be lent them");
  require(offer.names.empty() || offer.parameters.size() == function.parameters.size(),
          "an export must name each parameter");
  check_entry(module, offer.entry);
}

/// A name can end up in a failure's message, which a program may catch as a `str`, and in JSON.
void check_names(const Module& module) {
  const auto check = [](const std::string& name) { require(is_valid_utf8(name), "a name is not UTF-8"); };
  for (size_t i = 0; i < module.types.size(); ++i) check(module.types[TypeId(i)].name);
  for (const Static& global : module.statics) check(global.identity);
  for (const Function& function : module.functions) {
    check(function.identity);
    check(function.name);
    for (const InlinedFrame& frame : function.inlined) check(frame.name);
  }
  check(module.entry.result_type);
  for (const Export& offer : module.exports) {
    check(offer.entry.result_type);
    std::ranges::for_each(offer.names, check);
    std::ranges::for_each(offer.parameters, check);
  }
}

}  // namespace

void check_tables(const Module& module) {
  check_names(module);
  for (size_t i = 0; i < module.types.size(); ++i) check_type(module.types, TypeId(i));
  for (size_t i = 0; i < module.constants.size(); ++i) {
    const Constant& constant = module.constants[i];
    require(constant.type.index < module.types.size(), "a constant has no type");
    if (!fits_its_type(module.types, constant)) {
      throw Fault{fmt::format("constant {} is not a value of type {}", i, module.types.display(constant.type))};
    }
  }
  std::unordered_set<std::string_view> identities;
  for (const Function& function : module.functions) {
    if (!identities.insert(function.identity).second) throw Fault{"two functions are named " + function.identity};
  }
  check_statics(module);
  require(!module.entry.main || function_at(module, module.entry.main).parameters.empty(), "main takes parameters");
  check_entry(module, module.entry);
  for (const Export& offer : module.exports) check_export(module, offer);
}

void check_header(const Module& module, const Function& function) {
  require(all_below(function.registers, module.types.size()), "a register has no type");
  require(function.result.index < module.types.size(), "the result has no type");
  require(!function.generator || module.types[function.result].kind == TypeKind::Generator,
          "a generator function must give a generator");
  require(function.parameters.size() <= function.registers.size(), "there are more parameters than registers");
  require(function.capture_count <= function.parameters.size(), "there are more captures than parameters");
  for (const Passing passing : function.parameters) require(passing <= Passing::Lent, "a parameter has no passing");
  for (size_t i = 0; i < function.capture_count; ++i)
    require(function.parameters[i] != Passing::Lent, "a capture is lent");
  for (size_t i = 0; i < function.inlined.size(); ++i) {
    check_origin(module, function.inlined[i].call, function.inlined[i].parent, i);
  }
}

void check_origin(const Module& module, const Location& location, InlinedId frame, size_t frame_count) {
  require(!location.source || location.source.index < module.sources.size(), "a location names no source");
  require(!frame || frame.index < frame_count, "there is no such inlined frame");
}

}  // namespace incan::incnsem::checks
