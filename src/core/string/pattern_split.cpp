// String#split, and $;, its default separator.
#include <algorithm>

#include "core/encoding/encoding.h"
#include "core/numeric/coercion.h"
#include "core/regexp/searcher.h"
#include "core/string/edit.h"
#include "core/string/pattern.h"
#include "runtime/calls/block.h"
#include "runtime/errors/message_text.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "text/ascii.h"

namespace shinku {
namespace {

Global* default_separator;

class Splitter {
 public:
  Splitter(String* text, int64_t limit, Block* block)
      : original_(text),
        text_(block ? frozen_text(text) : text),
        limit_(limit),
        block_(block),
        fields_(block ? nullptr : new_array()) {}

  [[nodiscard]] Array* fields() const { return fields_; }

  Status split_whole() { return finish(0); }

  Status split_at_spaces() {
    std::string_view bytes = text_->bytes();
    EncodingId encoding = text_->encoding();
    if (text_->code_range() == CodeRange::broken) return raise_invalid_bytes(encoding);
    bool is_bytewise = is_ascii_compatible(encoding);  // No trail byte is a space.
    size_t at = 0;
    auto skip = [&](bool spaces) {
      while (is_bytewise && at < bytes.size() && ascii::is_space(bytes[at]) == spaces) at++;
      for (int length = 0; !is_bytewise && at < bytes.size(); at += length) {
        length = char_length(bytes.begin() + at, bytes.end(), encoding);
        if (ascii::is_space(decode_char(&bytes[at], length, encoding)) != spaces) break;
      }
    };
    while (true) {
      skip(true);
      size_t start = at;
      if (is_full()) return finish(start);
      skip(false);
      if (at == bytes.size()) return finish(start);
      TRY(add_field(start, at));
    }
  }

  // An empty match separates only where it leaves a field that is not empty.
  Status split_at(Value pattern) {
    Searcher searcher(pattern, text_);
    TRY(searcher.prepare());
    if (text_->code_range() == CodeRange::broken) return raise_invalid_bytes(text_->encoding());
    if (block_) searcher.hold_still();
    // CRuby does not search for a lone space or for nothing.
    std::string_view source = searcher.regexp() ? searcher.regexp()->source->bytes() : "";
    Env* home = source.empty() || source == " " ? nullptr : home_of_specials();
    size_t start = 0;
    while (!is_full() && TRY(searcher.find(start))) {
      size_t next = searcher.end();
      if (next <= start) {
        next = searcher.after_character(start);
        if (!TRY(searcher.find(next))) break;
        next = std::max(next, searcher.end());
      }
      if (home && block_) set_special(home, Special::last_match, searcher.match_data());
      TRY(add_field(start, searcher.begin()));
      start = next;
      for (regexp::Span group : searcher.spans().subspan(1)) {
        if (group.begin >= 0) TRY(add(group.begin, group.end));
      }
      TRY(poll());
    }
    if (home) set_special(home, Special::last_match, is_full() ? searcher.match_data() : Value::nil());
    return finish(start);
  }

 private:
  [[nodiscard]] bool is_full() const { return limit_ > 0 && field_count_ + 1 >= limit_; }

  Status add_field(size_t begin, size_t end) {
    field_count_++;
    return add(begin, end);
  }
  Status finish(size_t start) { return text_->size() > 0 ? add(start, text_->size()) : success; }

  // With no limit, empty fields wait to see whether anything follows them.
  Status add(size_t begin, size_t end) {
    if (begin >= end && limit_ == 0) {
      waiting_++;
      return success;
    }
    for (; waiting_ > 0; waiting_--) TRY(emit(new_string({}, text_->encoding())));
    return emit(new_substring(text_, begin, end - std::min(begin, end)));
  }
  Status emit(String* field) {
    if (!block_) {
      fields_->push(field);
      return success;
    }
    TRY(yield(block_, field));
    return check_unresized(original_, text_->size());
  }

  String* original_;
  String* text_;
  int64_t limit_;
  Block* block_;
  Array* fields_;
  int64_t field_count_ = 0;
  size_t waiting_ = 0;
};

Status split_by(Splitter& splitter, String* self, Value separator) {
  if (separator.is_nil()) {
    separator = default_separator->value;
    if (separator.is_nil()) return splitter.split_at_spaces();
    TRY(warn(WarningLevel::deprecated, {"$; is set to non-nil value"}));
  }
  Value pattern = TRY(coerce_to_pattern(separator));
  if (auto* text = pattern.try_as<String>()) {
    if (text->code_range() == CodeRange::broken) return raise_invalid_bytes(text->encoding());
    if (text->bytes() == std::string_view(EncodedChar(' ', text->encoding()))) {
      TRY(check_compatible(self, text));
      return splitter.split_at_spaces();
    }
  }
  return splitter.split_at(pattern);
}

Value split(String* self, Optional<Value> separator, Optional<Value> limit, Block* block) {
  int count = limit ? TRY(coerce_to_int32(*limit)) : 0;
  Splitter splitter(self, count, block);
  TRY(count == 1 ? splitter.split_whole() : split_by(splitter, self, separator.value_or(Value::nil())));
  return block ? Value(self) : splitter.fields();
}

Status set_default_separator(Global* global, Value value) {
  Symbol name = written_global_name();
  if (!value.is_nil()) {
    if (!value.is<Regexp>()) value = TRY(try_coerce_to_string(value));
    if (value.is_false()) return raise(classes.type_error, "value of ", name, " must be String or Regexp");
    TRY(warn(WarningLevel::deprecated, {"non-nil '", name, "' is deprecated"}));
  }
  global->value.set(global, value);
  return success;
}

}  // namespace

BUILTINS {
  define_method(classes.string, "split", split);
  default_separator = define_global("$;", nullptr, set_default_separator);
  default_separator->value.set(default_separator, Value::nil());
  alias_global("$-F"_sym, "$;"_sym);
}

}  // namespace shinku
