// Dividing a String into bytes, characters, clusters and lines. Each method yields them or else collects them.
#include "core/encoding/encoding.h"
#include "core/string/edit.h"
#include "runtime/calls/block.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "text/search.h"
#include "text/unicode.h"

namespace shinku {
namespace {

class Pieces {
 public:
  Pieces() = default;
  Pieces(String* string, Block* block, size_t expected_count = 0)
      : string_(string), block_(block), array_(block ? nullptr : new_array(expected_count)) {}

  Status add(Value piece) {
    if (block_) {
      TRY(yield(block_, piece));
      return poll();
    }
    array_->push(piece);
    return success;
  }
  [[nodiscard]] Value result() const { return block_ ? Value(string_) : Value(array_); }
  // The block may change the String, and must not see that.
  [[nodiscard]] String* steady_text() const { return block_ && !string_->is_frozen() ? copy_string(string_) : string_; }

 private:
  String* string_ = nullptr;
  Block* block_ = nullptr;
  Array* array_ = nullptr;
};

Result<Pieces> pieces_for(String* string, Block* block, size_t count) {
  if (!block) TRY(check_array_size(count));
  return Pieces(string, block, count);
}

Value bytes(String* self, Block* block) {
  Pieces pieces = TRY(pieces_for(self, block, self->size()));
  for (size_t offset = 0;; offset++) {
    std::string_view text = self->bytes();
    if (offset >= text.size()) return pieces.result();
    TRY(pieces.add(Value::fixnum(uint8_t(text[offset]))));
  }
}

Value codepoints(String* self, Block* block) {
  Pieces pieces = TRY(pieces_for(self, block, char_count(self)));
  String* string = pieces.steady_text();
  bool is_bytewise = has_single_byte_chars(string);
  for (std::string_view text = string->bytes(); !text.empty();) {
    CodePoint character =
        is_bytewise ? CodePoint{uint8_t(text[0]), 1} : TRY(first_code_point(text, string->encoding()));
    TRY(pieces.add(Value::fixnum(character.code)));
    text.remove_prefix(character.bytes);
  }
  return pieces.result();
}

bool is_cut_short(std::string_view text, EncodingId encoding) {
  return text.size() < max_char_bytes && is_unicode(encoding) &&
         precise_char_length(text.begin(), text.end(), encoding).status == CharLength::incomplete;
}

template <auto Measure, bool DropsCutEnd = false>
Value divide(String* self, Block* block) {
  Pieces pieces = TRY(pieces_for(self, block, char_count(self)));
  String* string = pieces.steady_text();
  std::string_view text = string->bytes();
  for (size_t offset = 0, size; offset < text.size(); offset += size) {
    if (DropsCutEnd && is_cut_short(text.substr(offset), string->encoding())) break;
    size = Measure(text.begin() + offset, text.end(), string->encoding());
    TRY(pieces.add(new_substring(string, offset, size)));
  }
  return pieces.result();
}

// For each_char: the character at an offset that lies inside.
template <class Offset>
Value char_at(String* self, Offset offset) {
  std::string_view text = self->bytes();
  return new_substring(self, offset, char_length(text.begin() + offset, text.end(), self->encoding()));
}

Value copy(String* self) { return copy_string(self); }

// A paragraph ends after two line endings, and any that follow those are dropped.
Status add_paragraphs(Pieces& pieces, String* string, bool chomps) {
  std::string_view text = string->bytes();
  EncodingId encoding = string->encoding();
  EncodedChar line_feed('\n', encoding);
  EncodedChar carriage_return('\r', encoding);
  auto after_newline = [&](size_t offset) {
    size_t feed = offset + (text.substr(offset).starts_with(carriage_return) ? carriage_return.size() : 0);
    return text.substr(feed).starts_with(line_feed) ? feed + line_feed.size() : offset;
  };
  size_t start = 0;
  for (size_t at = 0; (at = find_substring(text, line_feed, at, encoding, string->code_range())) != not_found;) {
    at += line_feed.size();
    size_t end = after_newline(at);
    if (end == at) continue;
    size_t size = chomps ? without_newline(text.substr(start, at - start), encoding).size() : end - start;
    TRY(pieces.add(new_substring(string, start, size)));
    while (at != end) end = after_newline(at = end);
    start = at;
  }
  return start < text.size() ? pieces.add(new_substring(string, start, text.size() - start)) : success;
}

Status add_lines(Pieces& pieces, String* string, String* separator, bool chomps) {
  std::string_view text = string->bytes();
  std::string_view ending = separator->bytes();
  EncodingId encoding = string->encoding();
  bool is_newline = ending == EncodedChar('\n', encoding);
  for (size_t start = 0, end; start < text.size(); start = end) {
    size_t found = find_substring(text, ending, start, encoding, string->code_range());
    end = found == not_found ? text.size() : found + ending.size();
    size_t size = end - start;
    if (chomps && found != not_found) {
      size = is_newline ? without_newline(text.substr(start, size), encoding).size() : found - start;
    }
    TRY(pieces.add(new_substring(string, start, size)));
  }
  return success;
}

Result<String*> newline_in(EncodingId encoding) {
  if (is_dummy(encoding)) return transcode(new_string("\n"), encoding);
  return new_string(EncodedChar('\n', encoding), encoding);
}

Value lines(String* self, Optional<Value> argument, Keywords keywords, Block* block) {
  Value chomp = keywords ? keywords->find_identical("chomp"_sym) : Value::undefined();
  bool chomps = !chomp.is_undefined() && chomp.is_truthy();
  String* separator = TRY(line_separator(argument));
  Pieces pieces(self, block);
  String* string = pieces.steady_text();
  if (!separator) {
    TRY(pieces.add(self));
  } else if (separator->size() == 0) {
    TRY(add_paragraphs(pieces, string, chomps));
  } else if (string->size() > 0) {
    if (!argument && separator->bytes() == "\n") {
      separator = TRY(newline_in(string->encoding()));
    }
    TRY(check_compatible(string, separator));
    TRY(add_lines(pieces, string, copy_string(separator), chomps));
  }
  return pieces.result();
}

}  // namespace

// Unlike \X, it does not join CR and LF outside Unicode.
static size_t cluster_length(const char* at, const char* end, EncodingId id) {
  return is_unicode(id) ? grapheme_cluster_length(at, end, id) : char_length(at, end, id);
}

BUILTINS {
  define_method(classes.string, "bytes", bytes);
  define_method(classes.string, "chars", divide<char_length>);
  define_method(classes.string, "codepoints", codepoints);
  define_method(classes.string, "grapheme_clusters", divide<cluster_length, true>);
  define_method(classes.string, "lines", lines);
  define_primitive("string_copy", copy);
  define_primitive("string_char_at", char_at<ToInt>, {Intrinsic::string_char, reads(char_at<Fixnum>), types::string});
  define_primitive("string_codepoints", codepoints);
  define_primitive("string_grapheme_clusters", divide<cluster_length, true>);
  define_primitive("string_lines", lines);
}

}  // namespace shinku
