#include "compiler/diagnostics/render.hpp"
#include "receipts/support/json_writer.hpp"

namespace incan {
namespace {

constexpr int kSchemaVersion = 2;

std::string_view origin_of(std::string_view phase) {
  if (phase == "lex") return "lexer";
  if (phase == "parse") return "parser";
  if (phase == "import") return "import_resolver";
  if (phase == "typecheck") return "typechecker";
  return phase;
}

void write_span(JsonWriter& json, Span span, const SourceMap& sources) {
  const auto write_position = [&](std::string_view key, uint32_t offset) {
    const Position position = span.file ? sources.position(span.file, offset) : Position();
    json.key(key).begin_object();
    json.field("line", position.line).field("column", position.column).field("offset", offset).end_object();
  };
  json.begin_object().field("file", span.file ? std::string_view(sources[span.file].path) : "");
  write_position("start", span.start);
  write_position("end", span.end);
  json.end_object();
}

void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic, const SourceMap& sources) {
  const CatalogEntry& entry = catalog_entry(diagnostic.code);
  const std::string_view phase = diagnostic.code == Code::Lexical ? "lex" : entry.phase;
  json.begin_object().field("code", entry.code).field("severity", entry.severity);
  json.field("phase", phase).field("origin", origin_of(phase)).field("message", diagnostic.message);
  write_span(json.key("primary_span"), diagnostic.span, sources);
  json.key("notes").array(diagnostic.notes).key("hints").array(diagnostic.hints);
  if (!diagnostic.expected.empty()) json.field("expected", diagnostic.expected);
  if (!diagnostic.actual.empty()) json.field("actual", diagnostic.actual);
  if (!diagnostic.related.empty()) {
    json.key("related_spans").begin_array();
    for (const RelatedSpan& related : diagnostic.related) {
      write_span(json.begin_object().key("span"), related.span, sources);
      json.field("label", related.label).end_object();
    }
    json.end_array();
  }
  json.field("explain", "incan explain " + std::string(entry.code)).end_object();
}

void write_list_of_one(JsonWriter& json, std::string_view key, std::string_view text) {
  json.key(key).begin_array();
  if (!text.empty()) json.value(text);
  json.end_array();
}

}  // namespace

std::string render_json(const Diagnostics& diagnostics, const SourceMap& sources) {
  JsonWriter json;
  json.begin_object().field("schema_version", kSchemaVersion).field("ok", diagnostics.error_count() == 0);
  json.key("diagnostics").begin_array();
  for (const Diagnostic& diagnostic : diagnostics.sorted()) write_diagnostic(json, diagnostic, sources);
  return json.end_array().end_object().text() + '\n';
}

std::string render_json(const CatalogEntry& entry) {
  JsonWriter json;
  json.begin_object().field("schema_version", kSchemaVersion).field("found", entry.code != unknown_code_entry().code);
  json.key("entry").begin_object().field("code", entry.code).field("title", entry.title);
  json.field("severity", entry.severity).field("phase", entry.phase);
  json.field("summary", entry.summary).field("explanation", entry.explanation);
  write_list_of_one(json, "examples", entry.example);
  write_list_of_one(json, "common_causes", entry.cause);
  write_list_of_one(json, "fixes", entry.fix);
  return json.key("docs_url").null().end_object().end_object().text() + '\n';
}

}  // namespace incan
