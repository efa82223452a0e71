#pragma once

#include <unordered_map>

#include "compiler/ir/program.hpp"
#include "compiler/mono/plan.hpp"
#include "compiler/mono/runtime_types.hpp"

namespace incan::mono {

/// Why an instance exists, for errors that only its type arguments bring about.
struct Origin {
  Span chosen;            ///< The user's call that fixed the type arguments.
  Span used;              ///< The user's call nearest to the instance.
  uint32_t heaviest = 0;  ///< The greatest weight of type arguments on the way here.
  uint32_t growths = 0;   ///< How often that weight rose.

  static Origin at(Span span) { return {span, span}; }
};

/// Numbers the functions and statics of the monomorphic program as they are asked for, and instantiates them.
class Worklist {
 public:
  Worklist(sem::Library& library, Diagnostics& diagnostics);

  sem::Library& library() { return library_; }
  GroundTypes& types() { return types_; }
  RuntimeTypes& runtime_types() { return runtime_types_; }

  /// The callee's type arguments must be ground and revealed.
  const Plan& plan(const sem::Callee& callee);
  /// The function that does what calling `callee` does.
  ir::FunctionId request(const sem::Callee& callee, Origin origin);
  ir::StaticId request(sem::GlobalId global);
  bool holds_generator(TypeId canonical);

  /// Reports an error where the user chose the type arguments.
  void report(Code code, std::string message, std::string hint, const Origin& origin);
  /// Likewise, for the instance that was last worked on.
  void report(Code code, std::string message, std::string hint) {
    report(code, std::move(message), std::move(hint), current_);
  }

  /// Instantiates everything asked for, and what that asks for in turn.
  void drain();
  /// All that has been instantiated so far. Later requests do not instantiate any of it again.
  ir::Program take_program();
  /// The declaration of each function so far, where it has one of its own, and of each static.
  const std::vector<sem::FunctionId>& origins() const { return origins_; }
  const std::vector<sem::GlobalId>& static_origins() const { return static_origins_; }

 private:
  struct Pending {
    sem::Callee callee;
    ir::FunctionId id;
    Origin origin;
  };

  void instantiate(const Pending& pending);
  void import_function(const Pending& pending);
  ir::GenericFunction lowered(sem::FunctionId function);
  std::string identity_of(const sem::Callee& callee) const;
  ir::FunctionId add_function(const std::string& identity);

  sem::Library& library_;
  sem::Program& program_;
  Diagnostics& diagnostics_;
  GroundTypes types_;
  RuntimeTypes runtime_types_;

  std::map<sem::Callee, Plan> plans_;
  std::map<sem::FunctionId, ir::GenericFunction> lowered_;
  std::map<TypeId, bool> holds_generator_;
  std::set<TypeId> without_generators_;
  std::map<sem::Callee, ir::FunctionId> instances_;
  std::map<sem::GlobalId, ir::StaticId> static_ids_;
  std::unordered_map<std::string, size_t> identity_counts_;
  std::vector<sem::FunctionId> origins_;
  std::vector<sem::GlobalId> static_origins_;
  Arena<ir::FunctionId, ir::Function> functions_;
  Arena<ir::StaticId, ir::Static> statics_;
  /// Taken from the back, so that endless growth meets its limit on one path before it fans out.
  std::vector<Pending> pending_;
  Origin current_;
  size_t own_errors_ = 0;
  size_t generic_instance_count_ = 0;
};

}  // namespace incan::mono
