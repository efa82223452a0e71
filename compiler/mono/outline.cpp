#include "compiler/mono/outline.hpp"

namespace incan::mono {

Generated write_outlined(std::string_view module, std::string_view helper, Outliner outliner) {
  return [=](Writer& writer) {
    const Operation& operation = writer.operation;
    const ir::Place out = Writer::argument(0);
    const ir::Place value = Writer::argument(1);
    const auto append = [&](const std::string& text) {
      if (!text.empty()) writer.perform(incnsem::Intrinsic::StrAppend, {ir::lend(out), ir::str_constant(text)});
    };
    writer.for_each_variant(value, operation.subject(), [&](uint32_t variant, const TypeList& fields) {
      const Outline outline = outliner(operation, variant, fields.size());
      for (uint32_t i = 0; i < fields.size(); ++i) {
        append((i == 0 ? outline.opening : outline.separator) + (outline.labels.empty() ? "" : outline.labels[i]));
        writer.perform(ir::Op::Call, {ir::lend(out), ir::read(writer.field(value, operation.subject(), variant, i))},
                       writer.refer_to(operation.helper(module, helper, {fields[i]})));
      }
      append(fields.empty() ? outline.opening + outline.closing : outline.closing);
    });
    writer.return_value(ir::unit_constant());
  };
}

std::string_view variant_name(const Operation& operation, uint32_t variant) {
  if (operation.kind() == sem::TypeKind::Option) return variant == incnsem::kSomeVariant ? "Some" : "None";
  if (operation.kind() == sem::TypeKind::Result) return variant == incnsem::kOkVariant ? "Ok" : "Err";
  const sem::Decl& decl = *operation.decl();
  return decl.kind == sem::DeclKind::Enum ? decl.variants[variant].name : decl.name;
}

}  // namespace incan::mono
