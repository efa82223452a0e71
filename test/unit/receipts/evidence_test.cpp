#include <doctest/doctest.h>

#include <functional>
#include <set>

#include "receipts/evidence_log.hpp"
#include "receipts/support/files.hpp"
#include "test/unit/receipts/scratch_folder.hpp"

namespace incan::receipts {
namespace {

using testing::ScratchFolder;

std::string record_at(const ScratchFolder& folder, const std::string& address) {
  return read_file(folder / address.substr(kIdentityPrefix.size()));
}

std::string root_of(const std::function<void(EvidenceLog&, RunSummary&)>& play) {
  RecordSink records;
  EvidenceLog log(records);
  RunSummary run;
  play(log, run);
  return log.finish(run);
}

std::string root_of_lines(const std::vector<std::string>& lines) {
  return root_of([&](EvidenceLog& log, RunSummary&) {
    for (const std::string& line : lines) log.printed_line(line);
  });
}

TEST_CASE("a record is named by its digest, and storing it again mends it") {
  const ScratchFolder folder;
  const auto store = [&] {
    StagedRecords records(folder.path());
    std::string address = records.put("record");
    records.publish([&] { CHECK(record_at(folder, address) == "record"); });
    return address;
  };
  const std::string address = store();
  CHECK(address == identity_of("record"));
  write_file_atomically(folder / sha256_hex("record"), "damaged");
  store();
  CHECK(record_at(folder, address) == "record");
  CHECK(folder.entry_count() == 1);
}

TEST_CASE("printed lines are told apart by their lengths") {
  CHECK(root_of_lines({"ab", "c"}) == root_of_lines({"ab", "c"}));
  CHECK(root_of_lines({"ab", "c"}) != root_of_lines({"a", "bc"}));
  CHECK(root_of_lines({}) != root_of_lines({""}));
}

TEST_CASE("a stream's digest does not depend on how it was cut") {
  CHECK(root_of([](EvidenceLog& log, RunSummary&) { log.output(Stream::Stdout, "ab"); }) ==
        root_of([](EvidenceLog& log, RunSummary&) {
          log.output(Stream::Stdout, "a");
          log.output(Stream::Stdout, "b");
        }));
}

TEST_CASE("every fact of a run changes the root's address") {
  const std::function<void(EvidenceLog&, RunSummary&)> changes[] = {
      [](EvidenceLog&, RunSummary&) {},
      [](EvidenceLog& log, RunSummary&) { log.output(Stream::Stdout, "x"); },
      [](EvidenceLog& log, RunSummary&) { log.output(Stream::Stderr, "x"); },
      [](EvidenceLog& log, RunSummary&) { log.task_events().append("1"); },
      [](EvidenceLog& log, RunSummary&) { log.provider_operations().append("1"); },
      [](EvidenceLog& log, RunSummary&) { log.start_recording("x"); },
      [](EvidenceLog&, RunSummary& run) { run.bytecode_identity = "x"; },
      [](EvidenceLog&, RunSummary& run) { run.package_identities = {"x"}; },
      [](EvidenceLog&, RunSummary& run) { run.arguments = {"x"}; },
      [](EvidenceLog&, RunSummary& run) { run.result = "x"; },
      [](EvidenceLog&, RunSummary& run) { run.result_type = "x"; },
      [](EvidenceLog&, RunSummary& run) { run.runtime_requirements = {"x"}; },
      [](EvidenceLog&, RunSummary& run) {
        run.ownership_reads.push_back({0, 1, "copy"});
      },
      [](EvidenceLog&, RunSummary& run) {
        run.ownership_reads.push_back({0, 1, "clone"});
      },
  };
  std::set<std::string> roots;
  for (const auto& change : changes) CHECK(roots.insert(root_of(change)).second);
}

TEST_CASE("a long sequence goes to the store as it grows, each chunk naming the one before") {
  const ScratchFolder folder;
  StagedRecords records(folder.path());
  RecordSequence sequence(records);
  const std::string item = '"' + std::string(RecordSequence::kChunkBytes, 'x') + '"';
  sequence.append(item);
  REQUIRE(folder.entry_count() == 1);
  sequence.append("1");
  sequence.append("2");
  JsonWriter json(JsonWriter::Style::Compact);
  sequence.finish(json);
  records.publish([] {});

  const std::string first = R"({"record":"incan.evidence.chunk.v1","previous":null,"items":[)" + item + "]}\n";
  const std::string last =
      R"({"record":"incan.evidence.chunk.v1","previous":")" + identity_of(first) + R"(","items":[1,2]})" + '\n';
  CHECK(json.text() == R"({"count":3,"last_chunk":")" + identity_of(last) + "\"}");
  CHECK(record_at(folder, identity_of(last)) == last);
  CHECK(record_at(folder, identity_of(first)) == first);
}

}  // namespace
}  // namespace incan::receipts
