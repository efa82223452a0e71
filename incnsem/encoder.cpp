#include <algorithm>

#include "incnsem/encoding.hpp"
#include "incnsem/package/semantic_file.hpp"
#include "incnsem/parts.hpp"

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

class FunctionWriter {
 public:
  explicit FunctionWriter(WireWriter& out) : out_(out) {}

  void write(const Function& function) {
    out_.text(function.identity);
    out_.text(function.name);
    out_.number(function.hidden);
    out_.number(function.generator);
    write_ids(out_, function.registers);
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

 private:
  void instruction(const Instruction& instruction) {
    const OpcodeInfo& info = info_of(instruction.opcode);
    out_.number(static_cast<unsigned>(instruction.opcode));
    if (info.index == IndexForm::Intrinsic) {
      // By name, so that adding one to the table changes no encoded module.
      out_.text(name_of(static_cast<Intrinsic>(instruction.index)));
    } else if (info.index != IndexForm::None) {
      out_.number(instruction.index);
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

  WireWriter& out_;
  Location previous_;
};

}  // namespace

void write_texts(WireWriter& out, const std::vector<std::string>& texts) {
  out.list(texts, [&](std::string_view text) { out.text(text); });
}

void write_type(WireWriter& out, const Type& type) {
  out.number(static_cast<unsigned>(type.kind));
  write_ids(out, type.arguments);
  if (is_nominal(type.kind)) out.text(type.name);
  if (type.kind == TypeKind::Function) out.list(type.lent, [&](bool lent) { out.number(lent); });
  if (type.kind == TypeKind::Decimal) {
    out.number(type.precision);
    out.number(type.scale);
  }
}

void write_variants(WireWriter& out, const std::vector<Fields>& variants) {
  out.list(variants, [&](const Fields& fields) { write_ids(out, fields); });
}

void write_constant(WireWriter& out, const Constant& constant) {
  out.id(constant.type);
  out.number(constant.value.index());
  if (const auto* integer = std::get_if<Int128>(&constant.value)) out.signed_number(*integer);
  if (const auto* number = std::get_if<double>(&constant.value)) out.real(*number);
  if (const auto* text = std::get_if<std::string>(&constant.value)) out.text(*text);
  if (const auto* decimal = std::get_if<DecimalValue>(&constant.value)) {
    out.signed_number(decimal->coefficient);
    out.number(decimal->written_scale);
  }
}

void write_function(WireWriter& out, const Function& function) { FunctionWriter(out).write(function); }

void write_static(WireWriter& out, const Static& global) {
  out.text(global.identity);
  out.id(global.type);
  out.id(global.initializer);
  out.number(global.constant);
  out.number(global.exported);
}

void write_entry(WireWriter& out, const Entry& entry) {
  for (const FunctionId id : {entry.main, entry.describe, entry.describe_error}) out.id(id);
  out.text(entry.result_type);
}

void write_export(WireWriter& out, const Export& offer) {
  write_entry(out, offer.entry);
  write_texts(out, offer.names);
  write_texts(out, offer.parameters);
}

std::string encode(const Module& module) {
  WireWriter out;
  out.number(kRepresentationVersion);
  const TypeTable& types = module.types;
  out.number(types.size() - kBuiltInTypeCount);
  for (size_t i = kBuiltInTypeCount; i < types.size(); ++i) write_type(out, types[TypeId(i)]);
  for (size_t i = kBuiltInTypeCount; i < types.size(); ++i) {
    if (is_nominal(types[TypeId(i)].kind)) write_variants(out, types.variants(TypeId(i)));
  }
  const size_t shared = shared_directory_length(module.sources);
  out.list(module.sources, [&](std::string_view path) { out.text(path.substr(shared)); });
  out.list(module.constants, [&](const Constant& constant) { write_constant(out, constant); });
  out.list(module.functions, [&](const Function& function) { write_function(out, function); });
  out.list(module.statics, [&](const Static& global) { write_static(out, global); });
  write_ids(out, module.initialization);
  write_entry(out, module.entry);
  out.list(module.exports, [&](const Export& offer) { write_export(out, offer); });
  return std::move(out).take();
}

}  // namespace incan::incnsem
