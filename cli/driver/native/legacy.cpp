#include "cli/driver/native/legacy.hpp"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "cli/driver/native/loaf.hpp"
#include "cli/driver/packages/project_files.hpp"
#include "cli/driver/version.hpp"
#include "compiler/rust/emitter.hpp"
#include "receipts/receipt_writer.hpp"
#include "receipts/shadow.hpp"
#include "receipts/support/files.hpp"
#include "receipts/support/sha256.hpp"

namespace incan::driver {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

/// The text of each of the user's modules, by path.
std::map<fs::path, std::string> module_texts(const Analysis& analysis, const SourceMap& sources) {
  std::map<fs::path, std::string> texts;
  for (const SourceFile* file : user_modules(sources, analysis.entry)) texts[absolute_path(file->path)] = file->text;
  return texts;
}

receipts::Selection select(const BuildRequest& request, const std::map<fs::path, std::string>& modules) {
  std::vector<std::string> texts;
  texts.reserve(modules.size());
  for (const auto& [path, text] : modules) texts.push_back(text);
  return receipts::identified({
      .backend = receipts::Backend::Legacy,
      .source_identity = receipts::joined_identity(texts),
      .reason = request.backend ? receipts::Reason::ExplicitRequest : receipts::Reason::Default,
      .shadow_requested = request.shadow,
  });
}

receipts::ShadowOutcome shadow_outcome(const BuildRequest& request) {
  if (!request.shadow) return receipts::ShadowNotRequested{};
  return receipts::ShadowUnavailable{
      "a legacy process does not expose the return value of `main`, so there is nothing to compare; "
      "`incan shadow` compares one function"};
}

Plan plan_for(const Store& store, const receipts::BuildUnit& unit) {
  if (auto found = find_plan(store, unit)) return *found;
  return publish_plan(store, unit);
}

/// One build of a checked program.
class NativeBuild {
 public:
  NativeBuild(const BuildRequest& request, const Analysis& analysis, const SourceMap& sources)
      : request_(request),
        project_(oven_project(analysis, sources)),
        project_root_(absolute_path(analysis.project_root)),
        entrypoint_(absolute_path(sources[analysis.entry].path)),
        modules_(module_texts(analysis, sources)),
        selection_(select(request, modules_)),
        output_(absolute_path(request.output_dir.value_or(project_root_ / "target/incan" / project_.name))),
        executable_(output_ / "oven" / kRelease / project_.name) {
    const std::string& name = project_.name;
    if (name == "." || name == ".." || name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
      throw CommandError(fmt::format("`{}` cannot be the name of an executable", name), "set `name` under [project]");
    }
  }

  /// Gets the executable from the store or from rustc, and touches nothing in the project.
  void prepare(const std::string& root) {
    const bool may_reuse = !request_.backend && !request_.fallback_given && !request_.shadow;
    const Store store;
    const std::string key = loaf_key(project_, selection_, root);
    if (auto sealed = may_reuse ? find_loaf(store, key, selection_, root) : std::nullopt) {
      loaf_ = std::move(*sealed);
      reused_ = true;
      binary_ = read_file(loaf_.binary);
    } else {
      loaf_.oven_receipt = authorise(project_, build_unit(find_rustc(), kRelease, project_), root);
      const Plan plan = plan_for(store, loaf_.oven_receipt.unit);
      const Scratch built = compile(store, plan, loaf_.oven_receipt, root);
      loaf_.receipt = receipts::issue_receipt(kVersion, selection_, shadow_outcome(request_), identity_of(root));
      loaf_.plan_identity = plan.identity;
      binary_ = read_file(built / kBinaryFile);
      if (may_reuse) seal_loaf(store, key, loaf_, built);
    }
    store.prune(false);
  }

  std::string summary() const {
    return fmt::format("{} {}\n", reused_ ? "reused" : "built",
                       executable_.lexically_proximate(fs::current_path()).string());
  }

