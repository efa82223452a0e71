#pragma once

#include <functional>
#include <string>
#include <vector>

#include "receipts/evidence_log.hpp"
#include "vm/evidence/answers.hpp"
#include "vm/providers/providers.hpp"
#include "vm/vm.hpp"

namespace incan::vm {

/// What a run did in full, where the evidence has digests and chunks. It grows with the run.
struct Transcript {
  std::string stdout_bytes;
  std::string stderr_bytes;
  std::vector<std::string> printed_lines;
  std::vector<incnsem::TaskEvent> task_events;
  std::vector<std::string> operation_receipts;
};

/// Stands between a run and its writers, and enters all that it sees in an evidence log.
class Witness final : public TaskObserver, public OperationObserver {
 public:
  /// `transcript` may be null.
  Witness(receipts::EvidenceLog& log, Writer& out, Writer& err, Transcript* transcript)
      : log_(log),
        transcript_(transcript),
        out_(*this, out, receipts::Stream::Stdout),
        err_(*this, err, receipts::Stream::Stderr) {}

  Writer& out() { return out_; }
  Writer& err() { return err_; }
  void observe(const incnsem::TaskEvent& event) override;
  void performed(const ProviderCall& call, const receipts::OperationReceipt* receipt, const Value* answer) override;
  /// Enters an operation that was answered from a recording.
  void replayed(const RecordedAnswer& recorded);

  /// Adds what it saw to the summary, and ends the log. Gives the output identity.
  std::string finish(receipts::RunSummary& summary);
  /// The receipt of the operation that ended the run, if one did.
  const std::string& fatal_receipt() const { return fatal_receipt_; }

  /// If set, gives the name under which evidence knows a source file, wherever the project lies.
  std::function<std::string(const std::string&)> portable_name;

 private:
  class Stream final : public Writer {
   public:
    Stream(Witness& witness, Writer& target, receipts::Stream stream)
        : witness_(witness), target_(target), stream_(stream) {}
    std::optional<std::string> write(std::string_view bytes) override;

   private:
    Witness& witness_;
    Writer& target_;
    receipts::Stream stream_;
  };

  void enter_receipt(const std::string& json);
  void enter_answer(const RecordedAnswer& recorded);

  receipts::EvidenceLog& log_;
  Transcript* transcript_;
  Stream out_;
  Stream err_;
  std::string item_;
  std::string fatal_receipt_;
  bool saw_tasks_ = false;
};

}  // namespace incan::vm
