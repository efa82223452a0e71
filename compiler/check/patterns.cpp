#include "compiler/check/patterns.hpp"

#include <algorithm>

#include "compiler/check/builtins.hpp"
#include "compiler/check/literals.hpp"
#include "compiler/check/members.hpp"
#include "compiler/check/names.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/check/type_names.hpp"

namespace incan::check {
namespace {

using sem::PatternKind;

class PatternChecker {
 public:
  explicit PatternChecker(BodyContext& cx) : cx_(cx), tree_(cx.tree) {}

  PatternId check(ast::PatternId id, TypeId type) {
    const ast::Pattern& written = cx_.syntax[id];
    type = cx_.resolve(type);
    switch (written.kind) {
      case ast::PatternKind::Wildcard: return tree_.wildcard(type, written.span);
      case ast::PatternKind::Binding: return bind(written.path[0], type);
      case ast::PatternKind::Or: return alternatives(written, type);
      case ast::PatternKind::Error: return abandon(written);
      default: break;
    }
    if (type == sem::kError) {
      return abandon(written);
    }
    if (const PatternId pattern = try_refutable(written, type)) {
      return pattern;
    }
    return refuse(written, fmt::format("this pattern cannot match a value of type `{}`", cx_.display(type)),
                  variant_hint(written, type));
  }

 private:
  PatternId abandon(const ast::Pattern& written) {
    for (const ast::PatternId part : written.parts) {
      check(part, sem::kError);
    }
    return tree_.wildcard(sem::kError, written.span);
  }

  PatternId refuse(const ast::Pattern& written, std::string message, std::string hint = {}) {
    cx_.refuse(written.span, std::move(message), std::move(hint));
    return abandon(written);
  }

  std::string variant_hint(const ast::Pattern& written, TypeId type) {
    std::vector<std::string_view> names;
    if (!written.path.empty() && cx_.types.kind(type) == TypeKind::Nominal) {
      std::ranges::transform(cx_.program.decl_of(type).variants, std::back_inserter(names), &sem::Variant::name);
    }
    return names.empty() || std::ranges::count(names, written.path.back().text) != 0
               ? ""
               : did_you_mean(written.path.back().text, names);
  }

  PatternId bind(ast::Name name, TypeId type) {
    if (!bound_.insert(name.text).second) {
      cx_.refuse(name.span, fmt::format("`{}` is bound twice in this pattern", name.text));
    }
    const auto [entry, added] = declared_.try_emplace(name.text);
    if (added) {
      entry->second = declare_local(cx_, name, type, sem::LocalKind::PatternVariable);
    } else if (!cx_.inference.unify(tree_[entry->second].type, type)) {
      cx_.refuse(name.span, fmt::format("`{}` is a `{}` here, but a `{}` in another alternative", name.text,
                                        cx_.display(type), cx_.display(tree_[entry->second].type)));
    }
    return tree_.pattern(PatternKind::Bind, type, name.span, entry->second.index);
  }

  PatternId alternatives(const ast::Pattern& written, TypeId type) {
    const std::set<std::string_view> before = bound_;
    std::set<std::string_view> first;
    std::vector<PatternId> parts;
    for (const ast::PatternId part : written.parts) {
      bound_ = before;
      parts.push_back(check(part, type));
      if (parts.size() == 1) {
        first = bound_;
      } else if (bound_ != first) {
        cx_.refuse(cx_.syntax[part].span, "every alternative must bind the same names");
      }
    }
    return tree_.pattern(PatternKind::Or, type, written.span, 0, std::move(parts));
  }

  /// No id if the pattern is of another type. It also looks into options and unions.
  PatternId try_refutable(const ast::Pattern& written, TypeId type) {
    const PatternId direct = written.kind == ast::PatternKind::Literal ? literal(written, type)
                             : written.kind == ast::PatternKind::Tuple ? tuple(written, type)
                                                                       : constructor(written, type);
    if (direct) {
      return direct;
    }
    const TypeKind kind = cx_.types.kind(type);
    if (kind == TypeKind::Union ||
        (kind == TypeKind::Option && cx_.types.kind(cx_.types.argument(type)) == TypeKind::Union)) {
      for (const TypeId member : cx_.types[type].arguments) {
        if (const PatternId inner = try_refutable(written, member)) {
          return kind == TypeKind::Union ? tree_.pattern(PatternKind::Member, type, written.span, 0, {inner})
                                         : some(type, inner, written.span);
        }
      }
    } else if (const TypeId tested = kind == TypeKind::Option && written.kind == ast::PatternKind::Constructor
                                         ? named_type(written.path)
                                         : TypeId()) {
      const PatternId inner = type_test(written, tested, cx_.types.argument(type));
      return inner ? some(type, inner, written.span) : inner;
    }
    return {};
  }

  PatternId some(TypeId option, PatternId payload, Span span) {
    return tree_.pattern(PatternKind::Variant, option, span, incnsem::kSomeVariant, {payload});
  }

