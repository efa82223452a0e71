#include "compiler/check/module_logger.hpp"

#include "compiler/check/scopes.hpp"
#include "incnsem/string_rules.hpp"

namespace incan::check {
namespace {

bool is_logging(const BodyContext& cx, ModuleId module) {
  return cx.context.is_standard(module) && cx.program.modules[module].path == "std::logging";
}

/// A module has the same name in a package as in its source, and a package's root has the package's.
std::string logger_name(std::string_view module) {
  std::string path = incnsem::replace(module, "::", ".");
  constexpr std::string_view kPackaged = "pub.";
  if (!path.starts_with(kPackaged)) {
    return path;
  }
  const size_t package_end = path.find('.', kPackaged.size());
  return path.substr(package_end == std::string::npos ? kPackaged.size() : package_end + 1);
}

ExprId call_with_module(BodyContext& cx, std::string_view name, Exprs operands, Span span) {
  operands.push_back(cx.tree.text(logger_name(cx.program.modules[cx.scope.module].path), span));
  const FunctionId function = lookup_standard(cx.context, "logging", name).functions[0];
  return cx.tree.with_callee(ExprKind::Call, {function}, cx.program.functions[function].result, span,
                             std::move(operands));
}

}  // namespace

ExprId ambient_logger(BodyContext& cx, GlobalId global, Span span) {
  const bool applies =
      cx.program.globals[global].name == "log" && is_logging(cx, cx.program.globals[global].module) && !cx.in_const;
  return applies ? call_with_module(cx, "module_logger", {}, span) : ExprId();
}

ExprId requested_logger(BodyContext& cx, FunctionId function, const Exprs& operands, Span span) {
  const bool applies =
      cx.program.functions[function].name == "get_logger" && is_logging(cx, cx.program.functions[function].module);
  return applies ? call_with_module(cx, "logger_in", operands, span) : ExprId();
}

}  // namespace incan::check
