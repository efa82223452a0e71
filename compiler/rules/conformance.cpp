#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "compiler/checked/traits.hpp"
#include "compiler/rules/capabilities.hpp"
#include "compiler/rules/passes.hpp"
#include "compiler/rules/queries.hpp"

namespace incan::rules {

using namespace sem;

namespace {

/// A trait's method, as one instantiation of that trait asks it of the adopter.
struct Requirement {
  TypeId trait;
  FunctionId method;
  Span adoption;
};

class ConformanceCheck {
 public:
  ConformanceCheck(Program& program, DeclId id, Diagnostics& diagnostics)
      : program_(program), decl_(program.decls[id]), self_(self_type(program, id)), diagnostics_(diagnostics) {}

  /// A trait that repeats a supertrait's method keeps its signature.
  void check_trait() {
    const TypeId own = std::exchange(self_, program_.types.param(decl_.self_param));
    for (TypeId trait : traits_of(program_, self_)) {
      if (trait == own || has_error(program_, trait)) continue;
      for (FunctionId method : program_.decl_of(trait).methods) {
        const Requirement requirement{trait, method};
        const std::vector<FunctionId> named = candidates(requirement);
        if (!named.empty() && !find_implementation(requirement)) report_mismatch(requirement, named[0]);
      }
    }
    check_method_names();
  }

  void check_adopter() {
    traits_ = traits_of(program_, self_);
    std::vector<Requirement> unmet;
    for (TypeId trait : traits_) {
      if (has_error(program_, trait)) continue;
      check_required_fields(trait);
      for (FunctionId method : program_.decl_of(trait).methods) {
        const Requirement requirement{trait, method, adoption_of(trait)};
        if (!find_implementation(requirement)) unmet.push_back(requirement);
      }
    }
    report_unmet(unmet);
    check_targets();
    check_method_names();
  }

 private:
  const Function& function(FunctionId id) const { return program_.functions[id]; }

  /// The `with` entry that brings the trait in, or else the type's name.
  Span adoption_of(TypeId trait) const {
    for (const Adoption& adoption : decl_.adoptions) {
      if (adoption.trait == trait && !is_inherited(adoption)) return adoption.span;
    }
    return decl_.span;
  }

  bool is_inherited(const Adoption& adoption) const {
    if (!decl_.parent) return false;
    const std::vector<Adoption>& inherited = program_.decls[decl_.parent].adoptions;
    return std::any_of(inherited.begin(), inherited.end(), [&](const Adoption& a) { return a.span == adoption.span; });
  }

  void check_required_fields(TypeId trait) {
    const Decl& required_by = program_.decl_of(trait);
    if (required_by.fields.empty()) return;
    if (decl_.kind == DeclKind::Enum || decl_.kind == DeclKind::Newtype) {
      diagnostics_
          .report(Code::Type, adoption_of(trait),
                  fmt::format("{} `{}` cannot adopt `{}`, which requires fields", keyword_of(decl_), decl_.name,
                              required_by.name))
          .relate(required_by.fields[0].span, "required here")
          .hint("let the trait ask for a method or a property instead");
      return;
    }
    for (const Field& required : required_by.fields) {
      const TypeId type = with_self(trait, required.type);
      const auto field = std::find_if(decl_.fields.begin(), decl_.fields.end(),
                                      [&](const Field& own) { return own.name == required.name; });
      if (field == decl_.fields.end()) {
        diagnostics_
            .report(
                Code::Type, adoption_of(trait),
                fmt::format("`{}` lacks field `{}`, which `{}` requires", decl_.name, required.name, required_by.name))
            .relate(required.span, "required here")
            .hint(fmt::format("add the field `{}: {}`", required.name, program_.display(type)));
      } else if (!same(field->type, type)) {
        diagnostics_
            .report(Code::Type, field->span,
                    fmt::format("field `{}` is a `{}`, but `{}` requires a `{}`", field->name,
                                program_.display(field->type), required_by.name, program_.display(type)))
            .relate(required.span, "required here");
      }
    }
  }

