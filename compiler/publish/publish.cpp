#include "compiler/publish/publish.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/archive/writer.hpp"
#include "compiler/check/checker.hpp"
#include "compiler/check/scopes.hpp"
#include "compiler/lower/lower.hpp"
#include "compiler/publish/namespaces.hpp"
#include "compiler/publish/surface.hpp"
#include "compiler/rules/rules.hpp"
#include "receipts/support/files.hpp"

namespace incan::publish {
namespace {

using namespace sem;
using Generics = std::map<FunctionId, ir::GenericFunction>;

/// Everything, for a backend that compiles the library itself.
class WholeLibrary final : public archive::Disclosure {
 public:
  explicit WholeLibrary(Library& library) : library_(library) {}

  Code code_of(FunctionId function) override { return {&(body_ = lower::lower_function(library_, function))}; }
  bool stores_initializer(GlobalId /*global*/) override { return true; }
  bool withholds(DeclId /*decl*/) override { return false; }

 private:
  Library& library_;
  ir::GenericFunction body_;
};

/// What is covered: generic code as bodies, and the rest as symbols, which it collects.
class CoveredPart final : public archive::Disclosure {
 public:
  CoveredPart(const Program& program, std::string package, const Surface& surface, const Coverage& coverage,
              const Generics& generics, bool embeds)
      : program_(program),
        package_(std::move(package)),
        surface_(surface),
        coverage_(coverage),
        generics_(generics),
        embeds_(embeds) {}

  Code code_of(FunctionId function) override {
    Code code{.symbol = surface_.identity(function)};
    if (code.symbol.empty()) code.symbol = fmt::format("pub::{}::private#{}", package_, ++private_count_);
    if (coverage_.obstacle(function)) return code;
    if (program_.functions[function].type_params.empty()) {
      functions.emplace_back(function, code.symbol);
    } else {
      code.body = &generics_.at(function);
    }
    return code;
  }
  bool stores_initializer(GlobalId global) override {
    if (!coverage_.obstacle(global)) globals.push_back(global);
    return false;
  }
  bool withholds(DeclId decl) override { return !embeds_ && surface_.is_private(decl); }

  std::vector<std::pair<FunctionId, std::string>> functions;
  std::vector<GlobalId> globals;

 private:
  const Program& program_;
  std::string package_;
  const Surface& surface_;
  const Coverage& coverage_;
  const Generics& generics_;
  bool embeds_;
  size_t private_count_ = 0;
};

class Publisher {
 public:
  Publisher(check::CheckedModules& checked, const std::vector<ModuleId>& modules, const Request& request)
      : checked_(checked),
        context_(checked.context()),
        program_(checked.program()),
        request_(request),
        modules_(modules),
        namespaces_(namespaces_of(context_, modules)),
        surface_(program_, namespaces_) {}

  std::optional<Published> publish() {
    const mono::Roots everything = gather();
    const auto trial = mono::instantiate(checked_, everything, context_.diagnostics);
    if (!trial) return std::nullopt;
    const Coverage coverage(program_, *trial, generics_,
                            [&](Entity entity) { return !request_.embed_private && surface_.is_private(entity); });
    for (size_t i = 0; i < everything.functions.size(); ++i) {
      const ir::Entry& entry = trial->entries[i];
      if (entry.describe && coverage.is_clear(entry.describe) &&
          (!entry.describe_error || coverage.is_clear(entry.describe_error))) {
        describable_.insert(everything.functions[i].function);
      }
    }
    CoveredPart covered(program_, context_.loader.project().package, surface_, coverage, generics_,
                        request_.embed_private);
    archive::Numbering numbering;
    Published published{.declarations = surface_.declarations(coverage),
                        .archive = archive::write(context_, namespaces_, {}, covered, request_.root, numbering)};
    WholeLibrary whole(checked_);
    std::vector<GlobalId> initialized = program_.initialization;
    std::erase_if(initialized,
                  [&](GlobalId id) { return std::ranges::count(modules_, program_.globals[id].module) == 0; });
    published.native = archive::write(context_, namespaces_, initialized, whole, request_.root, numbering);
    if (!add_code(published, covered)) return std::nullopt;
    return published;
  }