  PatternId constant(ir::Literal value, TypeId type, Span span) {
    tree_.body.constants.push_back(std::move(value));
    return tree_.pattern(PatternKind::Constant, type, span, tree_.body.constants.size() - 1);
  }

  PatternId literal(const ast::Pattern& written, TypeId type) {
    const ast::Expr& value = cx_.syntax[written.literal];
    const auto is = [&](TypeId wanted) { return cx_.inference.unify(type, wanted); };
    switch (value.kind) {
      case ast::ExprKind::None:
        if (type == sem::kUnit) {
          return tree_.wildcard(type, written.span);
        }
        return is(cx_.types.make(TypeKind::Option, {cx_.inference.fresh()}))
                   ? tree_.pattern(PatternKind::Variant, type, written.span, incnsem::kNoneVariant)
                   : PatternId();
      case ast::ExprKind::Bool:
        return is(sem::kBool) ? constant(static_cast<Int128>(value.integer), type, written.span) : PatternId();
      case ast::ExprKind::String:
        return sem::is_text(type) || is(sem::kStr) ? constant(std::string(value.text), type, written.span)
                                                   : PatternId();
      default: break;
    }
    const NumberLiteral number = number_literal(cx_.syntax, written.literal);
    if (number.written == nullptr || number.written->kind == ast::ExprKind::Decimal) {
      return refuse(written, "a decimal or bytes literal cannot be a pattern", "compare in a guard: `x if x == ...`");
    }
    const bool same_family =
        number.written->kind == ast::ExprKind::Integer ? sem::is_integer(type) : sem::is_float(type);
    const TypeId own = cx_.type_of(check_number(cx_, number, written.span, same_family ? type : TypeId()));
    return is(own) ? constant(own == sem::kError ? ir::Literal() : number_value(cx_, number, own, written.span), own,
                              written.span)
                   : PatternId();
  }

  /// Checks the parts against the types. Parts that are left out match anything.
  PatternId positional(const ast::Pattern& written, PatternKind kind, TypeId type, uint32_t index,
                       const std::vector<TypeId>& types) {
    if (written.parts.size() > types.size()) {
      return refuse(written, fmt::format("this pattern has {} part{}, but the value has {}", written.parts.size(),
                                         written.parts.size() == 1 ? "" : "s", types.size()));
    }
    if (std::ranges::any_of(written.parts, [&](ast::PatternId part) { return !cx_.syntax[part].label.text.empty(); })) {
      return refuse(written, "the parts of this pattern are positional, and cannot be named");
    }
    std::vector<PatternId> parts;
    parts.reserve(types.size());
    for (const TypeId part : types) {
      parts.push_back(parts.size() < written.parts.size() ? check(written.parts[parts.size()], part)
                                                          : tree_.wildcard(part, written.span));
    }
    return tree_.pattern(kind, type, written.span, index, std::move(parts));
  }

  PatternId tuple(const ast::Pattern& written, TypeId type) {
    if (written.parts.empty()) {
      return type == sem::kUnit ? tree_.wildcard(type, written.span) : PatternId();
    }
    const std::vector<TypeId> elements = cx_.inference.fresh_types(written.parts.size());
    return cx_.inference.unify(type, cx_.types.make(TypeKind::Tuple, elements))
               ? positional(written, PatternKind::Record, type, 0, elements)
               : PatternId();
  }

  TypeId named_type(const ast::Path& path) {
    return type_from_path(cx_.context, cx_.scope, path, {.infer = [&] { return cx_.inference.fresh(); }});
  }

  PatternId builtin_variant(const ast::Pattern& written, TypeId type) {
    const std::string_view name = written.path.back().text;
    const BuiltinVariant* variant = find_builtin_variant(name);
    if (variant == nullptr || (written.path.size() > 1 &&
                               written.path[0].text != (variant->kind == TypeKind::Option ? "Option" : "Result"))) {
      return {};
    }
    const std::vector<TypeId> sides = cx_.inference.fresh_types(variant->arity());
    if (!cx_.inference.unify(type, cx_.types.make(variant->kind, sides))) {
      return {};
    }
    if (variant->payload && written.parts.size() != 1) {
      return refuse(written, fmt::format("`{}` takes exactly one pattern", name));
    }
    return positional(written, PatternKind::Variant, type, variant->index,
                      variant->payload ? std::vector{sides[*variant->payload]} : std::vector<TypeId>());
  }

