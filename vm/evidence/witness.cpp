#include "vm/evidence/witness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/endian/buffers.hpp>

namespace incan::vm {

std::optional<std::string> Witness::Stream::write(std::string_view bytes) {
  if (auto refusal = target_.write(bytes)) return refusal;
  const bool is_stdout = stream_ == receipts::Stream::Stdout;
  Transcript* transcript = witness_.transcript_;
  witness_.log_.output(stream_, bytes);
  if (transcript) (is_stdout ? transcript->stdout_bytes : transcript->stderr_bytes) += bytes;
  if (is_stdout) {
    // The VM writes each print in one call.
    const std::string_view line = bytes.substr(0, bytes.size() - 1);
    witness_.log_.printed_line(line);
    if (transcript) transcript->printed_lines.emplace_back(line);
  }
  return std::nullopt;
}

void Witness::observe(const incnsem::TaskEvent& event) {
  saw_tasks_ = true;
  item_.clear();
  fmt::format_to(std::back_inserter(item_), R"([{},"{}",{},{}])", event.task, name_of(event.kind), event.span_start,
                 event.span_end);
  log_.task_events().append(item_);
  if (transcript_) transcript_->task_events.push_back(event);
}

void Witness::performed(const ProviderCall& call, const receipts::OperationReceipt* receipt, const Value* answer) {
  std::string json;
  if (receipt) {
    receipts::OperationReceipt portable = *receipt;
    if (portable_name) portable.call.file = portable_name(portable.call.file);
    json = to_json(portable);
    enter_receipt(json);
  }
  if (!answer) {
    fatal_receipt_ = std::move(json);
  } else if (log_.is_recording()) {
    enter_answer({call.operation.function.name, digest_of_arguments(call.arguments), std::move(json), *answer});
  }
}

void Witness::replayed(const RecordedAnswer& recorded) {
  if (!recorded.receipt.empty()) enter_receipt(recorded.receipt);
  enter_answer(recorded);
}

std::string Witness::finish(receipts::RunSummary& summary) {
  std::vector<std::string>& requirements = summary.runtime_requirements;
  if (saw_tasks_ && std::ranges::count(requirements, "async_runtime") == 0) requirements.emplace_back("async_runtime");
  return log_.finish(summary);
}

void Witness::enter_receipt(const std::string& json) {
  log_.provider_operations().append(json);
  if (transcript_) transcript_->operation_receipts.push_back(json);
}

void Witness::enter_answer(const RecordedAnswer& recorded) {
  const std::string bytes = encode(recorded);
  const boost::endian::little_uint64_buf_t length(bytes.size());
  log_.answer({reinterpret_cast<const char*>(length.data()), kAnswerLengthBytes});
  log_.answer(bytes);
}

}  // namespace incan::vm
