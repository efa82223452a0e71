#include <fmt/core.h>

#include <map>
#include <set>

#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/passes.hpp"

namespace incan::rules {

using namespace sem;

namespace {

void check_raw_values(const Decl& decl, Diagnostics& diagnostics) {
  std::map<std::pair<Int128, std::string_view>, const Variant*> owners;
  for (const Variant& variant : decl.variants) {
    const auto* number = std::get_if<Int128>(&variant.raw);
    const auto* text = std::get_if<std::string>(&variant.raw);
    if (number == nullptr && text == nullptr) continue;
    const auto [first, is_new] = owners.try_emplace(
        {number != nullptr ? *number : 0, text != nullptr ? std::string_view(*text) : std::string_view()}, &variant);
    if (is_new) continue;
    diagnostics
        .report(Code::Type, variant.span,
                fmt::format("`{}` has the same value as `{}`", variant.name, first->second->name))
        .relate(first->second->span, "first used here")
        .hint(fmt::format("give it a value of its own, or write `{} = alias {}`", variant.name, first->second->name));
  }
}

/// Finds the models, classes and newtypes that no value could have, because each would hold another of the same type.
/// An enum, an `Option` or a collection on the way can end the chain.
class ContainmentCheck {
 public:
  ContainmentCheck(const Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  /// The type parameters of which a value always holds a value.
  const std::set<ParamId>& visit(const Decl& decl) {
    const auto [entry, is_new] = held_.try_emplace(&decl);
    if (!is_new || decl.kind == DeclKind::Trait) return entry->second;
    open_.insert(&decl);
    for (const Field& field : decl.fields) visit(field.type, field, entry->second);
    open_.erase(&decl);
    return entry->second;
  }

 private:
  void visit(TypeId id, const Field& field, std::set<ParamId>& held) {
    const Type& type = program_.types[id];
    if (type.kind == TypeKind::Param) held.emplace(type.index);
    if (type.kind == TypeKind::Tuple) {
      for (TypeId element : std::set(type.arguments.begin(), type.arguments.end())) visit(element, field, held);
    }
    if (type.kind != TypeKind::Nominal) return;
    const Decl& decl = program_.decl_of(id);
    if (open_.contains(&decl)) {
      diagnostics_
          .report(Code::Type, field.span,
                  fmt::format("`{}` contains itself, so its values would be infinite", decl.name))
          .hint(
              fmt::format("use `Option[{0}]` or `list[{0}]`, so that the chain can end", program_.display(field.type)));
      return;
    }
    const std::set<ParamId>& inner = visit(decl);
    for (size_t i = 0; i < std::min(type.arguments.size(), decl.type_params.size()); ++i) {
      if (inner.contains(decl.type_params[i])) visit(type.arguments[i], field, held);
    }
  }

  const Program& program_;
  Diagnostics& diagnostics_;
  std::map<const Decl*, std::set<ParamId>> held_;
  std::set<const Decl*> open_;
};

/// A `main` with parameters is an ordinary function until something tries to run it.
void check_main(Program& program, const Function& main, Diagnostics& diagnostics) {
  if (!main.parameters.empty()) return;
  if (!main.type_params.empty()) {
    diagnostics.report(Code::Type, main.span, "`main` cannot have type parameters")
        .hint("move the generic code to another function, and call that from `main`");
  } else if (main.is_generator) {
    diagnostics.report(Code::Type, main.span, "`main` cannot be a generator")
        .hint("move the `yield`s to another function, and loop over that in `main`");
  } else if (program.types.kind(main.result) == TypeKind::Result) {
    if (const TypeId lacking = support_of(program, program.types.argument(main.result, 1), Derive::Debug).lacking) {
      diagnostics
          .report(Code::Type, main.span,
                  fmt::format("the error of `main` cannot be shown: `{}` lacks `Debug`", program.display(lacking)))
          .hint("return a `str`, a model or an enum as the error");
    }
  }
}

}  // namespace

void check_declarations(Program& program, Diagnostics& diagnostics) {
  ContainmentCheck containment(program, diagnostics);
  for (const Decl& decl : program.decls) {
    if (!program.is_own(decl.module)) continue;
    if (decl.raw_type) check_raw_values(decl, diagnostics);
    containment.visit(decl);
  }
  if (program.main) check_main(program, program.functions[program.main], diagnostics);
}

}  // namespace incan::rules
