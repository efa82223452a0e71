#include "incnsem/encoding.hpp"
#include "incnsem/wire.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::incnsem {
namespace {

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : in_(bytes) {}

  Module decode() {
    Module module;
    types(module.types);
    in_.list(module.sources, [&] { return in_.text(); });
    in_.list(imports_, [&] { return intrinsic(); });
    in_.list(module.constants, [&] { return constant(); });
    in_.list(module.functions, [&] { return function(); });
    in_.list(module.statics, [&] { return Static{in_.text(), in_.id<TypeId>(), in_.id<FunctionId>(), in_.flag()}; });
    module.initialization = ids<StaticId>();
    module.entry = {in_.id<FunctionId>(), in_.id<FunctionId>(), in_.id<FunctionId>(), in_.text()};
    if (!in_.at_end()) in_.refuse("there is data after the module");
    return module;
  }

 private:
  template <class IdType>
  std::vector<IdType> ids() {
    std::vector<IdType> items;
    in_.list(items, [&] { return in_.id<IdType>(); });
    return items;
  }

  std::vector<TypeId> types_below(size_t limit) {
    std::vector<TypeId> items = ids<TypeId>();
    for (const TypeId id : items) {
      if (id.index >= limit) in_.refuse("a type mentions an unknown type");
    }
    return items;
  }

  void types(TypeTable& table) {
    std::vector<TypeId> nominal;
    for (size_t left = in_.count(); left > 0; --left) {
      Type type{.kind = in_.choice(kLastTypeKind), .arguments = types_below(table.size())};
      if (is_nominal(type.kind)) type.name = in_.text();
      if (type.kind == TypeKind::Function) in_.list(type.lent, [&] { return in_.flag(); });
      if (type.kind == TypeKind::Decimal) {
        type.precision = in_.number(kMaxDecimalPrecision);
        type.scale = in_.number(type.precision);
      }
      if (table.find(type)) in_.refuse("a type is listed twice");
      const TypeId id = table.intern(type);
      if (is_nominal(type.kind)) nominal.push_back(id);
    }
    for (const TypeId id : nominal) {
      std::vector<Fields> variants;
      in_.list(variants, [&] { return types_below(table.size()); });
      table.define(id, std::move(variants));
    }
  }

  Intrinsic intrinsic() {
    const std::string name = in_.text();
    const std::optional<Intrinsic> found = find_intrinsic(name);
    if (!found) in_.refuse("there is no intrinsic " + debug_quote(name));
    return *found;
  }

  Constant constant() {
    Constant constant{in_.id<TypeId>()};
    switch (in_.number(std::variant_size_v<decltype(constant.value)> - 1)) {
      case 1: constant.value = in_.signed_number(); break;
      case 2: constant.value = in_.real(); break;
      case 3:
        constant.value = DecimalValue{in_.signed_number(), static_cast<uint8_t>(in_.number(kMaxDecimalPrecision))};
        break;
      case 4: constant.value = in_.text(); break;
      default: break;
    }
    return constant;
  }

  Function function() {
    previous_ = {};
    Function function{.identity = in_.text(),
                      .name = in_.text(),
                      .hidden = in_.flag(),
                      .generator = in_.flag(),
                      .registers = ids<TypeId>()};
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

  Instruction instruction() {
    Instruction instruction{static_cast<Opcode>(in_.number(std::size(kOpcodes) - 1))};
    const OpcodeInfo& info = info_of(instruction.opcode);
    if (info.index != IndexForm::None) instruction.index = in_.number();
    if (info.index == IndexForm::Intrinsic) {
      if (instruction.index >= imports_.size()) in_.refuse("an intrinsic was not imported");
      instruction.index = static_cast<uint32_t>(imports_[instruction.index]);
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

  WireReader in_;
  std::vector<Intrinsic> imports_;
  Location previous_;
};

}  // namespace

Module decode(std::string_view bytes) { return Decoder(bytes).decode(); }

}  // namespace incan::incnsem