 private:
  /// Every function and global of the package. Generic functions are lowered instead.
  mono::Roots gather() {
    mono::Roots roots;
    for (size_t index = 0; index < program_.functions.size(); ++index) {
      const FunctionId id(index);
      const Function& function = program_.functions[id];
      if (!program_.is_own(function.module) || function.is_abstract) continue;
      if (function.type_params.empty()) {
        roots.functions.push_back({id, !surface_.callable_names(id).empty() && !function.awaited &&
                                           rules::supports(program_, function.result, Derive::Debug)});
      } else {
        generics_[id] = lower::lower_function(checked_, id);
      }
    }
    for (size_t index = 0; index < program_.globals.size(); ++index) {
      if (program_.is_own(program_.globals[GlobalId(index)].module)) roots.globals.emplace_back(index);
    }
    return roots;
  }

  bool add_code(Published& published, const CoveredPart& covered) {
    mono::Roots roots{.globals = covered.globals};
    if (request_.embed_private || program_.main) {
      roots.globals.insert(roots.globals.end(), program_.initialization.begin(), program_.initialization.end());
    }
    for (const auto& [function, symbol] : covered.functions)
      roots.functions.push_back({function, describable_.contains(function)});
    auto instances = mono::instantiate(checked_, roots, context_.diagnostics);
    if (!instances) return false;
    ir::Program& code = published.program = std::move(instances->program);
    // Only exports may be found by identity.
    for (size_t index = 0; index < code.functions.size(); ++index) {
      if (ir::Function& function = code.functions[ir::FunctionId(index)]; !function.imported)
        function.identity += fmt::format("@{}", index);
    }
    for (size_t i = 0; i < covered.functions.size(); ++i) {
      const auto& [function, symbol] = covered.functions[i];
      ir::Export& exported = code.exports.emplace_back(ir::Export{instances->entries[i]});
      code.functions[exported.entry.main].identity = symbol;
      if (exported.entry.describe) exported.names = surface_.callable_names(function);
      for (const Parameter& parameter : program_.functions[function].parameters)
        exported.parameters.emplace_back(parameter.name);
    }
    const std::set<GlobalId> offered(covered.globals.begin(), covered.globals.end());
    for (size_t index = 0; index < code.statics.size(); ++index) {
      code.statics[ir::StaticId(index)].exported = offered.contains(instances->globals[index]);
    }
    return true;
  }

  check::CheckedModules& checked_;
  check::Context& context_;
  Program& program_;
  const Request& request_;
  const std::vector<ModuleId>& modules_;
  std::vector<archive::Namespace> namespaces_;
  Surface surface_;
  Generics generics_;
  std::set<FunctionId> describable_;  ///< Those whose result a host can be shown without private code.
};

}  // namespace

std::optional<Published> publish(modules::ModuleLoader& loader, const Request& request, Diagnostics& diagnostics) {
  modules::ModuleId entry;
  try {
    if (!request.main_file.empty()) entry = loader.add_entry(request.main_file, read_file(request.main_file));
  } catch (const FileError& error) {
    diagnostics.report(Code::Tooling, {}, error.what());
  }
  std::vector<modules::ModuleId> files;
  std::ranges::transform(request.library_files, std::back_inserter(files),
                         [&](const std::string& path) { return loader.add_library_file(path); });
  const auto checked = check::check_modules(loader, files, entry, diagnostics);
  const Program& program = checked->program();
  if (entry && diagnostics.error_count() == 0 &&
      (!program.main || !program.functions[program.main].parameters.empty())) {
    diagnostics.report(Code::Tooling, {},
                       fmt::format("'{}' has no `main` function without parameters", request.main_file));
  }
  if (diagnostics.error_count() > 0) return std::nullopt;
  std::vector<ModuleId> modules;
  std::ranges::transform(files, std::back_inserter(modules),
                         [&](modules::ModuleId file) { return check::enter_module(checked->context(), file); });
  return Publisher(*checked, modules, request).publish();
}

}  // namespace incan::publish