  std::string report(Clock::duration total) const {
    JsonWriter json;
    json.begin_object().field("schema_version", 2).field("compiler_version", kVersion).field("status", "success");
    json.field("mode", "executable").field("profile", kRelease);
    json.key("project").begin_object().field("name", project_.name).field("version", project_.version);
    json.field("root", project_root_.string()).end_object();
    json.field("entrypoint", entrypoint_.string()).key("source_files").begin_array();
    for (const auto& [path, text] : modules_) json.value(path.string());
    json.end_array().key("generated").begin_object().field("project_path", output_.string());
    json.field("crate_root", (output_ / kRootFile).string()).end_object();
    json.key("artifacts").begin_array().begin_object().field("kind", "binary").field("path", executable_.string());
    json.field("digest", identity_of(binary_)).end_object().end_array();
    json.key("oven").begin_object().field("receipt_identity", loaf_.oven_receipt.identity);
    json.field("build_unit_identity", loaf_.oven_receipt.build_unit_identity);
    json.field("plan_identity", loaf_.plan_identity).end_object().field("reused", reused_);
    json.key("timings_ms").begin_object().field("total", total / std::chrono::milliseconds(1)).end_object();
    receipts::write_json(json.key("backend"), loaf_.receipt);
    return json.end_object().text() + '\n';
  }

  /// The backend's receipt follows what it describes, since it says that the rest is there.
  void publish(const std::string& root, Clock::time_point started) const {
    std::vector<StagedFile> files;
    files.emplace_back(output_ / kRootFile, root);
    files.emplace_back(executable_, binary_, StagedFile::Kind::Executable);
    files.emplace_back(project_root_ / kOvenReceiptPath, receipts::to_json(loaf_.oven_receipt));
    files.emplace_back(project_root_ / kReceiptPath, receipts::to_json(loaf_.receipt));
    if (const auto& path = request_.execution.report_path) files.emplace_back(*path, report(Clock::now() - started));
    // Otherwise two builds could leave the executable of one with the receipts of the other.
    const FolderLock one_at_a_time((project_root_ / kOvenReceiptPath).parent_path(), FolderLock::Mode::Exclusive);
    commit(files);
  }

 private:
  const BuildRequest& request_;
  OvenProject project_;
  fs::path project_root_;
  fs::path entrypoint_;
  std::map<fs::path, std::string> modules_;
  receipts::Selection selection_;
  fs::path output_;
  fs::path executable_;
  Loaf loaf_;
  std::string binary_;
  bool reused_ = false;
};

bool refuse(const Session& session, const Console& console) {
  console.complain(render_text(session.diagnostics(), session.sources(), console.colour));
  return false;
}

}  // namespace

OvenProject oven_project(const Analysis& analysis, const SourceMap& sources) {
  OvenProject project{
      analysis.project_name, analysis.project_version, {analysis.features.begin(), analysis.features.end()}};
  if (project.name.empty()) project.name = fs::path(sources[analysis.entry].path).stem();
  if (project.version.empty()) project.version = "0.1.0";
  return project;
}

bool build_natively(const BuildRequest& request, const Console& console) {
  const auto started = Clock::now();
  if (request.execution.report_path) require_replaceable(*request.execution.report_path);
  Input input = request.input;
  input.native = true;
  Session session;
  auto analysis = session.analyse_runnable(input);
  if (!analysis) return refuse(session, console);
  NativeBuild build(request, *analysis, session.sources());
  const auto root = rust::emit(std::move(analysis->program), session.sources(), session.diagnostics());
  if (!root) return refuse(session, console);
  console.complain(session.stale_packages());
  build.prepare(*root);
  build.publish(*root, started);

  console.complain(build.summary());
  if (request.report && !request.execution.report_path) console.print(build.report(Clock::now() - started));
  return true;
}

void run_natively(Input input, std::string_view profile, std::vector<std::string> arguments, const Console& console) {
  input.native = true;
  Session session;
  auto analysis = session.analyse_runnable(input);
  std::optional<std::string> root;
  if (analysis) root = rust::emit(std::move(analysis->program), session.sources(), session.diagnostics());
  if (!analysis || !root) {
    refuse(session, console);
    return;
  }
  console.complain(session.stale_packages());
  const OvenProject project = oven_project(*analysis, session.sources());
  const receipts::OvenReceipt receipt = authorise(project, build_unit(find_rustc(), profile, project), *root);
  const Store store;
  const Descriptor executable(compile(store, plan_for(store, receipt.unit), receipt, *root) / kBinaryFile);
  store.prune(false);
  arguments.insert(arguments.begin(), session.sources()[analysis->entry].path);
  try {
    become(executable, std::move(arguments));
  } catch (const std::system_error& error) {
    throw CommandError(fmt::format("the program was built, but cannot be started: {}", error.what()));
  }
}

}  // namespace incan::driver
