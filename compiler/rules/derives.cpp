#include <fmt/core.h>

#include <set>

#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// A field, a payload or an underlying type.
struct Part {
  std::string description;
  TypeId type;
  Span span;
  bool has_default = false;
};

std::vector<Part> parts_of(const Decl& decl) {
  std::vector<Part> parts;
  for (const Field& field : decl.fields) {
    parts.push_back({decl.kind == DeclKind::Newtype ? "the underlying type" : fmt::format("field `{}`", field.name),
                     field.type, field.span, static_cast<bool>(field.default_value)});
  }
  for (const Variant& variant : decl.variants) {
    for (TypeId type : variant.payload)
      parts.push_back({fmt::format("the payload of `{}`", variant.name), type, variant.span});
  }
  return parts;
}

class DeriveCheck {
 public:
  DeriveCheck(Program& program, DeclId id, Diagnostics& diagnostics)
      : program_(program),
        decl_(program.decls[id]),
        self_(self_type(program, id)),
        parts_(parts_of(decl_)),
        diagnostics_(diagnostics) {}

  void check() {
    if (decl_.kind != DeclKind::Newtype) check_automatic();
    for (const auto& [derive, span] : decl_.derives) {
      if (suits_declaration(derive, span) && !conflicts_with_hook(derive, span)) check_parts(derive, span);
    }
    // Adopting `Serialize` without writing its method asks for the derived one.
    if (only_adopts(Derive::Serialize, "to_json")) check_parts(Derive::Serialize, decl_.span);
    if (only_adopts(Derive::Deserialize, "from_json")) {
      diagnostics_
          .report(Code::Type, decl_.span, fmt::format("`{}` adopts `Deserialize`, but has no `from_json`", decl_.name))
          .hint("write `from_json`, or add `@derive(Deserialize)`");
    }
  }

 private:
  /// The method as the type, or a trait outside the standard library, gives it a body.
  const Function* written_method(std::string_view name) {
    for (const Callee& callee : methods_named(program_, self_, name)) {
      const Function& method = program_.functions[callee.function];
      if (!method.is_abstract && !is_standard(program_, method)) return &method;
    }
    return nullptr;
  }

  bool only_adopts(Derive derive, std::string_view method) {
    return adopts(program_, self_, derive) && !derives(program_, decl_, derive) && written_method(method) == nullptr;
  }

  void check_automatic() {
    for (const Part& part : parts_) {
      const TypeId lacking = support_of(program_, part.type, Derive::Clone).lacking;
      if (!lacking || !faulty_.insert(part.span).second) continue;
      diagnostics_
          .report(Code::FieldNotClonable, part.span,
                  fmt::format("{} holds a `{}`, which cannot be copied", part.description, program_.display(lacking)))
          .note(fmt::format("every {} has `Clone` and `Debug`, so all that it holds must too", keyword_of(decl_)))
          .hint("store the collected items in a list, or pass the value as a parameter instead");
    }
  }

  bool refuse(Derive derive, Span span, std::string_view reason, std::string hint) {
    diagnostics_
        .report(Code::Type, span, fmt::format("cannot derive `{}` for `{}`: {}", name_of(derive), decl_.name, reason))
        .hint(std::move(hint));
    return false;
  }

  bool suits_declaration(Derive derive, Span span) {
    if (derive == Derive::Default && decl_.kind == DeclKind::Enum) {
      return refuse(derive, span, "an enum has no default variant", "write a static method that returns the variant");
    }
    if (derive == Derive::PartialOrd && !has_equality()) {
      return refuse(derive, span, "it needs `PartialEq` too", "write `@derive(PartialEq, PartialOrd)`");
    }
    if (derive != Derive::Validate) return true;
    if (decl_.kind != DeclKind::Model) return refuse(derive, span, "only a model can be validated", "");
    if (has_validate_method()) return true;
    return refuse(derive, span, "it needs a method `validate(self) -> Result[Self, E]`",
                  fmt::format("write `def validate(self) -> Result[{}, str]`", program_.display(self_)));
  }

  bool has_equality() {
    Decl rest{.kind = decl_.kind, .variants = decl_.variants, .derives = decl_.derives};
    std::erase_if(rest.derives, [](const auto& written) { return written.first == Derive::PartialOrd; });
    return derives(program_, rest, Derive::PartialEq) || adopts(program_, self_, Derive::PartialEq) ||
           own_method(program_, decl_, "__eq__") != nullptr;
  }

  bool has_validate_method() const {
    const Function* method = own_method(program_, decl_, "validate");
    if (method == nullptr || method->kind != FunctionKind::Method || method->parameters.size() != 1 ||
        method->parameters[0].marked) {
      return false;
    }
    return has_error(program_, method->result) || (program_.types.kind(method->result) == TypeKind::Result &&
                                                   program_.types.argument(method->result) == self_);
  }

  bool conflicts_with_hook(Derive derive, Span span) {
    for (const auto& [owner, hook] :
         {std::pair{Derive::Display, "__str__"}, {Derive::Eq, "__eq__"}, {Derive::Ord, "__lt__"}}) {
      const Function* method = owner == derive ? written_method(hook) : nullptr;
      if (method == nullptr) continue;
      diagnostics_
          .report(Code::Type, span,
                  fmt::format("`{}` both derives `{}` and defines `{}`", decl_.name, name_of(derive), hook))
          .relate(method->span, "defined here")
          .hint(fmt::format("keep one: remove the derive to use your own `{}`", hook));
      return true;
    }
    return false;
  }

  void check_parts(Derive derive, Span span) {
    // A derived Display shows the Debug text, which models, classes and enums always have.
    if (derive == Derive::Display) derive = Derive::Debug;
    if (derive == Derive::Validate || (derive == Derive::Debug && decl_.kind != DeclKind::Newtype)) return;
    for (const Part& part : parts_) {
      if (derive == Derive::Default && part.has_default) continue;
      const TypeId lacking = support_of(program_, part.type, derive).lacking;
      if (!lacking || !faulty_.insert(part.span).second) continue;
      diagnostics_
          .report(Code::Type, part.span,
                  fmt::format("cannot derive `{0}` for `{1}`: {2} holds a `{3}`, which lacks `{0}`", name_of(derive),
                              decl_.name, part.description, program_.display(lacking)))
          .relate(span, "asked for here")
          .hint(how_to_gain(program_, lacking, derive));
    }
  }

  Program& program_;
  const Decl& decl_;
  TypeId self_;
  std::vector<Part> parts_;
  Diagnostics& diagnostics_;
  std::set<Span> faulty_;
};

}  // namespace

void check_derives(Program& program, DeclId decl, Diagnostics& diagnostics) {
  if (program.decls[decl].kind != DeclKind::Trait) DeriveCheck(program, decl, diagnostics).check();
}

}  // namespace incan::rules