  TypeId with_self(TypeId trait, TypeId declared) {
    const ParamId self_param = program_.decl_of(trait).self_param;
    return program_.types.substitute(program_.member_type(trait, declared), {&self_param, 1}, {&self_, 1});
  }

  bool same(TypeId a, TypeId b) const { return a == b || has_error(program_, a) || has_error(program_, b); }

  /// The type parameters that a method adds to those of its type.
  std::span<const ParamId> own_params(const Function& method) const {
    const Decl& owner = program_.decls[method.owner];
    const size_t inherited = owner.type_params.size() + (owner.kind == DeclKind::Trait ? 1 : 0);
    return std::span(method.type_params).subspan(std::min(inherited, method.type_params.size()));
  }

  /// Whether `candidate`, of this type or else of trait `provider`, has the signature asked for.
  bool fits(const Requirement& requirement, const Function& candidate, TypeId provider = {}) {
    const Function& wanted = function(requirement.method);
    if ((wanted.kind == FunctionKind::Property) != (candidate.kind == FunctionKind::Property) ||
        (wanted.kind == FunctionKind::Static) != (candidate.kind == FunctionKind::Static) ||
        wanted.parameters.size() != candidate.parameters.size() ||
        own_params(wanted).size() != own_params(candidate).size()) {
      return false;
    }
    std::vector<TypeId> own;
    for (ParamId param : own_params(candidate)) own.push_back(program_.types.param(param));
    const auto agree = [&](TypeId asked, TypeId given) {
      return same(program_.types.substitute(with_self(requirement.trait, asked), own_params(wanted), own),
                  provider ? with_self(provider, given) : given);
    };
    for (size_t i = 0; i < wanted.parameters.size(); ++i) {
      const Parameter& asked = wanted.parameters[i];
      const Parameter& given = candidate.parameters[i];
      // The standard hooks that may change `self`, such as `__setitem__`, need not.
      const bool only_reads = i == 0 && !given.marked && is_standard(program_, wanted);
      if ((asked.marked != given.marked && !only_reads) || asked.kind != given.kind || !agree(asked.type, given.type))
        return false;
    }
    for (size_t i = 0; i < own.size(); ++i) {
      const std::vector<TypeId> promised = traits_of(program_, program_.types.param(own_params(wanted)[i]));
      for (TypeId bound : program_.params[own_params(candidate)[i]].bounds) {
        // A capability can be inferred; any other bound must be one that callers of the trait's method meet.
        const auto is_bound = [&](TypeId trait) { return agree(trait, bound); };
        if (!program_.decl_of(bound).capability && std::none_of(promised.begin(), promised.end(), is_bound))
          return false;
      }
    }
    if (wanted.result_bound) {
      if (candidate.result_bound) return agree(wanted.result_bound, candidate.result_bound);
      const std::vector<TypeId> traits = traits_of(program_, candidate.result);
      return std::any_of(traits.begin(), traits.end(), [&](TypeId trait) { return agree(wanted.result_bound, trait); });
    }
    return agree(wanted.result, candidate.result) || is_protocol_iterator(wanted, candidate.result);
  }

  /// `Iterator[T]` as a result is also met by a type with a `__next__`.
  bool is_protocol_iterator(const Function& wanted, TypeId result) {
    return is_standard(program_, wanted) && program_.types.kind(wanted.result) == TypeKind::Generator &&
           program_.types.kind(result) == TypeKind::Nominal && !methods_named(program_, result, "__next__").empty();
  }

  std::vector<FunctionId> candidates(const Requirement& requirement) const {
    std::vector<FunctionId> found;
    for (FunctionId id : decl_.methods) {
      const Function& method = function(id);
      if (method.name != function(requirement.method).name) continue;
      if (!method.for_trait || same(method.for_trait, requirement.trait)) found.push_back(id);
    }
    return found;
  }

  bool find_implementation(const Requirement& requirement) {
    bool found = false;
    for (FunctionId id : candidates(requirement)) {
      if (!fits(requirement, function(id))) continue;
      implemented_[id].push_back(requirement.trait);
      found = true;
    }
    return found;
  }

