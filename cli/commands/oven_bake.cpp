#include <fmt/core.h>

#include <filesystem>

#include "cli/commands/package_flags.hpp"
#include "cli/driver/native/oven.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan::cli {
namespace {

constexpr Flag kBakeFlags[] = {
    {"project", "PATH", "the project (default: the one around the working directory)"},
    {"target", "TRIPLE", "the target of the legacy backend's plans, which must be this machine"},
};

std::string_view action_of(bool reused) { return reused ? "reused" : "baked"; }

void write_package(JsonWriter& json, const driver::Baked& baked) {
  json.begin_object().field("name", baked.name).field("version", baked.version);
  json.field("action", action_of(baked.reused)).field("manifest_path", baked.manifest_path);
  json.field("content_digest", baked.content_digest).key("uncovered").begin_array();
  for (const publish::Declaration& declaration : baked.declarations) {
    if (!is_uncovered(declaration.coverage)) continue;
    json.begin_object().field("identity", declaration.identity);
    json.field("reason", name_of(declaration.coverage));
    json.field("needs", declaration.obstacle).end_object();
  }
  json.end_array().end_object();
}

std::string to_json(const driver::Baked& baked, const std::vector<driver::BakedPlan>& plans) {
  JsonWriter json;
  json.begin_object().field("project", std::filesystem::canonical(baked.project_root).string());
  json.field("store", driver::Store::location()).key("profiles").begin_array();
  for (const driver::BakedPlan& plan : plans) {
    json.begin_object().field("profile", plan.profile).field("target", plan.target).field("receipt", plan.receipt_path);
    json.field("receipt_identity", plan.receipt_identity).field("build_unit_identity", plan.build_unit_identity);
    json.field("plan_identity", plan.plan_identity).field("action", action_of(plan.reused)).end_object();
  }
  write_package(json.end_array().key("package"), baked);
  return json.end_object().text() + '\n';
}

int oven_bake(const Arguments& arguments, const driver::Console& console) {
  if (const auto target = arguments.value("target"); target && *target != driver::find_rustc().host) {
    throw driver::CommandError(fmt::format("cannot prepare the legacy backend for the target `{}`", *target),
                               "a baked package runs on every machine, so leave `--target` out");
  }
  // A library needs the plans too: `incan shadow` compares its functions, and never publishes one.
  std::vector<driver::BakedPlan> plans;
  std::string why_not;
  const auto stage_plan_receipts = [&](const driver::Baked& package) {
    plans = driver::bake_plans(package.project_root, {package.name, package.version, package.features}, why_not);
    std::vector<StagedFile> receipts;
    receipts.reserve(plans.size());
    for (const driver::BakedPlan& plan : plans) receipts.emplace_back(plan.receipt_path, plan.receipt_json);
    return receipts;
  };
  const auto baked = bake_project(arguments.value("project").value_or("."), arguments, console, stage_plan_receipts);
  if (!baked) return 1;
  if (wants_json(arguments)) {
    console.print(to_json(*baked, plans));
    return 0;
  }
  console.print(driver::describe(*baked));
  for (const driver::BakedPlan& plan : plans) {
    console.print(
        fmt::format("{} the legacy backend's {} plan for {}\n", action_of(plan.reused), plan.profile, plan.target));
  }
  if (baked->has_main && !why_not.empty()) console.print(fmt::format("no plans for the legacy backend: {}\n", why_not));
  return 0;
}

}  // namespace

Command oven_bake_command() {
  return {
      .name = "oven bake",
      .summary = "Publish the project as a package in target/lib, which runs without its source",
      .examples =
          "  incan oven bake\n"
          "  incan oven bake --project ../shapes --embed-private\n",
      .flags = {kBakeFlags, kEmbedFlags, kFormatFlags, kFeatureFlags, kCodegenFlags},
      .max_operands = 0,
      .perform = oven_bake,
  };
}

}  // namespace incan::cli
