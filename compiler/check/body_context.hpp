#pragma once

#include <fmt/core.h>

#include "compiler/check/context.hpp"
#include "compiler/check/inference.hpp"
#include "compiler/check/locals.hpp"
#include "compiler/check/target.hpp"
#include "compiler/check/tree.hpp"

namespace incan::check {

using sem::ExprKind;
using sem::PatternId;
using Exprs = std::vector<ExprId>;

/// A number as written. Its value is made once its type is final.
struct NumberLiteral {
  const ast::Expr* written = nullptr;
  bool negative = false;
};

struct EnclosingLoop {
  bool has_value = false;
  TypeId expected;
  Exprs breaks;
};

/// A bound that a type must meet once it is known.
struct Obligation {
  TypeId type;
  TypeId bound;
  Span span;
};

/// What trying the overloads of one call found.
struct OverloadChoice {
  std::vector<size_t> best;        ///< The candidates that fit best.
  std::vector<size_t> standalone;  ///< The arguments that were checked without a destination.
  bool has_faulty_argument = false;
};

/// The state of the check of one body.
struct BodyContext {
  BodyContext(Context& outer, TypeScope where, FunctionId id)
      : context(outer),
        program(outer.program),
        types(program.types),
        syntax(outer.syntax(where.module)),
        scope(std::move(where)),
        function(id),
        inference(types) {}

  Context& context;
  sem::Program& program;
  sem::Types& types;
  const ast::Module& syntax;
  TypeScope scope;
  FunctionId function;

  Inference inference;
  Tree tree;
  Locals locals;
  TypeId result;   ///< What `return` and `?` give to: the function's result, or the closure's.
  TypeId yielded;  ///< In a generator.
  std::vector<EnclosingLoop> loops;
  bool in_const = false;
  bool in_generator_expression = false;
  std::map<ExprId, NumberLiteral> numbers;
  std::vector<Obligation> obligations;
  /// Names and defaults of the functions and partials that immutable locals are bound to.
  std::map<LocalId, Target> known_targets;
  /// By the call and its first candidate, and then by the types around it.
  std::map<std::pair<Span, FunctionId>, std::map<std::vector<TypeId>, OverloadChoice>> overload_choices;

  TypeId resolve(TypeId type) { return inference.resolve(type); }
  TypeId type_of(ExprId id) { return resolve(tree[id].type); }
  TypeKind kind_of(TypeId type) { return type ? types.kind(resolve(type)) : TypeKind::Variable; }
  /// Null unless the type, as far as it is inferred, is a declared one.
  const sem::Decl* decl_of(TypeId type) {
    return kind_of(type) == TypeKind::Nominal ? &program.decl_of(resolve(type)) : nullptr;
  }
  bool is_declared_as(TypeId type, sem::DeclKind kind) {
    const sem::Decl* decl = decl_of(type);
    return decl != nullptr && decl->kind == kind;
  }
  bool has_fields(TypeId type) {
    return is_declared_as(type, sem::DeclKind::Model) || is_declared_as(type, sem::DeclKind::Class);
  }
  /// Whether it is given and has nothing left to infer.
  bool is_known(TypeId type) { return type && !types.mentions(resolve(type), TypeKind::Variable); }
  bool in_standard() const { return context.is_standard(scope.module); }
  std::string display(TypeId type) { return program.display(resolve(type)); }

  /// Reports, and gives the node that stands for the mistake.
  ExprId refuse(Span span, std::string message, std::string hint = {}, Code code = Code::Type) {
    context.diagnostics.report(code, span, std::move(message)).hint(std::move(hint));
    return tree.error(span);
  }
};

/// Tries a reading of the source. All that it reported or inferred is undone when it ends.
class Trial {
 public:
  explicit Trial(BodyContext& cx)
      : cx_(cx),
        inferred_(cx.inference.mark()),
        reported_(cx.context.diagnostics.size()),
        errors_(cx.context.diagnostics.error_count()),
        obligations_(cx.obligations.size()) {
    ++cx.context.open_trials;
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    --cx_.context.open_trials;
    cx_.inference.rollback(inferred_);
    cx_.context.diagnostics.truncate(std::max(reported_, cx_.context.settled_diagnostics));
    cx_.obligations.resize(obligations_);
  }
  size_t start() const { return inferred_; }
  bool succeeded() const { return cx_.context.diagnostics.error_count() == errors_; }

 private:
  BodyContext& cx_;
  size_t inferred_;
  size_t reported_;
  size_t errors_;
  size_t obligations_;
};

}  // namespace incan::check
