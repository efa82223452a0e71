#include "cli/driver/testing/reports.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "receipts/support/json_writer.hpp"
#include "receipts/support/unicode.hpp"

namespace incan::driver::testing {
namespace {

constexpr std::string_view kSchema = "incan.test.v1";
constexpr Status kStatuses[] = {Status::Passed, Status::Failed, Status::Skipped, Status::XFailed, Status::XPassed};

std::string_view name_of(Status status) {
  constexpr std::string_view kNames[] = {"passed", "failed", "skipped", "xfailed", "xpassed"};
  return kNames[static_cast<size_t>(status)];
}

std::string seconds(Duration duration) {
  return fmt::format("{}.{:03}", duration.count() / 1000, duration.count() % 1000);
}

std::string explanation_of(const Result& result) {
  std::string text = result.status == Status::XPassed ? "it was expected to fail, but passed\n" : result.message;
  if (!result.parameters.empty()) text += "Parameters:\n";
  for (const auto& [name, value] : result.parameters) text += fmt::format("  {}={}\n", name, value);
  return text;
}

/// A parser keeps a character of `escaped` only if it is written as a reference.
std::string xml_escaped(std::string_view text, std::u32string_view escaped) {
  std::string xml;
  while (!text.empty()) {
    const DecodedScalar scalar = decode_utf8(text);
    text.remove_prefix(scalar.length);
    const uint32_t code = scalar.value;
    if (escaped.find(scalar.value) != std::u32string_view::npos) {
      xml += fmt::format("&#{};", code);
    } else if (code < ' ' && code != '\n' && code != '\t') {
      xml += fmt::format("\\x{:02x}", code);  // XML has no way to hold these, nor the next two.
    } else {
      append_utf8(xml, code == 0xFFFE || code == 0xFFFF ? kReplacementCharacter : scalar.value);
    }
  }
  return xml;
}

std::string xml_text(std::string_view text) { return xml_escaped(text, U"&<>\r"); }
std::string xml_attribute(std::string_view text) { return xml_escaped(text, U"&<>\"\r\n\t"); }

}  // namespace

size_t Summary::count(Status status) const { return std::ranges::count(results, status, &Result::status); }

std::string console_line(const Result& result, bool with_duration) {
  constexpr std::string_view kLabels[] = {"PASSED", "FAILED", "SKIPPED", "XFAIL", "XPASS"};
  return fmt::format("{} {}{}{}\n", result.id(), kLabels[static_cast<size_t>(result.status)],
                     result.reason.empty() ? "" : " (" + result.reason + ")",
                     with_duration ? fmt::format(" [{} ms]", result.duration.count()) : "");
}

std::string console_ending(const Summary& summary, size_t slowest) {
  std::string text;
  std::vector<const Result*> by_duration;
  for (const Result& result : summary.results) {
    by_duration.push_back(&result);
    if (!result.fails_run()) continue;
    text += fmt::format("\n---- {} ----\n{}", result.id(), explanation_of(result));
    if (!result.output.empty()) text += "Output:\n" + result.output;
  }
  std::ranges::stable_sort(by_duration, std::greater(), &Result::duration);
  by_duration.resize(std::min(slowest, by_duration.size()));
  if (!by_duration.empty()) text += "\nSlowest:\n";
  for (const Result* result : by_duration)
    text += fmt::format("{:>8} ms  {}\n", result->duration.count(), result->id());

  std::string counts;
  for (const Status status : kStatuses) {
    if (const size_t count = summary.count(status); count > 0) {
      counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, name_of(status));
    }
  }
  return fmt::format("{}\n{} in {}s{}\n", text, counts.empty() ? "no tests ran" : counts, seconds(summary.duration),
                     summary.shuffle_seed ? fmt::format(" (--shuffle --seed {})", *summary.shuffle_seed) : "");
}

std::string json_line(const Result& result) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object().field("schema_version", kSchema).field("test_id", result.id()).field("file", result.file);
  json.field("name", result.name).field("status", name_of(result.status)).field("duration_ms", result.duration.count());
  json.key("markers").array(result.markers);
  if (!result.parameters.empty()) {
    json.key("parameters").begin_object();
    for (const auto& [name, value] : result.parameters) json.field(name, value);
    json.end_object();
  }
  if (result.status == Status::Failed) {
    json.field("message", result.message);
  } else if (result.status != Status::Passed) {
    json.field("reason", result.reason);
  }
  return json.end_object().text() + '\n';
}

std::string json_ending(const Summary& summary) {
  JsonWriter json(JsonWriter::Style::Compact);
  json.begin_object()
      .field("schema_version", kSchema)
      .key("summary")
      .begin_object()
      .field("total", summary.results.size());
  for (const Status status : kStatuses) json.field(name_of(status), summary.count(status));
  json.field("duration_ms", summary.duration.count()).key("shuffle_seed");
  summary.shuffle_seed ? json.value(*summary.shuffle_seed) : json.null();
  return json.end_object().end_object().text() + '\n';
}

std::string junit_document(const Summary& summary) {
  std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  text +=
      fmt::format("<testsuite name=\"incan\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" time=\"{}\">\n",
                  summary.results.size(), summary.count(Status::Failed) + summary.count(Status::XPassed),
                  summary.count(Status::Skipped) + summary.count(Status::XFailed), seconds(summary.duration));
  for (const Result& result : summary.results) {
    text += fmt::format(R"(  <testcase classname="{}" name="{}" time="{}">)", xml_attribute(result.file),
                        xml_attribute(result.name), seconds(result.duration));
    if (result.fails_run()) {
      const std::string explanation = explanation_of(result);
      text += fmt::format(R"(<failure message="{}">{}</failure>)",
                          xml_attribute(explanation.substr(0, explanation.find('\n'))), xml_text(explanation));
    } else if (result.status != Status::Passed) {
      text += fmt::format(R"(<skipped message="{}"/>)", xml_attribute(result.reason));
    }
    if (!result.output.empty()) text += fmt::format("<system-out>{}</system-out>", xml_text(result.output));
    text += "</testcase>\n";
  }
  return text + "</testsuite>\n";
}

}  // namespace incan::driver::testing
