#include "cli/driver/testing/harness.hpp"

#include <filesystem>

namespace incan::driver::testing {
namespace {

FileId file_at(const std::string& path, const SourceMap& sources) {
  for (size_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources[FileId(index)];
    if (std::error_code ignored; !file.standard && std::filesystem::equivalent(file.path, path, ignored)) {
      return FileId(index);
    }
  }
  return {};
}

const Harness::Origin* origin_of(Span span, const SourceMap& sources, const Harnesses& harnesses) {
  for (const auto& [path, harness] : harnesses) {
    if (!span.file || span.file != file_at(path, sources)) continue;
    const size_t start = sources[span.file].text.size() - harness.text().size();
    return span.start < start ? nullptr : harness.origin_at(span.start - start);
  }
  return nullptr;
}

}  // namespace

const Harness::Origin* Harness::origin_at(size_t offset) const {
  const auto after = origins_.upper_bound(offset);
  return after == origins_.begin() ? nullptr : &std::prev(after)->second;
}

Diagnostics at_origins(const Diagnostics& diagnostics, const SourceMap& sources, const Harnesses& harnesses) {
  Diagnostics moved;
  for (Diagnostic& diagnostic : diagnostics.sorted()) {
    if (const Harness::Origin* origin = origin_of(diagnostic.span, sources, harnesses)) {
      diagnostic.span = {file_at(origin->path, sources), origin->start, origin->end};
      if (!origin->note.empty()) diagnostic.note(origin->note).hints.clear();
    }
    moved.report(diagnostic.code, diagnostic.span, {}) = diagnostic;
  }
  return moved;
}

}  // namespace incan::driver::testing
