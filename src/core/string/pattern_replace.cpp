// String's methods that visit matches in turn: sub, gsub and scan.
#include <cstring>

#include "core/encoding/encoding.h"
#include "core/regexp/searcher.h"
#include "core/string/edit.h"
#include "core/string/pattern.h"
#include "runtime/calls/block.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"

namespace shinku {
namespace {

// The match is the caller's $~. The block must leave the String's size alone.
Value yield_match(Block* block, Searcher& searcher, String* self, Value argument) {
  searcher.set_last_match();
  Value result = TRY(yield(block, argument));
  TRY(check_unresized(self, searcher.bytes().size()));
  return result;
}

// Text stands for the Regexp that quotes it, and broken text has none.
Value coerce_to_valid_pattern(Value argument) {
  Value pattern = TRY(coerce_to_pattern(argument));
  auto* text = pattern.try_as<String>();
  return text && text->code_range() == CodeRange::broken ? TRY(new_regexp(quote_for_regexp(text), 0)) : pattern;
}

// The result of sub or gsub, piece by piece.
class Substitution {
 public:
  Substitution(String* self, Value pattern, Block* block) : self_(self), searcher_(pattern, self), block_(block) {}

  Status set_replacement(Value replacement) {
    block_ = nullptr;
    if (!replacement.is<String>()) table_ = TRY(try_coerce_to_hash(replacement));
    if (table_) return success;
    template_ = TRY(coerce_to_string(replacement));
    has_escapes_ = template_->bytes().find('\\') != std::string_view::npos;
    return success;
  }

  // Null if nothing matched.
  Result<String*> run(bool is_global) {
    TRY(searcher_.prepare());
    size_t copied = 0;
    while (TRY(searcher_.find_next())) {
      if (!out_) {
        if (!template_) searcher_.hold_still();
        out_ = new_string_with_capacity(searcher_.bytes().size(), searcher_.subject()->encoding());
      }
      TRY(append_subject(copied, searcher_.begin()));
      TRY(append_replacement());
      copied = searcher_.end();
      if (!is_global) break;
    }
    if (out_) TRY(append_subject(copied, searcher_.bytes().size()));
    searcher_.set_last_match();
    return out_;
  }

 private:
  Status append(std::string_view bytes, EncodingId encoding) {
    if (bytes.empty()) return success;
    if (encoding != out_->encoding()) return append_string(out_, new_string(bytes, encoding));
    TRY(check_string_growth(out_, out_->size() + bytes.size()));
    out_->append(bytes);
    return success;
  }

  Status append_subject(int64_t begin, int64_t end) {
    if (begin < 0 || begin >= end) return success;
    return append(searcher_.bytes().substr(begin, end - begin), searcher_.subject()->encoding());
  }
  Status append_group(size_t index) {
    if (index >= searcher_.spans().size()) return success;
    return append_subject(searcher_.spans()[index].begin, searcher_.spans()[index].end);
  }

  Status append_replacement() {
    if (template_) return has_escapes_ ? expand_template() : append_string(out_, template_);
    Value matched = searcher_.group(0);
    Value result = TRY(table_ ? table_->fetch_or_default(matched) : yield_match(block_, searcher_, self_, matched));
    return append_string(out_, result.is<String>() ? result.as<String>() : TRY(stringify(result)));
  }

  Status expand_template() {
    std::string_view text = template_->bytes();
    EncodingId encoding = template_->encoding();
    size_t at = 0;
    auto next = [&]() -> uint32_t {
      if (at == text.size()) return UINT32_MAX;
      int length = char_length(text.begin() + at, text.end(), encoding);
      at += length;
      return length == 1 ? uint8_t(text[at - 1]) : decode_char(&text[at - length], length, encoding);
    };
    size_t copied = 0;
    while (at < text.size()) {
      size_t backslash = at;
      if (next() != '\\') continue;
      size_t after_backslash = at;
      uint32_t letter = next();
      if (letter == 'k'
              ? next() != '<'
              : !ascii::is_digit(letter) && (letter > 0x7F || !letter || !std::strchr("&`'+\\", int(letter)))) {
        at = after_backslash;
        continue;
      }
      TRY(append(text.substr(copied, (letter == '\\' ? after_backslash : backslash) - copied), encoding));
      if (letter == 'k') {
        size_t name_start = at;
        size_t name_end = at;
        for (uint32_t code = 0; (code = next()) != '>'; name_end = at) {
          if (code == UINT32_MAX) return raise(classes.runtime_error, "invalid group name reference format");
        }
        std::string_view name = text.substr(name_start, name_end - name_start);
        TRY(append_group(TRY(resolve_group_name(searcher_.regexp(), searcher_.spans(), name, encoding))));
      } else {
        TRY(append_reference(letter));
      }
      copied = at;
    }
    return append(text.substr(copied), encoding);
  }

  Status append_reference(uint32_t letter) {
    switch (letter) {
      case '\\': return success;
      case '&':
      case '0': return append_group(0);
      case '`': return append_subject(0, int64_t(searcher_.begin()));
      case '\'': return append_subject(int64_t(searcher_.end()), int64_t(searcher_.bytes().size()));
      case '+':
        for (size_t index = searcher_.spans().size(); index-- > 1;) {
          if (searcher_.spans()[index].begin >= 0) return append_group(index);
        }
        return success;
      default:
        bool has_names = searcher_.regexp() && !searcher_.regexp()->pattern->named_groups().empty();
        return has_names ? success : append_group(letter - '0');
    }
  }

  String* self_;
  Searcher searcher_;
  Block* block_;
  Hash* table_ = nullptr;
  String* template_ = nullptr;
  bool has_escapes_ = false;
  String* out_ = nullptr;
};

template <bool IsGlobal, bool InPlace>
Value substitute(String* self, Value pattern, Optional<Value> replacement, Block* block) {
  if (!IsGlobal && !replacement && !block) return raise_arity(1, 2, 2);
  if (InPlace) TRY(check_mutable(self));
  if (!replacement && !block)
    return call_primitive("enumerator"_sym, self, InPlace ? "gsub!"_sym : "gsub"_sym, pattern);
  Substitution substitution(self, TRY(coerce_to_valid_pattern(pattern)), block);
  if (replacement) TRY(substitution.set_replacement(*replacement));
  String* changed = TRY(substitution.run(IsGlobal));
  if (!InPlace) return changed_copy(self, changed);
  TRY(check_mutable(self));
  return changed_in_place(self, changed);
}

Value scan(String* self, Value pattern, Block* block) {
  Searcher searcher(TRY(coerce_to_valid_pattern(pattern)), self);
  if (self->code_range() == CodeRange::broken) return raise_invalid_bytes(self->encoding());
  TRY(searcher.prepare());
  if (block) searcher.hold_still();
  Array* results = block ? nullptr : new_array();
  size_t group_count = searcher.spans().size() - 1;
  while (TRY(searcher.find_next())) {
    Value result = group_count == 0 ? searcher.group(0) : new_array(group_count);
    for (size_t index = 1; index <= group_count; index++) result.as<Array>()->push(searcher.group(index));
    block ? void(TRY(yield_match(block, searcher, self, result))) : results->push(result);
  }
  searcher.set_last_match();
  return block ? Value(self) : results;
}

}  // namespace

BUILTINS {
  define_method(classes.string, "sub", substitute<false, false>);
  define_method(classes.string, "sub!", substitute<false, true>);
  define_method(classes.string, "gsub", substitute<true, false>);
  define_method(classes.string, "gsub!", substitute<true, true>);
  define_method(classes.string, "scan", scan);
}

}  // namespace shinku
