#include "vm/evidence/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "incnsem/encoding.hpp"
#include "incnsem/verifier.hpp"
#include "receipts/support/unicode.hpp"
#include "vm/evidence/witness.hpp"

namespace incan::vm {
namespace {

using receipts::EvidenceReader;
using receipts::InvalidEvidence;
using receipts::Sequence;

/// Thrown through the VM, so that no program can catch it.
struct Difference {
  std::string description;
};

/// Reads a recorded stream, holding one block at a time.
class RecordedBytes {
 public:
  RecordedBytes(const EvidenceReader& reader, const Sequence& sequence)
      : reader_(reader), blocks_(reader.blocks(sequence)) {}

  /// Fewer only at the end.
  std::string take(size_t count) {
    std::string bytes;
    while (bytes.size() < count && !at_end()) {
      const size_t length = std::min(count - bytes.size(), block_.size() - position_);
      bytes.append(block_, position_, length);
      position_ += length;
    }
    return bytes;
  }

  bool at_end() {
    while (position_ == block_.size() && next_block_ < blocks_.size()) {
      block_ = reader_.record(blocks_[next_block_++]);
      position_ = 0;
    }
    return position_ == block_.size();
  }

 private:
  const EvidenceReader& reader_;
  std::vector<std::string> blocks_;
  size_t next_block_ = 0;
  std::string block_;
  size_t position_ = 0;
};

class ComparingWriter final : public Writer {
 public:
  ComparingWriter(Writer& target, std::string_view name, RecordedBytes recorded)
      : target_(target), name_(name), recorded_(std::move(recorded)) {}

  std::optional<std::string> write(std::string_view bytes) override {
    if (auto refusal = target_.write(bytes)) return refusal;
    const std::string expected = recorded_.take(bytes.size());
    const size_t equal = std::ranges::mismatch(bytes, expected).in1 - bytes.begin();
    line_ += std::ranges::count(bytes.substr(0, equal), '\n');
    if (equal == bytes.size()) return std::nullopt;
    const size_t start = bytes.substr(0, equal).rfind('\n') + 1;
    differ(quote_line(bytes.substr(start)), expected.substr(start));
  }

  void finish() {
    if (!recorded_.at_end()) differ("nothing", "");
  }

 private:
  static constexpr size_t kLongestQuote = 200;

  static std::string quote_line(std::string_view text) {
    text = text.substr(0, std::min(text.find('\n'), kLongestQuote));
    return debug_quote(text.substr(0, valid_utf8_prefix(text)));
  }

  [[noreturn]] void differ(const std::string& replayed, std::string recorded) {
    recorded += recorded_.take(kLongestQuote);
    throw Difference{fmt::format("line {} of {} is {}, where the recording has {}", line_, name_, replayed,
                                 recorded.empty() ? "nothing" : quote_line(recorded))};
  }

  Writer& target_;
  std::string_view name_;
  RecordedBytes recorded_;
  size_t line_ = 1;
};

class ComparingTasks final : public TaskObserver {
 public:
  ComparingTasks(const EvidenceReader& reader, const Sequence& sequence, Witness& witness)
      : reader_(reader), chunks_(reader.chunks(sequence)), witness_(witness) {}

  void observe(const incnsem::TaskEvent& event) override {
    const Event replayed{event.task, std::string(name_of(event.kind)), event.span_start, event.span_end};
    if (const Event* recorded = next(); recorded == nullptr || *recorded != replayed) differ(&replayed, recorded);
    witness_.observe(event);
  }

  void finish() {
    if (const Event* recorded = next()) differ(nullptr, recorded);
  }

 private:
  using Event = receipts::LoggedTaskEvent;

  const Event* next() {
    ++count_;
    while (position_ == events_.size() && next_chunk_ < chunks_.size()) {
      events_ = reader_.task_events(chunks_[next_chunk_++]);
      position_ = 0;
    }
    return position_ < events_.size() ? &events_[position_++] : nullptr;
  }

  [[noreturn]] void differ(const Event* replayed, const Event* recorded) const {
    const auto text = [](const Event* event) {
      return event ? fmt::format("task {} {} at {}..{}", event->task, event->event, event->start, event->end)
                   : "nothing";
    };
    throw Difference{
        fmt::format("task event {} is {}, where the recording has {}", count_ - 1, text(replayed), text(recorded))};
  }

  const EvidenceReader& reader_;
  std::vector<std::string> chunks_;
  Witness& witness_;
  size_t next_chunk_ = 0;
  std::vector<Event> events_;
  size_t position_ = 0;
  uint64_t count_ = 0;
};

class RecordedProviders final : public ProviderPort {
 public:
  RecordedProviders(RecordedBytes answers, Witness& witness) : answers_(std::move(answers)), witness_(witness) {}

