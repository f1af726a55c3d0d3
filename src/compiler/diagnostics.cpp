// Shows each error under its line of source, between the lines around it.
#include "compiler/diagnostics.h"

#include <algorithm>

namespace shinku::compiler {
namespace {

// Of a long line, only this many bytes are shown on either side of the error.
constexpr size_t context_bytes = 30;

struct Problem {
  const pm_diagnostic_t* diagnostic;
  int32_t line;
  size_t start;  // Columns, in bytes.
  size_t end;
};

class Excerpt {
 public:
  Excerpt(const pm_parser_t& parser, const std::vector<const pm_diagnostic_t*>& diagnostics)
      : parser_(parser), source_(parser) {
    for (const pm_diagnostic_t* diagnostic : diagnostics) {
      SourcePoint start = source_.point(diagnostic->location.start);
      SourcePoint end = source_.point(diagnostic->location.end);
      size_t end_column = end.line == start.line ? end.column : text_of_line(start.line).size() - 1;
      problems_.push_back({diagnostic, start.line, start.column, std::max<size_t>(end_column, start.column + 1)});
    }
    // Of two errors at one place, the later is shown first.
    std::reverse(problems_.begin(), problems_.end());
    std::stable_sort(problems_.begin(), problems_.end(), [](const Problem& left, const Problem& right) {
      return std::pair(left.line, left.start) < std::pair(right.line, right.start);
    });
    for (int32_t line : {problems_.front().line, problems_.back().line}) {
      number_width_ = std::max(number_width_, std::to_string(line).size());
    }
  }

  [[nodiscard]] bool is_valid_text() const {
    return std::all_of(problems_.begin(), problems_.end(), [&](const Problem& problem) {
      return scan_code_range(text_of_line(problem.line), EncodingId::utf_8) != CodeRange::broken;
    });
  }

  std::string format(bool with_messages) {
    int32_t shown = parser_.start_line - 1;
    size_t hidden_bytes = 0;
    for (size_t index = 0; index < problems_.size(); index++) {
      const Problem& problem = problems_[index];
      if (problem.line != shown) {
        if (index > 0 && problem.line - shown > 3) text_ += "  " + std::string(number_width_ + 4, '~') + "\n";
        for (int32_t line = std::max(shown + 1, problem.line - 2); line < problem.line; line++) add_line(' ', line);
        hidden_bytes = add_line('>', problem.line, problem.start, last_marked_column(problem.line));
      }
      add_marker(problem, hidden_bytes);
      text_ += with_messages ? std::string(" ") + problem.diagnostic->message + "\n" : "\n";
      shown = problem.line;
      int32_t next = index + 1 < problems_.size() ? problems_[index + 1].line : last_line() + 1;
      while (shown < problem.line + 2 && shown + 1 < next) add_line(' ', ++shown);
    }
    return text_;
  }

 private:
  [[nodiscard]] int32_t last_line() const {
    int32_t line = parser_.start_line + static_cast<int32_t>(parser_.newline_list.size) - 1;
    return text_of_line(line).empty() ? line - 1 : line;
  }

  [[nodiscard]] size_t last_marked_column(int32_t line) const {
    size_t column = 0;
    for (const Problem& problem : problems_) {
      if (problem.line == line) column = std::max(column, problem.end);
    }
    return column;
  }

  // With its newline.
  [[nodiscard]] std::string_view text_of_line(int32_t line) const {
    const pm_newline_list_t& lines = parser_.newline_list;
    auto index = static_cast<size_t>(line - parser_.start_line);
    const uint8_t* start = parser_.start + lines.offsets[index];
    const uint8_t* end = index + 1 < lines.size ? parser_.start + lines.offsets[index + 1] : parser_.end;
    return {reinterpret_cast<const char*>(start), static_cast<size_t>(end - start)};
  }

  // Returns how many bytes it left out at the start.
  size_t add_line(char mark, int32_t line, size_t start = 0, size_t end = 0) {
    std::string number = std::to_string(line);
    text_ += std::string{mark, ' '} + std::string(number_width_ - std::min(number_width_, number.size()), ' ');
    text_ += number + " | ";
    std::string_view shown = text_of_line(line);
    bool cuts_end = end != 0 && shown.size() - (shown.ends_with('\n') ? 1 : 0) >= end + context_bytes;
    if (cuts_end) shown = shown.substr(0, char_start(shown, end + context_bytes, source_.encoding()));
    size_t hidden_bytes = start >= context_bytes ? std::min(start, shown.size()) : 0;
    if (hidden_bytes > 0) text_ += "... ";
    text_ += shown.substr(hidden_bytes);
    if (cuts_end) text_ += " ...";
    if (!text_.ends_with('\n')) text_ += '\n';
    return hidden_bytes;
  }

  void add_marker(const Problem& problem, size_t hidden_bytes) {
    std::string_view line = text_of_line(problem.line);
    auto width = [&](size_t start, size_t end) {
      if (start >= line.size()) return end - start;
      return count_chars(line.substr(start, end - start), source_.encoding()) + end - std::min(end, line.size());
    };
    text_ += std::string(number_width_ + 3, ' ') + "| ";
    text_ += std::string(width(hidden_bytes, problem.start) + (hidden_bytes > 0 ? 4 : 0), ' ');
    text_ += "^" + std::string(width(problem.start, problem.end) - 1, '~');
  }

  const pm_parser_t& parser_;
  Source source_;
  std::vector<Problem> problems_;
  size_t number_width_ = 1;
  std::string text_;
};

}  // namespace

CompileError describe_errors(const pm_parser_t& parser, std::string_view path) {
  auto place_of = [&](const pm_diagnostic_t* error) {
    return std::string(path) + ":" + std::to_string(Source(parser).point(error->location.start).line) + ": ";
  };
  std::vector<const pm_diagnostic_t*> errors;
  for (const pm_list_node_t* node = parser.error_list.head; node; node = node->next) {
    const auto* error = reinterpret_cast<const pm_diagnostic_t*>(node);
    if (error->level == PM_ERROR_LEVEL_LOAD) return {CompileError::Kind::load, error->message};
    if (error->level == PM_ERROR_LEVEL_ARGUMENT) {
      Excerpt excerpt(parser, {error});
      std::string source = excerpt.is_valid_text() ? "\n" + excerpt.format(false) : "";
      return {CompileError::Kind::argument, place_of(error) + error->message + source};
    }
    errors.push_back(error);
  }

  std::string message = place_of(errors[0]) + (errors.size() > 1 ? "syntax errors found" : "syntax error found");
  if (Excerpt excerpt(parser, errors); excerpt.is_valid_text()) {
    message += "\n" + excerpt.format(true);
  } else {
    for (const pm_diagnostic_t* error : errors) message += "\n" + place_of(error) + error->message;
  }
  return {CompileError::Kind::syntax, message};
}

}  // namespace shinku::compiler
