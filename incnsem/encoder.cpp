#include <algorithm>
#include <map>

#include "incnsem/encoding.hpp"
#include "incnsem/wire.hpp"

namespace incan::incnsem {
namespace {

size_t shared_directory_length(const std::vector<std::string>& paths) {
  std::string_view shared = paths.empty() ? std::string_view() : paths[0];
  for (const std::string& path : paths) {
    shared =
        shared.substr(0, std::mismatch(shared.begin(), shared.end(), path.begin(), path.end()).first - shared.begin());
  }
  const size_t slash = shared.rfind('/');
  return slash == std::string_view::npos ? 0 : slash + 1;
}

class Encoder {
 public:
  explicit Encoder(const Module& module) : module_(module) {}

  std::string encode() && {
    types();
    const size_t shared = shared_directory_length(module_.sources);
    out_.list(module_.sources, [&](std::string_view path) { out_.text(path.substr(shared)); });
    imports();
    out_.list(module_.constants, [&](const Constant& each) { constant(each); });
    out_.list(module_.functions, [&](const Function& each) { function(each); });
    out_.list(module_.statics, [&](const Static& global) {
      out_.text(global.identity);
      out_.id(global.type);
      out_.id(global.initializer);
      out_.number(global.constant);
    });
    ids(module_.initialization);
    for (const FunctionId id : {module_.entry.main, module_.entry.describe, module_.entry.describe_error}) out_.id(id);
    out_.text(module_.entry.result_type);
    return std::move(out_).take();
  }

 private:
  template <class Tag>
  void ids(const std::vector<Id<Tag>>& items) {
    out_.list(items, [&](Id<Tag> id) { out_.id(id); });
  }

  void types() {
    const TypeTable& table = module_.types;
    const size_t first = TypeTable::scalar(TypeKind::Str).index + 1;
    out_.number(table.size() - first);
    for (size_t i = first; i < table.size(); ++i) {
      const Type& type = table[TypeId(i)];
      out_.number(static_cast<unsigned>(type.kind));
      ids(type.arguments);
      if (is_nominal(type.kind)) out_.text(type.name);
      if (type.kind == TypeKind::Function) out_.list(type.lent, [&](bool lent) { out_.number(lent); });
      if (type.kind == TypeKind::Decimal) {
        out_.number(type.precision);
        out_.number(type.scale);
      }
    }
    for (size_t i = first; i < table.size(); ++i) {
      if (!is_nominal(table[TypeId(i)].kind)) continue;
      out_.list(table.variants(TypeId(i)), [&](const Fields& fields) { ids(fields); });
    }
  }

  /// Intrinsics go by name, so that adding one to the table changes no encoded module.
  void imports() {
    std::vector<Intrinsic> used;
    for (const Function& each : module_.functions) {
      for (const Instruction& instruction : each.code) {
        if (instruction.opcode == Opcode::Intrinsic && imports_.try_emplace(instruction.index, used.size()).second) {
          used.push_back(static_cast<Intrinsic>(instruction.index));
        }
      }
    }
    out_.list(used, [&](Intrinsic intrinsic) { out_.text(name_of(intrinsic)); });
  }

  void constant(const Constant& constant) {
    out_.id(constant.type);
    out_.number(constant.value.index());
    if (const auto* integer = std::get_if<Int128>(&constant.value)) out_.signed_number(*integer);
    if (const auto* number = std::get_if<double>(&constant.value)) out_.real(*number);
    if (const auto* text = std::get_if<std::string>(&constant.value)) out_.text(*text);
    if (const auto* decimal = std::get_if<DecimalValue>(&constant.value)) {
      out_.signed_number(decimal->coefficient);
      out_.number(decimal->written_scale);
    }
  }

  void function(const Function& function) {
    previous_ = {};
    out_.text(function.identity);
    out_.text(function.name);
    out_.number(function.hidden);
    out_.number(function.generator);
    ids(function.registers);
    out_.list(function.parameters, [&](Passing passing) { out_.number(static_cast<unsigned>(passing)); });
    out_.number(function.capture_count);
    out_.id(function.result);
    out_.list(function.inlined, [&](const InlinedFrame& frame) {
      out_.text(frame.name);
      out_.number(frame.hidden);
      location(frame.call);
      out_.id(frame.parent);
    });
    out_.list(function.code, [&](const Instruction& each) {
      instruction(each);
      location(each.location);
      if (!function.inlined.empty()) out_.id(each.inlined);
    });
  }

  void instruction(const Instruction& instruction) {
    const OpcodeInfo& info = info_of(instruction.opcode);
    out_.number(static_cast<unsigned>(instruction.opcode));
    if (info.index != IndexForm::None) {
      out_.number(info.index == IndexForm::Intrinsic ? imports_.at(instruction.index) : instruction.index);
    }
    if (info.target == TargetForm::Place) {
      place(instruction.target);
    } else if (info.target != TargetForm::None) {
      out_.id(instruction.target.local);
    }
    if (info.operands.ends_with('*')) out_.number(instruction.operands.size());
    for (const Operand& operand : instruction.operands) {
      out_.number(static_cast<unsigned>(operand.mode));
      operand.mode == Mode::Constant ? out_.id(operand.constant) : place(operand.place);
    }
    if (info.flow == Flow::Table) out_.number(instruction.jumps.size());
    for (const uint32_t jump : instruction.jumps) out_.number(jump);
  }

  void place(const Place& place) {
    const uint64_t root = place.local ? place.local.index : place.global.index;
    out_.number(root << 2 | (place.local ? 0 : 2) | (place.path.empty() ? 0 : 1));
    if (place.path.empty()) return;
    out_.list(place.path, [&](const Step& step) {
      out_.number(static_cast<unsigned>(step.kind));
      if (step.kind == Step::Kind::Payload) out_.number(step.variant);
      step.kind <= Step::Kind::Payload ? out_.number(step.index) : out_.id(step.position);
    });
  }

  void location(const Location& location) {
    out_.id(location.source);
    if (!location.source) return;
    out_.signed_number(Int128{location.line} - previous_.line);
    out_.number(location.column);
    out_.signed_number(Int128{location.start} - previous_.start);
    out_.signed_number(Int128{location.end} - location.start);
    previous_ = location;
  }

  const Module& module_;
  WireWriter out_;
  std::map<uint32_t, size_t> imports_;
  Location previous_;
};

}  // namespace

std::string encode(const Module& module) { return Encoder(module).encode(); }

}  // namespace incan::incnsem
