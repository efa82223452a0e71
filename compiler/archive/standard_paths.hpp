#pragma once

#include <map>
#include <set>

#include "compiler/archive/format.hpp"

// How an archive refers to the standard library, which may have changed by the time that it is read.
namespace incan::archive {

/// Gives the paths to store.
class StandardPaths {
 public:
  explicit StandardPaths(check::Context& context) : context_(context), program_(context.program) {}

  /// Notes the types whose fields or variants the code names by number. All code comes before the first path.
  void scan(const ir::GenericFunction& code);

  StandardPath of(sem::DeclId decl) const;
  StandardPath of(sem::FunctionId function);
  StandardPath of(sem::GlobalId global) const;

 private:
  void open(sem::TypeId type);
  void follow(sem::TypeId type, std::span<const ir::Step> path, bool opens_end);
  void list_functions();

  check::Context& context_;
  sem::Program& program_;
  std::set<sem::DeclId> opened_;
  std::map<sem::FunctionId, StandardPath> functions_;
};

// Each gives no id unless the standard library has the declaration, in the shape that the path asks for.
sem::DeclId find_standard_type(check::Context& context, const StandardPath& path);
sem::FunctionId find_standard_function(check::Context& context, const StandardPath& path);
sem::GlobalId find_standard_global(check::Context& context, const StandardPath& path);

}  // namespace incan::archive
