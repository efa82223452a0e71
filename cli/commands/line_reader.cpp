#include "cli/commands/line_reader.hpp"

#include <histedit.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "cli/driver/environment.hpp"

namespace incan::cli {
namespace {

constexpr int kHistoryLength = 1000;

std::atomic<bool> interrupted;
pthread_t reading_thread;

/// The signal may reach any thread, but only ends a wait for input in the one that waits.
void on_interrupt(int signal) {
  interrupted = true;
  if (pthread_equal(pthread_self(), reading_thread) == 0) pthread_kill(reading_thread, signal);
}

/// Empty if there is nowhere to keep it.
std::string history_path() {
  const std::filesystem::path folder = driver::incan_home();
  if (folder.empty()) return {};
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  return (folder / "history").string();
}

}  // namespace

class LineReader::Editor {
 public:
  Editor() {
    std::setlocale(LC_CTYPE, "");
    line_.reset(el_init("incan", stdin, stdout, stderr));
    history(history_.get(), &event_, H_SETSIZE, kHistoryLength);
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    history(history_.get(), &event_, H_LOAD, history_path_.c_str());
    el_set(line_.get(), EL_CLIENTDATA, this);
    el_set(line_.get(), EL_PROMPT, prompt_of);
    el_set(line_.get(), EL_EDITOR, "emacs");
    el_set(line_.get(), EL_HIST, history, history_.get());
    el_set(line_.get(), EL_ADDFN, "indent", "Insert four spaces", indent);
    el_set(line_.get(), EL_BIND, "^I", "indent", nullptr);
    el_set(line_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);

    reading_thread = pthread_self();
    struct sigaction action {};
    action.sa_handler = on_interrupt;
    sigaction(SIGINT, &action, &previous_action_);
  }
  ~Editor() { sigaction(SIGINT, &previous_action_, nullptr); }

  std::optional<std::string> read(std::string prompt) {
    prompt_ = std::move(prompt);
    interrupted = false;
    int length = 0;
    const char* typed = el_gets(line_.get(), &length);
    if (typed == nullptr || interrupted) {
      std::puts("");
      return interrupted ? std::optional<std::string>("") : std::nullopt;
    }
    std::string line = typed;
    if (line.ends_with('\n')) line.pop_back();
    if (!line.empty()) {
      history(history_.get(), &event_, H_ENTER, line.c_str());
      history(history_.get(), &event_, H_SAVE, history_path_.c_str());
    }
    return line;
  }

 private:
  static char* prompt_of(EditLine* line) {
    void* editor = nullptr;
    el_get(line, EL_CLIENTDATA, &editor);
    return static_cast<Editor*>(editor)->prompt_.data();
  }
  static unsigned char indent(EditLine* line, int /*key*/) {
    return el_insertstr(line, "    ") == 0 ? CC_REFRESH : CC_ERROR;
  }

  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> line_{nullptr, el_end};
  HistEvent event_{};
  std::string history_path_ = history_path();
  std::string prompt_;
  struct sigaction previous_action_ {};
};

LineReader::LineReader() {
  if (isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1) editor_ = std::make_unique<Editor>();
}

LineReader::~LineReader() = default;

std::optional<std::string> LineReader::read(std::string prompt) {
  if (editor_) return editor_->read(std::move(prompt));
  std::string line;
  for (int next = std::getchar(); next != '\n'; next = std::getchar()) {
    if (next == EOF) return line.empty() ? std::nullopt : std::optional(line);
    line += static_cast<char>(next);
  }
  return line;
}

bool LineReader::was_interrupted() { return interrupted; }

}  // namespace incan::cli
