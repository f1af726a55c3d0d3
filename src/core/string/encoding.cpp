// A String's encoding, and repairing text that is not valid in it.
#include "core/encoding/encoding.h"

#include "core/string/edit.h"
#include "core/string/text.h"
#include "runtime/calls/block.h"

namespace shinku {

static Value encoding(String* self) { return encoding_object(self->encoding()); }
static Value is_valid_encoding(String* self) { return Value::boolean(self->code_range() != CodeRange::broken); }
static Value is_ascii_only(String* self) { return Value::boolean(self->is_ascii()); }

static Value force_encoding(Mutable<String> self, Value encoding) {
  EncodingId id = TRY(coerce_to_encoding(encoding));
  TRY(check_mutable(self.value()));
  self->set_encoding(id);
  return self.value();
}

static Value binary_copy(String* self) {
  String* copy = copy_string(self);
  copy->set_encoding(EncodingId::binary);
  return copy;
}

static Result<String*> checked_replacement(Value value, EncodingId encoding) {
  String* text = TRY(coerce_to_string(value));
  if (text->code_range() == CodeRange::broken) {
    return raise(classes.argument_error, "replacement must be valid byte sequence '", inspect_string(text), "'");
  }
  if (text->is_ascii() ? min_char_length(encoding) == 1 : text->encoding() == encoding) return text;
  return raise(classes.compatibility_error, "incompatible character encodings: ", encoding_display_name(encoding),
               " and ", encoding_display_name(text->encoding()));
}

// Null if it is valid already.
static Result<String*> scrubbed(String* self, Optional<Value> argument, Block* block) {
  bool has_replacement = argument && !argument->is_nil();
  if (block && has_replacement) return raise(classes.argument_error, "both of block and replacement given");
  if (self->code_range() != CodeRange::broken) return nullptr;
  String* original = copy_string(self);
  EncodingId encoding = original->encoding();
  if (is_dummy(encoding)) return nullptr;
  constexpr uint32_t replacement_character = 0xFFFD;
  bool has_one = is_unicode(encoding) && (encoding == EncodingId::utf_8 || !is_ascii_compatible(encoding));
  String* replacement = has_replacement ? TRY(checked_replacement(*argument, encoding))
                                        : new_string(EncodedChar(has_one ? replacement_character : '?', encoding));
  String* result = new_string_with_capacity(original->size(), encoding);
  for (std::string_view text = original->bytes();;) {
    size_t valid = valid_prefix_length(text, encoding);
    result->append(text.substr(0, valid));
    text.remove_prefix(valid);
    if (text.empty()) return result;
    std::string_view broken = text.substr(0, precise_char_length(text.begin(), text.end(), encoding).bytes);
    text.remove_prefix(broken.size());
    if (block) {
      replacement = TRY(checked_replacement(TRY(yield(block, new_string(broken, encoding))), encoding));
      TRY(check_unresized(self, original->size()));
    }
    TRY(check_string_growth(result, result->size() + replacement->size()));
    result->append(replacement->bytes());
  }
}

Result<String*> scrub_string(String* string, String* replacement) {
  String* repaired = TRY(scrubbed(string, Value::cell_or_nil(replacement), nullptr));
  return repaired ? repaired : string;
}

static Value scrub(String* self, Optional<Value> replacement, Block* block) {
  return changed_copy(self, TRY(scrubbed(self, replacement, block)));
}

static Value scrub_bang(String* self, Optional<Value> replacement, Block* block) {
  claim_unless_frozen(self);
  if (String* repaired = TRY(scrubbed(self, replacement, block))) {
    TRY(check_mutable(self));
    self->replace(repaired);
  }
  return self;
}

// Whether it is a literal that warns when it is changed.
static Value is_chilled(Value value) {
  auto* string = value.try_as<String>();
  return Value::boolean(string && string->has_mark(String::chilled_mark) && !string->has(String::locked_flag));
}

BUILTINS {
  define_primitive("chilled?", is_chilled);
  define_method(classes.string, "encoding", encoding);
  define_method(classes.string, "force_encoding", force_encoding);
  define_method(classes.string, "valid_encoding?", is_valid_encoding);
  define_method(classes.string, "ascii_only?", is_ascii_only);
  define_method(classes.string, "b", binary_copy);
  define_method(classes.string, "scrub", scrub);
  define_method(classes.string, "scrub!", scrub_bang);
}

}  // namespace shinku
