#pragma once

#include "compiler/archive/format.hpp"
#include "compiler/publish/coverage.hpp"
#include "compiler/publish/publish.hpp"

namespace incan::publish {

/// The public declarations of a package, and their identities.
class Surface {
 public:
  Surface(const sem::Program& program, const std::vector<archive::Namespace>& namespaces);

  /// Empty for what is not public.
  std::string identity(Entity entity) const;
  /// Whether the source declares it, and does not offer it.
  bool is_private(Entity entity) const;
  /// The names by which a host may call a function.
  std::vector<std::string> callable_names(sem::FunctionId function) const;
  std::vector<Declaration> declarations(const Coverage& coverage) const;

 private:
  void add(Entity entity, const std::string& identity);
  void add_function(sem::FunctionId function, const std::string& identity);
  void add_decl(sem::DeclId id);
  std::string path_of(Entity entity) const;
  Declaration describe(Entity entity) const;

  const sem::Program& program_;
  std::vector<Entity> entities_;
  std::map<Entity, std::string> identities_;
  std::map<std::string, size_t> spellings_;
  std::map<sem::FunctionId, std::vector<std::string>> callable_names_;
  std::vector<Declaration> type_aliases_;
};

}  // namespace incan::publish
