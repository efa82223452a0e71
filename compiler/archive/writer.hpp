#pragma once

#include "compiler/archive/format.hpp"

namespace incan::archive {

/// How much of its own entities a package gives away. Each is asked about once, when something stored first names it.
class Disclosure {
 public:
  virtual ~Disclosure() = default;

  struct Code {
    const ir::GenericFunction* body = nullptr;
    std::string symbol;  ///< What the linker looks for, where there is no body.
  };
  virtual Code code_of(sem::FunctionId function) = 0;
  /// Whether its initialiser is stored, so that the global needs no linking.
  virtual bool stores_initializer(sem::GlobalId global) = 0;
  /// A withheld type is stored without its name and members.
  virtual bool withholds(sem::DeclId decl) = 0;
};

/// The order of an archive's entities. Other packages refer to them by these positions, which must therefore be the
/// same in every archive of a package.
struct Numbering {
  std::vector<sem::DeclId> decls;
  std::vector<sem::FunctionId> functions;
  std::vector<sem::GlobalId> globals;
};

/// Stores the namespaces, the globals of `initialization`, and all that they reach. The first namespace is the root.
/// Source paths are made relative to `root`. What `numbering` lists is stored first, and the rest is added to it.
modules::Archive write(check::Context& context, std::vector<Namespace> namespaces,
                       std::vector<sem::GlobalId> initialization, Disclosure& disclosure, const std::string& root,
                       Numbering& numbering);

}  // namespace incan::archive