  bool has_default(const Requirement& requirement) {
    const Function& wanted = function(requirement.method);
    const std::optional<Derive> capability = program_.decl_of(requirement.trait).capability;
    if (!wanted.is_abstract || (capability && derives(program_, decl_, *capability))) return true;
    return std::any_of(traits_.begin(), traits_.end(), [&](TypeId trait) {
      const Function* other = own_method(program_, program_.decl_of(trait), wanted.name);
      return other != nullptr && !other->is_abstract && fits(requirement, *other, trait);
    });
  }

  void report_unmet(const std::vector<Requirement>& unmet) {
    std::map<TypeId, std::vector<Requirement>> missing;
    std::set<std::string> missing_signatures;
    for (const Requirement& requirement : unmet) {
      const std::vector<FunctionId> named = candidates(requirement);
      const auto stray =
          std::find_if(named.begin(), named.end(), [&](FunctionId id) { return !implemented_.contains(id); });
      if (stray != named.end()) {
        report_mismatch(requirement, *stray);
      } else if (!named.empty() && has_default(requirement)) {
        // It serves another trait, but would also override this default.
        report_mismatch(requirement, named[0]);
      } else if (!has_default(requirement) && !parent_lacks(requirement) &&
                 missing_signatures.insert(signature_of(requirement)).second) {
        missing[requirement.trait].push_back(requirement);
      }
    }
    for (const auto& [trait, requirements] : missing) report_missing(requirements);
  }

  /// Then it is reported for the parent.
  bool parent_lacks(const Requirement& requirement) {
    if (!decl_.parent) return false;
    const std::vector<TypeId> inherited = traits_of(program_, self_type(program_, decl_.parent));
    return std::find(inherited.begin(), inherited.end(), requirement.trait) != inherited.end();
  }

  void report_mismatch(const Requirement& requirement, FunctionId id) {
    mismatched_.insert(function(id).name);
    Diagnostic& diagnostic = diagnostics_.report(Code::Type, function(id).span,
                                                 fmt::format("`{}` does not match its declaration in trait `{}`",
                                                             function(id).name, program_.display(requirement.trait)));
    if (!is_standard(program_, function(requirement.method))) {
      diagnostic.relate(function(requirement.method).span, "declared here");
    }
    diagnostic.hint(fmt::format("write it as `{}`", signature_of(requirement)));
  }

  void report_missing(const std::vector<Requirement>& requirements) {
    std::vector<std::string> names;
    names.reserve(requirements.size());
    for (const Requirement& requirement : requirements) names.emplace_back(function(requirement.method).name);
    Diagnostic& diagnostic =
        diagnostics_.report(Code::Type, requirements[0].adoption,
                            fmt::format("`{}` lacks {}, which trait `{}` requires", decl_.name, quoted_list(names),
                                        program_.display(requirements[0].trait)));
    for (const Requirement& requirement : requirements) {
      diagnostic.hint(fmt::format("add `{}`", signature_of(requirement)));
    }
  }

  std::string signature_of(const Requirement& requirement) {
    const Function& method = function(requirement.method);
    const auto spell = [&](TypeId type) { return program_.display(with_self(requirement.trait, type)); };
    if (method.kind == FunctionKind::Property)
      return fmt::format("property {} -> {}", method.name, spell(method.result));
    std::string generics;
    for (ParamId id : own_params(method)) {
      const TypeParam& param = program_.params[id];
      if (param.hidden) continue;
      std::string bounds;
      for (TypeId bound : param.bounds) bounds += (bounds.empty() ? "" : ", ") + spell(bound);
      if (param.bounds.size() > 1) bounds = fmt::format("({})", bounds);
      generics +=
          fmt::format("{}{}{}{}", generics.empty() ? "[" : ", ", param.name, bounds.empty() ? "" : " with ", bounds);
    }
    std::string parameters;
    for (const Parameter& parameter : method.parameters) {
      constexpr std::string_view kStars[] = {"", "*", "**"};
      const bool is_rest = parameter.kind != ParameterKind::Single && !has_error(program_, parameter.type);
      parameters += fmt::format("{}{}{}{}", parameters.empty() ? "" : ", ", parameter.is_mut ? "mut " : "",
                                kStars[static_cast<size_t>(parameter.kind)], parameter.name);
      if (parameter.name == "self") continue;
      parameters += ": " + spell(is_rest ? program_.types[parameter.type].arguments.back() : parameter.type);
    }
    return fmt::format("{}{}def {}{}{}({}) -> {}", method.kind == FunctionKind::Static ? "@staticmethod " : "",
                       method.awaited ? "async " : "", method.name, generics, generics.empty() ? "" : "]", parameters,
                       spell(method.awaited ? method.awaited : method.result));
  }