  bool serves(const incnsem::ProviderOperation&) const override { return true; }

  Value perform(const ProviderCall& call) override {
    const std::string& name = call.operation.function.name;
    if (answers_.at_end()) differ(fmt::format("is `{}`, where the recording has no more", name));
    RecordedAnswer recorded = next();
    if (recorded.operation != name)
      differ(fmt::format("is `{}`, where the recording has `{}`", name, recorded.operation));
    if (recorded.arguments != digest_of_arguments(call.arguments))
      differ(fmt::format("gives `{}` other arguments than were recorded", name));
    if (const auto fault = call.misfit(recorded.answer)) differ("has a recorded answer that does not fit: " + *fault);
    witness_.replayed(recorded);
    ++count_;
    return std::move(recorded.answer);
  }

  void finish() {
    if (!answers_.at_end()) differ(fmt::format("is never made, where the recording has `{}`", next().operation));
  }

 private:
  RecordedAnswer next() {
    std::string length = answers_.take(kAnswerLengthBytes);
    length.resize(kAnswerLengthBytes);
    return decode_answer(
        answers_.take(boost::endian::load_little_u64(reinterpret_cast<unsigned char*>(length.data()))));
  }

  [[noreturn]] void differ(std::string_view how) const {
    throw Difference{fmt::format("provider call {} {}", count_, how)};
  }

  RecordedBytes answers_;
  Witness& witness_;
  uint64_t count_ = 0;
};

/// Remembers the last record, which is the root.
class RootKeeper final : public receipts::RecordSink {
 public:
  std::string put(std::string_view record) override { return RecordSink::put(last = record); }
  std::string last;
};

void run_again(const EvidenceReader& reader, const receipts::EvidenceRoot& root,
               const receipts::EvidenceRoot::Recording& recording, Writer& out, Writer& err, Options options) {
  const std::string bytecode = RecordedBytes(reader, recording.bytecode).take(SIZE_MAX);
  const incnsem::Module module = incnsem::decode(bytecode);
  if (const auto fault = incnsem::verify(module)) throw incnsem::DecodeError(*fault);
  if (!module.entry.main) throw incnsem::DecodeError("the bytecode has no `main`");

  RootKeeper records;
  receipts::EvidenceLog log(records);
  log.start_recording(bytecode);
  ComparingWriter compared_out(out, "stdout", RecordedBytes(reader, recording.out));
  ComparingWriter compared_err(err, "stderr", RecordedBytes(reader, recording.err));
  Witness witness(log, compared_out, compared_err, nullptr);
  ComparingTasks tasks(reader, root.task_events, witness);
  RecordedProviders providers(RecordedBytes(reader, recording.answers), witness);
  options.task_observer = &tasks;
  options.skip_waits = true;
  options.providers = &providers;
  const Outcome outcome = run(module, witness.out(), witness.err(), options);
  if (outcome.failure) throw Difference{"the run failed, where the recorded one did not: " + outcome.failure->message};
  compared_out.finish();
  compared_err.finish();
  tasks.finish();
  providers.finish();
  if (outcome.result != root.run.result) {
    throw Difference{fmt::format("the result is {}, where the recording has {}", debug_quote(outcome.result),
                                 debug_quote(root.run.result))};
  }

  // What the compiler said of the source cannot be worked out again without it.
  receipts::RunSummary summary = root.run;
  for (const std::string& chunk : reader.chunks(root.ownership_reads)) {
    std::ranges::move(reader.ownership_reads(chunk), std::back_inserter(summary.ownership_reads));
  }
  summary.bytecode_identity = identity_of(bytecode);
  summary.result_type = module.entry.result_type;
  if (log.finish(summary) != root.address) {
    throw Difference{fmt::format("`{}` in the root record is not the recorded one",
                                 receipts::first_different_member(records.last, root.json))};
  }
}

}  // namespace

std::optional<std::string> replay(const EvidenceReader& reader, const receipts::EvidenceRoot& root, Writer& out,
                                  Writer& err, const Options& options) {
  if (!root.recording) throw InvalidEvidence("the run was not recorded");
  try {
    run_again(reader, root, *root.recording, out, err, options);
  } catch (const Difference& difference) {
    return difference.description;
  } catch (const incnsem::DecodeError& error) {
    throw InvalidEvidence(fmt::format("the recording cannot be used: {}", error.what()));
  }
  return std::nullopt;
}

}  // namespace incan::vm
