#include "cli/driver/packages/package_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "incnsem/disassembler.hpp"
#include "incnsem/package/arguments.hpp"
#include "receipts/support/unicode.hpp"
#include "vm/evidence/package_facts.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

std::string parameter_text(const incnsem::Module& module, const incnsem::Export& offer, size_t index) {
  const incnsem::TypeId type = module.functions[offer.entry.main.index].registers[index];
  return fmt::format("{}: {}", offer.parameters[index], module.types.display(type));
}

/// Fills `values`, or says why the texts do not fit.
std::optional<std::string> parse_arguments(const incnsem::Module& module, const incnsem::Export& offer,
                                           std::span<const std::string> texts, std::vector<incnsem::Constant>& values) {
  const incnsem::Function& function = module.functions[offer.entry.main.index];
  const size_t count = function.parameters.size();
  if (texts.size() != count) return fmt::format("it takes {} `--arg`, and was given {}", count, texts.size());
  for (size_t i = 0; i < count; ++i) {
    if (!incnsem::is_scalar(module.types, function.registers[i])) {
      return fmt::format("`{}` cannot be given on the command line", parameter_text(module, offer, i));
    }
    auto value = incnsem::parse_argument(module.types, function.registers[i], texts[i]);
    if (!value)
      return fmt::format("{} is not a value of `{}`", debug_quote(texts[i]), parameter_text(module, offer, i));
    values.push_back(std::move(*value));
  }
  return std::nullopt;
}

}  // namespace

incnsem::Linked link_call(incnsem::Catalog& catalog, const incnsem::Package& package, const std::string& name,
                          std::span<const std::string> arguments) {
  incnsem::Linked linked = incnsem::link_export(catalog, package.manifest.name, name);
  incnsem::Module& module = linked.module;
  std::string faults;
  for (size_t choice = 0; choice < module.exports.size(); ++choice) {
    const incnsem::Export& offer = module.exports[choice];
    std::vector<incnsem::Constant> values;
    const auto fault = parse_arguments(module, offer, arguments, values);
    if (!fault) {
      incnsem::bind_arguments(module, values, choice);
      return linked;
    }
    std::string parameters;
    for (size_t i = 0; i < offer.parameters.size(); ++i)
      parameters += (i > 0 ? ", " : "") + parameter_text(module, offer, i);
    faults += fmt::format("{}`{}({})`: {}", choice > 0 ? "; nor " : "", name, parameters, *fault);
  }
  throw CommandError("cannot call " + faults);
}

vm::Outcome run_package(const incnsem::Package& package, const incnsem::Linked& linked, const ExecutionFlags& flags,
                        const Console& console) {
  const receipts::Selection selection = receipts::identified({.backend = receipts::Backend::Replacement,
                                                              .source_identity = identity_of(package.manifest_text),
                                                              .reason = receipts::Reason::ExplicitRequest});
  const std::string path = "pub::" + package.manifest.name;
  const auto describe_code = [&](std::span<const incnsem::FunctionId> executed) {
    CodeFacts facts;
    vm::add_package_facts(linked, executed, facts.ownership_reads, facts.runtime_requirements);
    if (!flags.report_path) return facts;
    for (const incnsem::FunctionId id : executed) {
      facts.body_snapshot += incnsem::disassemble(linked.module, linked.module.functions[id.index]);
    }
    return facts;
  };
  // The package itself comes after its dependencies.
  const std::vector<std::string> identities = vm::package_identities(linked);
  return execute({.module = linked.module,
                  .root = fs::current_path(),
                  .entrypoint = fs::absolute(package.path).lexically_normal(),
                  .selection = selection,
                  .semantic_module = {"module:" + path, path, selection.source_identity, identities.back()},
                  .package_identities = identities,
                  .counters = linked.counters,
                  .describe_code = describe_code},
                 flags, console);
}

}  // namespace incan::driver