  /// `def m(self) for Trait` names an adopted trait that has an `m`.
  void check_targets() {
    for (FunctionId id : decl_.methods) {
      const Function& method = function(id);
      if (!method.for_trait || has_error(program_, method.for_trait)) continue;
      const std::string trait = program_.display(method.for_trait);
      if (std::find(traits_.begin(), traits_.end(), method.for_trait) == traits_.end()) {
        diagnostics_.report(Code::Type, method.span, fmt::format("`{}` does not adopt `{}`", decl_.name, trait))
            .hint(fmt::format("add `with {}` to the {}", trait, keyword_of(decl_)));
      } else if (own_method(program_, program_.decl_of(method.for_trait), method.name) == nullptr) {
        diagnostics_.report(Code::Type, method.span, fmt::format("trait `{}` has no method `{}`", trait, method.name))
            .hint(fmt::format("remove `for {}`", trait));
      }
    }
  }

  /// Two methods share a name when only one is static, or when each names its own trait or serves its own
  /// instantiation of one generic trait.
  bool may_share_name(FunctionId a, FunctionId b) {
    if ((function(a).kind == FunctionKind::Static) != (function(b).kind == FunctionKind::Static)) return true;
    if (function(a).for_trait || function(b).for_trait) return function(a).for_trait != function(b).for_trait;
    for (TypeId of_a : implemented_[a]) {
      const std::vector<TypeId>& traits_of_b = implemented_[b];
      if (std::find(traits_of_b.begin(), traits_of_b.end(), of_a) != traits_of_b.end()) return false;
      for (TypeId of_b : traits_of_b) {
        if (&program_.decl_of(of_a) == &program_.decl_of(of_b)) return true;
      }
    }
    return false;
  }

  void check_method_names() {
    std::map<std::string_view, std::vector<FunctionId>> earlier;
    for (FunctionId id : decl_.methods) {
      const Function& method = function(id);
      if (mismatched_.contains(method.name)) continue;
      std::vector<FunctionId>& namesakes = earlier[method.name];
      const auto clash = std::find_if(namesakes.begin(), namesakes.end(),
                                      [&](FunctionId other) { return !may_share_name(other, id); });
      if (clash != namesakes.end()) {
        diagnostics_
            .report(Code::Type, method.span, fmt::format("`{}` already has a method `{}`", decl_.name, method.name))
            .relate(function(*clash).span, "first defined here")
            .hint(implemented_[id].empty()
                      ? "methods cannot be overloaded; rename one of them"
                      : fmt::format("say which trait each one is for: `def {}(...) for Trait -> ...`", method.name));
      }
      namesakes.push_back(id);
    }
  }

  Program& program_;
  const Decl& decl_;
  TypeId self_;
  Diagnostics& diagnostics_;
  std::vector<TypeId> traits_;
  std::map<FunctionId, std::vector<TypeId>> implemented_;  ///< The traits that each method serves.
  std::set<std::string_view> mismatched_;
};

}  // namespace

void check_conformance(Program& program, DeclId decl, Diagnostics& diagnostics) {
  ConformanceCheck check(program, decl, diagnostics);
  program.decls[decl].kind == DeclKind::Trait ? check.check_trait() : check.check_adopter();
}

}  // namespace incan::rules
