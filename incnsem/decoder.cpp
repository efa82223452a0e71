#include "incnsem/encoding.hpp"
#include "incnsem/package/semantic_file.hpp"
#include "incnsem/parts.hpp"
#include "receipts/support/unicode.hpp"
#include "receipts/support/versions.hpp"

namespace incan::incnsem {
namespace {

class FunctionReader {
 public:
  explicit FunctionReader(WireReader& in) : in_(in) {}

  Function read() {
    Function function{.identity = in_.text(),
                      .name = in_.text(),
                      .hidden = in_.flag(),
                      .generator = in_.flag(),
                      .registers = read_ids<TypeId>(in_)};
    in_.list(function.parameters, [&] { return in_.choice(Passing::Lent); });
    function.capture_count = in_.number();
    function.result = in_.id<TypeId>();
    in_.list(function.inlined, [&] { return InlinedFrame{in_.text(), in_.flag(), location(), in_.id<InlinedId>()}; });
    in_.list(function.code, [&] {
      Instruction next = instruction();
      next.location = location();
      if (!function.inlined.empty()) next.inlined = in_.id<InlinedId>();
      return next;
    });
    return function;
  }

 private:
  Intrinsic intrinsic() {
    const std::string name = in_.text();
    const std::optional<Intrinsic> found = find_intrinsic(name);
    if (!found) in_.refuse("there is no intrinsic " + debug_quote(name));
    return *found;
  }

  Instruction instruction() {
    Instruction instruction{static_cast<Opcode>(in_.number(std::size(kOpcodes) - 1))};
    const OpcodeInfo& info = info_of(instruction.opcode);
    if (info.index != IndexForm::None) {
      instruction.index = info.index == IndexForm::Intrinsic ? static_cast<uint32_t>(intrinsic()) : in_.number();
    }
    if (info.target == TargetForm::Place) {
      instruction.target = place();
    } else if (info.target != TargetForm::None) {
      instruction.target.local = in_.id<Register>();
    }
    for (size_t left = info.operands.ends_with('*') ? in_.count() : info.operands.size(); left > 0; --left) {
      instruction.operands.push_back(operand());
    }
    if (info.flow == Flow::Table) in_.list(instruction.jumps, [&] { return in_.number(); });
    if (info.flow == Flow::Jump || info.flow == Flow::Branch) instruction.jumps = {in_.number()};
    return instruction;
  }

  Operand operand() {
    const Mode mode = in_.choice(Mode::Lend);
    if (mode == Mode::Constant) return {.mode = mode, .constant = in_.id<ConstantId>()};
    return {mode, place()};
  }

  Place place() {
    const UInt128 head = in_.wide_number();
    if (head >> 2 >= UINT32_MAX) in_.refuse("a number is out of range");
    const auto root = static_cast<size_t>(head >> 2);
    Place place = (head & 2) != 0 ? Place{.global = StaticId(root)} : Place{.local = Register(root)};
    if ((head & 1) == 0) return place;
    in_.list(place.path, [&] {
      Step step{in_.choice(Step::Kind::Value)};
      if (step.kind == Step::Kind::Payload) step.variant = in_.number();
      if (step.kind <= Step::Kind::Payload) {
        step.index = in_.number();
      } else {
        step.position = in_.id<Register>();
      }
      return step;
    });
    return place;
  }

  uint32_t relative_to(uint32_t base) {
    const Int128 difference = in_.signed_number();
    if (difference < -Int128{base} || difference > UINT32_MAX - base) in_.refuse("a location is out of range");
    return static_cast<uint32_t>(base + difference);
  }

  Location location() {
    const auto source = in_.id<SourceId>();
    if (!source) return {};
    previous_ = {source, relative_to(previous_.line), in_.number(), relative_to(previous_.start)};
    previous_.end = relative_to(previous_.start);
    return previous_;
  }

  WireReader& in_;
  Location previous_;
};

void read_types(WireReader& in, TypeTable& table) {
  const auto require_known = [&](const std::vector<TypeId>& ids) {
    for (const TypeId id : ids) {
      if (id.index >= table.size()) in.refuse("a type mentions an unknown type");
    }
  };
  std::vector<TypeId> nominal;
  for (size_t left = in.count(); left > 0; --left) {
    const Type type = read_type(in);
    require_known(type.arguments);
    if (table.find(type)) in.refuse("a type is listed twice");
    const TypeId id = table.intern(type);
    if (is_nominal(type.kind)) nominal.push_back(id);
  }
  for (const TypeId id : nominal) {
    std::vector<Fields> variants = read_variants(in);
    for (const Fields& fields : variants) require_known(fields);
    table.define(id, std::move(variants));
  }
}

}  // namespace

std::vector<std::string> read_texts(WireReader& in) {
  std::vector<std::string> texts;
  in.list(texts, [&] { return in.text(); });
  return texts;
}

Type read_type(WireReader& in) {
  Type type{.kind = in.choice(kLastTypeKind), .arguments = read_ids<TypeId>(in)};
  if (is_nominal(type.kind)) type.name = in.text();
  if (type.kind == TypeKind::Function) in.list(type.lent, [&] { return in.flag(); });
  if (type.kind == TypeKind::Decimal) {
    type.precision = in.number(kMaxDecimalPrecision);
    type.scale = in.number(type.precision);
  }
  return type;
}

std::vector<Fields> read_variants(WireReader& in) {
  std::vector<Fields> variants;
  in.list(variants, [&] { return read_ids<TypeId>(in); });
  return variants;
}

Constant read_constant(WireReader& in) {
  Constant constant{in.id<TypeId>()};
  switch (in.number(std::variant_size_v<decltype(constant.value)> - 1)) {
    case 1: constant.value = in.signed_number(); break;
    case 2: constant.value = in.real(); break;
    case 3:
      constant.value = DecimalValue{in.signed_number(), static_cast<uint8_t>(in.number(kMaxDecimalPrecision))};
      break;
    case 4: constant.value = in.text(); break;
    default: break;
  }
  return constant;
}

Function read_function(WireReader& in) { return FunctionReader(in).read(); }

Static read_static(WireReader& in) { return {in.text(), in.id<TypeId>(), in.id<FunctionId>(), in.flag(), in.flag()}; }

Entry read_entry(WireReader& in) { return {in.id<FunctionId>(), in.id<FunctionId>(), in.id<FunctionId>(), in.text()}; }

Export read_export(WireReader& in) { return {read_entry(in), read_texts(in), read_texts(in)}; }

Module decode(std::string_view bytes) {
  WireReader in(bytes);
  if (const uint32_t version = in.number(); version != kRepresentationVersion) {
    throw DecodeError("the bytecode has " + unsupported_version(version, kRepresentationVersion));
  }
  Module module;
  read_types(in, module.types);
  module.sources = read_texts(in);
  in.list(module.constants, [&] { return read_constant(in); });
  in.list(module.functions, [&] { return read_function(in); });
  in.list(module.statics, [&] { return read_static(in); });
  module.initialization = read_ids<StaticId>(in);
  module.entry = read_entry(in);
  in.list(module.exports, [&] { return read_export(in); });
  if (!in.at_end()) in.refuse("there is data after the module");
  return module;
}

}  // namespace incan::incnsem
