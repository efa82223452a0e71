#include "vm/providers/providers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "incnsem/number_rules.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::vm {
namespace {

using receipts::OperationReceipt;
using Verdict = OperationReceipt::Outcome;

const SystemOperation* find_operation(std::string_view name) {
  for (const auto table : {file_operations(), ambient_operations()}) {
    if (const auto found = std::ranges::find(table, name, &SystemOperation::name); found != table.end()) return &*found;
  }
  return nullptr;
}

/// Verified bytecode may still pass anything.
bool suits(char parameter, const Value& argument) {
  if (parameter == 'b') return std::holds_alternative<bool>(argument.content);
  if (parameter == 'd') return std::holds_alternative<Value::Bytes>(argument.content);
  if (parameter != 'h' && parameter != 'i') return std::holds_alternative<std::string>(argument.content);
  const auto* number = std::get_if<Value::Integer>(&argument.content);
  return number != nullptr && incnsem::integer_fits(number->negative, number->magnitude, incnsem::TypeKind::I64);
}

/// What each argument that a scope must cover asks for.
std::vector<Need> needs_of(const SystemOperation& operation, const Value::List& arguments) {
  std::vector<Need> needs;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const char parameter = operation.parameters[index];
    if (std::string_view("plsv").find(parameter) == std::string_view::npos) continue;
    const bool follows = parameter == 's' ? arguments[index + 1].as<bool>() : parameter == 'p';
    needs.push_back({parameter == 'v' ? "name" : "path", arguments[index].as<std::string>(), follows});
  }
  return needs;
}

/// Nothing for a value that a scope cannot name.
std::optional<std::string> scope_text(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value.content)) return *text;
  if (const auto* truth = std::get_if<bool>(&value.content)) return std::string(incnsem::display_bool(*truth));
  const auto* number = std::get_if<Value::Integer>(&value.content);
  if (number == nullptr) return std::nullopt;
  return (number->negative ? "-" : "") +
         incnsem::display_integer(static_cast<Int128>(number->magnitude), incnsem::TypeKind::U128);
}

Value error_value(int code) {
  return Value::err(Value::List{code, fmt::format("{} (os error {})", std::generic_category().message(code), code)});
}

receipts::Symbol symbol_of(const incnsem::Declared& declared) {
  return {declared.name, declared.start, declared.end, declared.in_package};
}

}  // namespace

Providers::Providers(ProviderSetup setup)
    : gatekeeper_(std::move(setup.authority)),
      hosts_(std::move(setup.hosts)),
      has_system_(setup.has_system),
      observer_(setup.observer),
      system_{.arguments = std::move(setup.arguments), .is_interrupted = std::move(setup.is_interrupted)} {}

bool Providers::serves(const incnsem::ProviderOperation& operation) const {
  if (operation.is_builtin()) {
    const SystemOperation* builtin = find_operation(operation.function.name);
    return builtin != nullptr && (has_system_ || builtin->capability.empty());
  }
  const auto found = hosts_.find(operation.function.name);
  if (found == hosts_.end() || !found->second.invoke) return false;
  return found->second.capability.empty() || found->second.capability == operation.capability.name;
}

Value Providers::perform(const ProviderCall& call) {
  const std::string& name = call.operation.function.name;
  return call.operation.is_builtin() ? perform_builtin(call, *find_operation(name))
                                     : perform_hosted(call, hosts_.at(name));
}

Value Providers::perform_builtin(const ProviderCall& call, const SystemOperation& operation) {
  const Value::List& arguments = call.arguments;
  if (!std::ranges::equal(operation.parameters, arguments, suits)) {
    throw ProviderFault{Failure::Kind::Provider, fmt::format("`{}` was given the wrong arguments", operation.name)};
  }
  const std::string capability(operation.capability);
  OperationReceipt receipt{.capability = {capability},
                           .operation = {fmt::format("host.{}", operation.name)},
                           .kind = std::string(operation.name)};
  const std::vector<Need> needs = needs_of(operation, arguments);
  for (const Need& need : needs) receipt.requested_scope.emplace_back(need.dimension, need.value);
  for (const Need& need : needs) authorize(call, receipt, capability, {need});
  if (!operation.parameters.starts_with('h')) {
    if (needs.empty() && !capability.empty()) authorize(call, receipt, capability, {});
  } else if (const auto file = system_.files.find(arguments[0].as_int()); file != system_.files.end()) {
    receipt.requested_scope.emplace_back("path", file->second.path);
    // By now the path may lead elsewhere, so the decision made at opening stands.
    if (capability == "host.fs.read" && !file->second.readable) {
      deny(call, receipt, capability, {{"path", file->second.path}}, "not_granted");
    }
  }

  for (const auto& [dimension, value] : receipt.requested_scope) receipt.attributes.push_back({dimension, value});
  if (operation.parameters.ends_with('d')) receipt.attributes.push_back({"content"});
  Value answer;
  int error = 0;
  try {
    const int64_t handle = system_.next_handle;
    answer = Value::ok(operation.perform(system_, arguments));
    if (system_.next_handle != handle)
      system_.files.at(handle).readable = gatekeeper_.denial("host.fs.read", needs).empty();
    if (operation.answers_secret) receipt.attributes.push_back({"content"});
  } catch (const OsError& thrown) {
    error = thrown.code;
  } catch (const std::system_error& thrown) {
    error = thrown.code().value();
  }
  if (error != 0) {
    answer = error_value(error);
    receipt.outcome = Verdict::Failed;
    receipt.attributes.push_back({"error", std::generic_category().message(error)});
  }
  return conclude(call, receipt, std::move(answer), std::nullopt);
}

