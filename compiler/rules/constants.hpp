#pragma once

#include <map>
#include <memory>

#include "compiler/checked/program.hpp"
#include "compiler/diagnostics/diagnostic.hpp"

namespace incan::rules {

/// Works out the arithmetic and list indexing in consts, to report what would fail before `main` starts.
class Constants {
 public:
  Constants(const sem::Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  /// The consts that it reads must have been evaluated, or their values count as unknown.
  void evaluate(sem::GlobalId id);

 private:
  /// A number or bool, or the parts of a list or record. With neither, it is unknown.
  struct Value {
    ir::Literal scalar;
    std::shared_ptr<const std::vector<Value>> parts;
  };

  Value value_of(sem::ExprId id);
  Value primitive(const sem::Expr& expr);
  Value element(const sem::Expr& expr);
  Value fail(const sem::Expr& expr, const std::string& failure);

  const sem::Program& program_;
  Diagnostics& diagnostics_;
  std::map<sem::GlobalId, Value> values_;
  const sem::Function* initializer_ = nullptr;
};

}  // namespace incan::rules
