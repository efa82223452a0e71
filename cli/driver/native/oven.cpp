#include "cli/driver/native/oven.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "cli/driver/console.hpp"
#include "cli/driver/version.hpp"
#include "compiler/rust/runtime.hpp"
#include "receipts/shadow.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/json_writer.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestMinorVersion = 63;
constexpr size_t kLongestComplaint = 4000;
constexpr std::string_view kPlanFile = "plan.json";
constexpr std::string_view kRuntimeFile = "libincan_runtime.rlib";
constexpr const char* kHowToGetRustc =
    "install Rust 1.63 or later (`apt install rustc`, or https://rustup.rs), or name it in $RUSTC; "
    "`incan run` runs a program without it";

std::vector<std::string> profile_arguments(std::string_view profile) {
  const bool release = profile == kRelease;
  return {"--edition=2021",     release ? "-Copt-level=3" : "-Copt-level=0",
          "-Ccodegen-units=1",  "-Cdebug-assertions=off",
          "-Cembed-bitcode=no", "-Cstrip=symbols"};
}

Finished run_rustc(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), rustc_command());
  try {
    return run_process(std::move(arguments));
  } catch (const std::system_error& error) {
    throw CommandError(
        fmt::format("the legacy backend needs rustc, and `{}` cannot be started: {}", rustc_command(), error.what()),
        kHowToGetRustc);
  }
}

/// The rest of the line that starts with `label`.
std::string line_after(const std::string& text, std::string_view label) {
  const size_t line = ('\n' + text).find(fmt::format("\n{}", label));
  if (line == std::string::npos) return {};
  const size_t start = line + label.size();
  return text.substr(start, text.find('\n', start) - start);
}

/// Nothing in a scratch folder needs to survive a power cut.
void write_scratch_file(const fs::path& path, std::string_view text) {
  create_folders(path.parent_path());
  if (!(std::ofstream(path, std::ios::binary) << text << std::flush)) {
    throw FileError("write", path, std::generic_category().message(errno));
  }
}

/// No path of this machine's gets into the output.
void compile_crate(std::string_view profile, const Scratch& sources, std::string_view root, const std::string& output,
                   std::vector<std::string> arguments) {
  const std::vector<std::string> common = profile_arguments(profile);
  arguments.insert(arguments.begin(), common.begin(), common.end());
  arguments.insert(arguments.end(),
                   {fmt::format("--remap-path-prefix={}=.", sources.path()), "-o", output, sources / root});
  const Finished rustc = run_rustc(std::move(arguments));
  std::error_code ignored;
  if (rustc.status == 0 && fs::is_regular_file(output, ignored)) return;
  throw CommandError(fmt::format("rustc {} and built nothing from {}\n{}", rustc.ending(), root,
                                 rustc.stderr_bytes.substr(0, kLongestComplaint)),
                     "unless the disk is full, or Rust or its linker is badly installed, this is a fault in incan; "
                     "`incan run` needs neither");
}

/// A plan is checked by writing this again from the build unit and the runtime on disk.
std::string plan_text(const receipts::BuildUnit& unit, const std::string& folder) {
  JsonWriter json;
  json.begin_object().field("schema_version", 1).field("build_unit_identity", receipts::compute_identity(unit));
  json.field("toolchain", unit.intent.toolchain).key("arguments").array(profile_arguments(unit.intent.profile));
  json.key("externs").begin_object();
  json.field(rust::kRuntimeCrate, identity_of(read_file(fs::path(folder) / kRuntimeFile))).end_object();
  return json.end_object().text() + '\n';
}

}  // namespace

std::string rustc_command() {
  const char* named = std::getenv("RUSTC");
  return named && *named != '\0' ? named : "rustc";
}

Rustc find_rustc() {
  const Finished asked = run_rustc({"-vV"});
  const std::string& answer = asked.stdout_bytes;
  Rustc rustc{"rustc " + line_after(answer, "rustc "), line_after(answer, "host: ")};
  const std::string release = line_after(answer, "release: 1.");
  int minor = 0;
  std::from_chars(release.data(), release.data() + release.size(), minor);
  if (asked.status != 0 || rustc.host.empty()) {
    throw CommandError(fmt::format("`{} -vV` {} without naming a Rust compiler\n{}", rustc_command(), asked.ending(),
                                   asked.stderr_bytes.substr(0, kLongestComplaint)),
                       kHowToGetRustc);
  }
  if (minor < kOldestMinorVersion) throw CommandError(fmt::format("{} is too old", rustc.version), kHowToGetRustc);
  return rustc;
}

