#pragma once

#include "compiler/checked/program.hpp"
#include "compiler/syntax/ast.hpp"

namespace incan::check {

struct Formal {
  std::string_view name;  ///< Empty where an argument cannot be named.
  sem::TypeId type;
  bool marked = false;
  sem::ParameterKind kind = sem::ParameterKind::Single;
  sem::Callee default_value;
  std::string_view alias;
  bool keyword_only = false;
  bool hidden = false;  ///< A private field, which this code may not give.
  sem::ExprId preset;   ///< Of a local partial.

  bool is_required() const { return kind == sem::ParameterKind::Single && !default_value.function && !preset; }
};

/// Anything that arguments can be applied to, with a variable for each type argument that is not known yet.
struct Target {
  enum class Form : uint8_t { Function, Value, Record, Newtype, Variant };
  Form form = Form::Function;
  std::string_view name;
  sem::TypeId result;
  std::vector<Formal> formals;
  sem::Callee callee;
  sem::ExprId value;
  uint32_t variant = 0;
  bool thaws = false;  ///< A builtin, which takes frozen values too.
};

/// An argument as written, or one that is already checked, such as a receiver.
struct Argument {
  sem::ExprId checked;
  ast::ExprId written;
  ast::Name name;
  ast::Spread spread = ast::Spread::None;
};

using Arguments = std::vector<Argument>;

}  // namespace incan::check