  PatternId enum_variant(const ast::Pattern& written, TypeId type) {
    std::string_view name = written.path.back().text;
    bool through_module = false;
    if (written.path.size() > 1) {
      const TypeId owner = named_type({written.path.begin(), written.path.end() - 1});
      through_module = !owner;
      if (owner ? !cx_.inference.unify(owner, type)
                : lookup(cx_.context, cx_.scope.module, written.path[0].text).kind != Symbol::Kind::Module) {
        return {};
      }
    } else if (const Symbol imported = lookup(cx_.context, cx_.scope.module, name);
               imported.kind == Symbol::Kind::Variant) {
      name = cx_.program.decls[imported.decl].variants[imported.variant].name;
    }
    type = cx_.resolve(type);
    if (cx_.types.kind(type) != TypeKind::Nominal) {
      return {};
    }
    const auto& variants = cx_.context.decl_sources[DeclId(cx_.types[type].index)].variants;
    const auto found = variants.find(name);
    if (found == variants.end()) {
      return {};
    }
    if (through_module) {
      const Symbol exported = lookup_path(cx_.context, cx_.scope.module, written.path);
      if (exported.kind == Symbol::Kind::Error) {
        return abandon(written);
      }
      if (exported.kind != Symbol::Kind::Variant ||
          cx_.program.decls[exported.decl].module != cx_.program.decl_of(type).module) {
        return refuse(written, fmt::format("`{}` is not a variant of `{}`", dotted(written.path), cx_.display(type)));
      }
    }
    std::vector<TypeId> payload = cx_.program.decl_of(type).variants[found->second].payload;
    std::ranges::transform(payload, payload.begin(),
                           [&](TypeId declared) { return cx_.program.member_type(type, declared); });
    return positional(written, PatternKind::Variant, type, found->second, payload);
  }

  PatternId record(const ast::Pattern& written, TypeId type) {
    const std::vector<sem::Field>& fields = cx_.program.decl_of(type).fields;
    std::vector<PatternId> parts(fields.size());
    for (const ast::PatternId part : written.parts) {
      const ast::Name label = cx_.syntax[part].label;
      const auto position = find_field(cx_, type, label);
      if (position && !parts[*position]) {
        parts[*position] = check(part, cx_.program.member_type(type, fields[*position].type));
        continue;
      }
      if (position || label.text.empty()) {
        cx_.refuse(cx_.syntax[part].span, "each part of this pattern names a different field, as in `Point(x=0)`");
      } else {
        refuse_member(cx_, type, label, "field");
      }
      check(part, sem::kError);
    }
    for (size_t i = 0; i < parts.size(); ++i) {
      parts[i] = parts[i] ? parts[i] : tree_.wildcard(cx_.program.member_type(type, fields[i].type), written.span);
    }
    return tree_.pattern(PatternKind::Record, type, written.span, 0, std::move(parts));
  }

  /// `T(p)` or `T(field=p)` on a value that may hold a `T`.
  PatternId type_test(const ast::Pattern& written, TypeId tested, TypeId type) {
    const auto whole = [&](TypeId narrowed) {
      if (cx_.has_fields(narrowed) && (written.parts.size() != 1 || !cx_.syntax[written.parts[0]].label.text.empty())) {
        return record(written, cx_.resolve(narrowed));
      }
      const PatternId parts = positional(written, PatternKind::Record, narrowed, 0, {narrowed});
      return tree_.body.patterns[parts].parts.empty() ? parts : tree_.body.patterns[parts].parts[0];
    };
    if (cx_.inference.unify(tested, type)) {
      return whole(type);
    }
    if (cx_.types.kind(type) != TypeKind::Union) {
      return {};
    }
    const std::vector<TypeId>& members = cx_.types[type].arguments;
    if (cx_.types.kind(tested) == TypeKind::Union) {
      return std::ranges::includes(members, cx_.types[tested].arguments)
                 ? tree_.pattern(PatternKind::Subset, type, written.span, 0, {whole(tested)})
                 : PatternId();
    }
    auto member = std::ranges::find_if(members, [&](TypeId other) { return cx_.inference.unify(tested, other); });
    member = member == members.end() && sem::is_text(tested) ? std::ranges::find_if(members, sem::is_text) : member;
    return member == members.end() ? PatternId()
                                   : tree_.pattern(PatternKind::Member, type, written.span, 0, {whole(*member)});
  }

  PatternId constructor(const ast::Pattern& written, TypeId type) {
    if (const PatternId variant = builtin_variant(written, type)) {
      return variant;
    }
    if (const PatternId variant = enum_variant(written, type)) {
      return variant;
    }
    const TypeId tested = named_type(written.path);
    if (!tested || tested == sem::kError) {
      return tested ? abandon(written) : PatternId();
    }
    if (cx_.types.kind(type) == TypeKind::Union) {
      return type_test(written, tested, type);
    }
    if (!cx_.inference.unify(tested, type)) {
      return {};
    }
    type = cx_.resolve(type);
    if (cx_.is_declared_as(type, sem::DeclKind::Newtype)) {
      return positional(written, PatternKind::Record, type, 0,
                        {cx_.program.member_type(type, cx_.program.decl_of(type).fields[0].type)});
    }
    return cx_.has_fields(type) ? record(written, type) : type_test(written, tested, type);
  }

  BodyContext& cx_;
  Tree& tree_;
  std::map<std::string_view, LocalId> declared_;
  std::set<std::string_view> bound_;  ///< By the alternative being checked.
};

}  // namespace

PatternId check_pattern(BodyContext& cx, ast::PatternId written, TypeId type) {
  return PatternChecker(cx).check(written, type);
}

}  // namespace incan::check