Value Providers::perform_hosted(const ProviderCall& call, const embed::Host& host) {
  const incnsem::ProviderOperation& operation = call.operation;
  OperationReceipt receipt{
      .capability = symbol_of(operation.capability), .operation = symbol_of(operation.function), .kind = host.kind};
  std::vector<Need> needs;
  std::vector<receipts::Attribute> attributes;
  for (size_t index = 0; index < std::min(operation.parameters.size(), call.arguments.size()); ++index) {
    const std::string& name = operation.parameters[index];
    const bool in_scope = std::ranges::find(operation.scope, name) != operation.scope.end();
    const auto text = in_scope ? scope_text(call.arguments[index]) : std::nullopt;
    attributes.push_back({name, text});
    if (!text) continue;
    needs.push_back({name, *text});
    receipt.requested_scope.emplace_back(name, *text);
  }
  authorize(call, receipt, operation.capability.name, needs);
  for (const std::string& required : operation.required) authorize(call, receipt, required, needs);

  receipt.attributes = std::move(attributes);
  Value answer;
  std::optional<std::string> fault;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const std::exception& error) {
      if (!fault) fault = error.what();
    } catch (...) {
      if (!fault) fault = "its host threw an exception";
    }
  };
  attempt([&] { answer = host.invoke(call.arguments); });
  if (host.release) attempt(host.release);
  return conclude(call, receipt, std::move(answer), std::move(fault));
}

void Providers::authorize(const ProviderCall& call, OperationReceipt& receipt, const std::string& capability,
                          const std::vector<Need>& needs) {
  const std::string_view reason = gatekeeper_.denial(capability, needs);
  if (!reason.empty()) deny(call, receipt, capability, needs, reason);
}

void Providers::deny(const ProviderCall& call, OperationReceipt& receipt, const std::string& capability,
                     const std::vector<Need>& needs, std::string_view reason) {
  receipt.outcome = Verdict::Denied;
  receipt.denial = reason;
  report(call, receipt, nullptr);
  std::string message = fmt::format("PermissionError: `{}` needs `{}`", receipt.kind, capability);
  for (const Need& need : needs) message += fmt::format(" for the {} {}", need.dimension, debug_quote(need.value));
  message += reason == "not_granted"    ? ", which is not granted"
             : reason == "out_of_scope" ? ", which is outside the granted scope"
                                        : ", which is above the host's ceiling";
  if (call.operation.is_builtin() && reason != "outside_ceiling")
    message += "; allow it with --allow " + grant_for(capability, needs);
  throw ProviderFault{Failure::Kind::Denied, message};
}

Value Providers::conclude(const ProviderCall& call, OperationReceipt& receipt, Value answer,
                          std::optional<std::string> fault) {
  if (const auto wrong = fault ? std::nullopt : call.misfit(answer)) fault = "its answer does not fit: " + *wrong;
  if (fault) receipt.outcome = Verdict::Failed;
  report(call, receipt, fault ? nullptr : &answer);
  if (!fault) return answer;
  throw ProviderFault{Failure::Kind::Provider,
                      fmt::format("the provider operation `{}` failed: {}", receipt.kind, *fault)};
}

void Providers::report(const ProviderCall& call, OperationReceipt& receipt, const Value* answer) {
  if (observer_ == nullptr) return;
  if (gatekeeper_.mode() == embed::Authority::Mode::Permissive || receipt.capability.path.empty()) {
    return observer_->performed(call, nullptr, answer);
  }
  const TraceFrame site = call.site();
  receipt.sequence_id = receipt_count_++;
  receipt.call = {site.file, site.location.start, site.location.end};
  receipt.governed = gatekeeper_.mode() == embed::Authority::Mode::Governed;
  receipt.effective_grants = gatekeeper_.effective_grants();
  receipt.ceiling = gatekeeper_.ceiling();
  observer_->performed(call, &receipt, answer);
}

}  // namespace incan::vm
