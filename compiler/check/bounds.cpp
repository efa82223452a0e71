#include "compiler/check/bounds.hpp"

#include <algorithm>

#include "compiler/check/type_names.hpp"
#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/rules.hpp"

namespace incan::check {
namespace {

bool is_ordinal_key(BodyContext& cx, TypeId type) {
  if (cx.types.kind(type) == TypeKind::Nominal) {
    return static_cast<bool>(cx.program.decl_of(type).raw_type);
  }
  if (sem::is_number(type)) {
    const auto scalar = static_cast<sem::Scalar>(type.index);
    return !sem::is_float(type) && scalar != sem::Scalar::ISize && scalar != sem::Scalar::USize;
  }
  return type == sem::kStr || type == sem::kBytes || type == sem::kBool || cx.types.is_decimal(type);
}

bool parses_from_text(BodyContext& cx, TypeId type, TypeId bound) {
  if (cx.is_declared_as(type, sem::DeclKind::Newtype)) {
    return satisfies(cx, cx.program.member_type(type, cx.program.decl_of(type).fields[0].type), bound);
  }
  return type == sem::kStr || type == sem::kBool || sem::is_number(type);
}

/// The traits that builtin types meet without adopting them.
bool builtin_satisfies(BodyContext& cx, TypeId type, TypeId bound) {
  const TypeKind kind = cx.types.kind(type);
  const auto is = [&](std::string_view name) { return is_standard_type(cx.program, bound, name); };
  const auto holds_argument = [&] {
    return cx.types[bound].arguments.empty() || cx.inference.unify(cx.types.argument(type), cx.types.argument(bound));
  };
  const bool is_collection = kind == TypeKind::List || kind == TypeKind::Set || kind == TypeKind::Dict;
  if (const TypeId signature = callable_signature(cx, bound)) {
    return cx.inference.unify(type, signature);
  }
  if (is("Iterator") || is("Iterable")) {
    return (kind == TypeKind::Generator || (is_collection && is("Iterable"))) && holds_argument();
  }
  if (is("OrdinalKey")) {
    return is_ordinal_key(cx, type);
  }
  if (is("TryFrom")) {
    return cx.resolve(cx.types.argument(bound)) == sem::kStr && parses_from_text(cx, type, bound);
  }
  if (is("Len")) {
    return is_collection || kind == TypeKind::Bytes || sem::is_text(type);
  }
  return is("Contains") && is_collection && holds_argument();
}

}  // namespace

TypeId callable_signature(BodyContext& cx, TypeId bound) {
  if (!is_standard_type(cx.program, bound, "Callable0") && !is_standard_type(cx.program, bound, "Callable1") &&
      !is_standard_type(cx.program, bound, "Callable2")) {
    return {};
  }
  const std::vector<TypeId>& arguments = cx.types[bound].arguments;
  return cx.types.function({arguments.begin(), arguments.end() - 1}, arguments.back());
}

bool satisfies(BodyContext& cx, TypeId type, TypeId bound) {
  type = cx.resolve(type);
  if (cx.types.kind(type) == TypeKind::Variable || cx.types.mentions(type, TypeKind::Error)) {
    return true;
  }
  if (const auto capability = cx.program.decl_of(bound).capability) {
    return !cx.is_known(type) || rules::implements(cx.program, type, *capability);
  }
  std::vector<TypeId> matching = sem::traits_of(cx.program, type);
  std::erase_if(matching, [&](TypeId trait) {
    const Trial trial(cx);
    return !cx.inference.unify(trait, bound);
  });
  if (matching.size() == 1) {
    cx.inference.unify(matching[0], bound);
  }
  return !matching.empty() || builtin_satisfies(cx, type, bound);
}

void require(BodyContext& cx, const Obligation& obligation) {
  if (satisfies(cx, obligation.type, obligation.bound)) {
    return;
  }
  if (is_standard_type(cx.program, obligation.bound, "Awaitable")) {
    cx.refuse(obligation.span, fmt::format("a value of type `{}` is not a task", cx.display(obligation.type)),
              "pass a call of an async function, such as `work()`", Code::NotATask);
    cx.inference.unify(cx.types.argument(obligation.bound), sem::kError);
    return;
  }
  const std::string bound = cx.display(obligation.bound);
  const TypeKind kind = cx.kind_of(obligation.type);
  std::string hint;
  if (kind == TypeKind::Param) {
    hint = fmt::format("add the bound: `[{} with {}]`", cx.display(obligation.type), bound);
  } else if (kind == TypeKind::Nominal) {
    hint = cx.program.decl_of(obligation.bound).capability ? fmt::format("add `@derive({})` to the type", bound)
                                                           : fmt::format("declare the type `with {}`", bound);
  }
  const bool has_no_display = cx.program.decl_of(obligation.bound).capability == sem::Derive::Display &&
                              !rules::is_printable(cx.program, cx.resolve(obligation.type));
  cx.refuse(obligation.span, fmt::format("`{}` does not implement `{}`", cx.display(obligation.type), bound), hint,
            has_no_display ? Code::NoDisplay : Code::Type);
  cx.inference.unify(obligation.bound, sem::kError);
}

std::vector<Obligation> obligations_of(BodyContext& cx, const sem::Callee& callee, Span span) {
  std::vector<Obligation> all;
  const sem::Function& function = cx.program.functions[callee.function];
  // An owner's parameters were checked where its type was made, and `Self` where the method was found.
  const sem::Decl* owner = function.owner ? &cx.program.decls[function.owner] : nullptr;
  const size_t first = owner != nullptr && owner->kind == sem::DeclKind::Trait ? owner->type_params.size() + 1 : 0;
  for (size_t i = first; i < function.type_params.size() && function.kind != sem::FunctionKind::Generated; ++i) {
    for (const TypeId bound : cx.program.params[function.type_params[i]].bounds) {
      all.push_back({callee.type_arguments[i], cx.program.callee_type(callee, bound), span});
    }
  }
  return all;
}

TypeId standard_trait_of(BodyContext& cx, TypeId type, std::string_view name) {
  const std::vector<TypeId> traits = sem::traits_of(cx.program, cx.resolve(type));
  const auto found =
      std::ranges::find_if(traits, [&](TypeId trait) { return is_standard_type(cx.program, trait, name); });
  return found == traits.end() ? TypeId() : *found;
}

}  // namespace incan::check
