#pragma once

#include <optional>

#include "compiler/checked/program.hpp"

namespace incan::lower {

/// What evaluating an expression may do to an operand that stands before it and has not been read yet.
struct Effects {
  bool acts = false;    ///< Runs a statement, which may fail.
  bool calls = false;   ///< Runs other code, which may print or change a static.
  bool writes = false;  ///< Changes a variable.

  Effects& operator|=(Effects other) {
    acts |= other.acts;
    calls |= other.calls;
    writes |= other.writes;
    return *this;
  }
};

/// The effects of the expressions of one body, each worked out once.
class EffectTable {
 public:
  EffectTable(const sem::Program& program, const sem::Body& body)
      : program_(program), body_(body), known_(body.exprs.size()) {}

  Effects operator[](sem::ExprId id);
  /// Whether that operand of a call is given to a marked parameter.
  bool is_marked(const sem::Expr& call, size_t operand) const;

 private:
  Effects own_effects(const sem::Expr& expr) const;

  const sem::Program& program_;
  const sem::Body& body_;
  std::vector<std::optional<Effects>> known_;
};

}  // namespace incan::lower
