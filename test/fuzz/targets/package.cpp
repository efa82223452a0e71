// A semantic file, behind a manifest that has its true digest, through the linker and the verifier into a run.
#include "incnsem/disassembler.hpp"
#include "incnsem/encoding.hpp"
#include "incnsem/package/arguments.hpp"
#include "incnsem/package/linker.hpp"
#include "receipts/support/sha256.hpp"
#include "test/fuzz/code_mutations.hpp"
#include "vm/evidence/package_facts.hpp"

namespace incan::fuzz {
namespace {

using namespace incnsem;

/// Nothing if the package is refused.
std::optional<Linked> link_file(std::string bytes) {
  try {
    const SemanticFile file(bytes);
    const SemanticIndex& index = file.index();
    if (const std::string digest = sha256_hex(""); index.interface_digest.size() == digest.size())
      bytes.replace(bytes.find(index.interface_digest), digest.size(), digest);
    LibraryManifest manifest{.name = index.name,
                             .version = index.version,
                             .executable = Representation{kRepresentationVersion, sha256_hex(bytes)}};
    for (const IndexEntry& entry : index.declarations) manifest.identities.push_back(entry.identity);
    const std::string folder = fresh_folder() + '/';
    write_file(folder + semantic_file_name(sha256_hex(bytes)), bytes);
    write_file(folder + "fuzzed.incnlib", to_json(manifest));
    Catalog catalog;
    catalog.add(folder + "fuzzed.incnlib");
    return index.entry.main ? link_main(catalog, index.name) : link_all(catalog, index.name);
  } catch (const DecodeError&) {
    return std::nullopt;
  } catch (const PackageError&) {
    return std::nullopt;
  }
}

/// Makes `main` call the first export, if it takes only scalars.
void call_an_export(Module& module) {
  if (module.exports.empty()) return;
  const Function& function = module.functions[module.exports[0].entry.main.index];
  std::vector<Constant> arguments;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    if (auto argument = parse_argument(module.types, function.registers[index], "1")) arguments.push_back(*argument);
  }
  try {
    bind_arguments(module, arguments);
  } catch (const PackageError&) {
    module.entry = {};
  }
}

void run(std::string_view input) {
  std::optional<Linked> linked = link_file(std::string(input));
  if (!linked) return;
  Module& module = linked->module;
  call_an_export(module);
  if (!module.entry.main) return;
  const vm::Outcome outcome = run_confined(module);
  std::vector<receipts::OwnershipRead> reads;
  std::vector<std::string> requirements;
  vm::add_package_facts(*linked, outcome.executed, reads, requirements);
  if (!outcome.executed.empty()) disassemble(module, module.functions[outcome.executed.back().index]);
}

void mutate(std::string& input, Mutator& mutator) {
  std::optional<Linked> linked = mutator.one_in(4) ? std::nullopt : link_file(input);
  if (!linked) return mutator.one_in(2) ? mutate_number(input, mutator) : mutator.mutate_bytes(input);
  mutate_code(linked->module, mutator);
  const size_t count = linked->module.functions.size();
  input = write_semantic_file({.name = "fuzzed",
                               .interface_digest = sha256_hex(""),
                               .module = std::move(linked->module),
                               .facts = std::vector<BodyFacts>(count)});
}

const Registration kRegistration("package", {run, mutate});

}  // namespace
}  // namespace incan::fuzz