receipts::Digests build_unit_inputs() {
  const std::vector<std::string> providers(rust::runtime_providers().begin(), rust::runtime_providers().end());
  receipts::Digests inputs{
      {"compiler-version", std::string(kVersion)},
      {"provider-plan", receipts::joined_identity(providers)},
      {"rustc-arguments", receipts::joined_identity({receipts::joined_identity(profile_arguments(kDebug)),
                                                     receipts::joined_identity(profile_arguments(kRelease))})},
  };
  for (const auto& [path, text] : rust::runtime_files()) inputs["runtime/" + path] = identity_of(text);
  return inputs;
}

receipts::BuildUnit build_unit(const Rustc& rustc, std::string_view profile, const OvenProject& project) {
  return {{rustc.host, rustc.version, std::string(profile), project.features}, build_unit_inputs()};
}

receipts::OvenReceipt authorise(const OvenProject& project, receipts::BuildUnit unit,
                                std::optional<std::string_view> root) {
  receipts::OvenReceipt receipt{
      .project_name = project.name, .project_version = project.version, .unit = std::move(unit)};
  if (root) {
    const std::string digest = identity_of(*root);
    receipt.supplemental_digests.emplace(receipts::kGeneratedRoot, digest);
    receipt.supplemental_digests.emplace(receipts::kGeneratedTree,
                                         receipts::joined_identity({std::string(kRootFile), digest}));
  }
  receipt.identity = receipts::compute_identity(receipt);
  receipt.build_unit_identity = receipts::compute_identity(receipt.unit);
  return receipt;
}

std::optional<Plan> find_plan(const Store& store, const receipts::BuildUnit& unit) {
  const std::string key = receipts::compute_identity(unit);
  const auto folder = store.find(Store::kPlan, key);
  if (!folder) return std::nullopt;
  try {
    const std::string text = read_file(fs::path(*folder) / kPlanFile);
    if (text == plan_text(unit, *folder)) return Plan{identity_of(text), key, unit.intent.profile, *folder};
    return std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

Plan publish_plan(const Store& store, const receipts::BuildUnit& unit) {
  const Scratch sources = store.stage();
  const Scratch staged = store.stage();
  for (const auto& [path, text] : rust::runtime_files()) write_scratch_file(sources / path, text);
  compile_crate(unit.intent.profile, sources, "lib.rs", staged / kRuntimeFile,
                {"--crate-type=rlib", fmt::format("--crate-name={}", rust::kRuntimeCrate)});
  write_scratch_file(staged / kPlanFile, plan_text(unit, staged.path()));

  const std::string key = receipts::compute_identity(unit);
  if (store.find(Store::kPlan, key) && !find_plan(store, unit)) store.discard(Store::kPlan, key);
  store.publish(staged, Store::kPlan, key);
  if (auto plan = find_plan(store, unit)) return *plan;
  throw CommandError(fmt::format("the plan for {} is damaged and could not be replaced", key),
                     fmt::format("delete '{}'", Store::location()));
}

Scratch compile(const Store& store, const Plan& plan, const receipts::OvenReceipt& receipt, std::string_view root) {
  receipts::verify(receipt);
  const auto authorised = receipt.supplemental_digests.find(receipts::kGeneratedRoot);
  if (authorised == receipt.supplemental_digests.end() || authorised->second != identity_of(root)) {
    throw CommandError("the Oven receipt does not authorise this generated source");
  }
  if (plan.build_unit_identity != receipt.build_unit_identity) {
    throw CommandError("the plan is for another build unit than the Oven receipt names");
  }
  // A private copy, which nobody can edit between the check and the compiler.
  const Scratch sources = store.stage();
  Scratch built = store.stage();
  write_scratch_file(sources / kRootFile, root);
  compile_crate(
      plan.profile, sources, kRootFile, built / kBinaryFile,
      {"--crate-name=program", fmt::format("--extern={}={}/{}", rust::kRuntimeCrate, plan.folder, kRuntimeFile)});
  return built;
}

std::vector<BakedPlan> bake_plans(const std::string& project_root, const OvenProject& project, std::string& why_not) {
  Rustc rustc;
  try {
    rustc = find_rustc();
  } catch (const CommandError& error) {
    why_not = error.what();
    return {};
  }
  const Store store;
  std::vector<BakedPlan> baked;
  for (const std::string_view profile : {kDebug, kRelease}) {
    const receipts::OvenReceipt receipt = authorise(project, build_unit(rustc, profile, project), std::nullopt);
    const std::optional<Plan> found = find_plan(store, receipt.unit);
    const Plan plan = found ? *found : publish_plan(store, receipt.unit);
    const fs::path path = fs::absolute(project_root) / ".incan/oven" / profile / "receipt.json";
    baked.push_back({std::string(profile), rustc.host, path.lexically_normal(), receipts::to_json(receipt),
                     receipt.identity, receipt.build_unit_identity, plan.identity, found.has_value()});
  }
  store.prune(false);
  return baked;
}

}  // namespace incan::driver
