// Making a Regexp, and what it says about itself.
#include <mutex>

#include "core/encoding/encoding.h"
#include "core/regexp/searcher.h"
#include "core/regexp/source.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/coerce.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {
namespace {

using SharedPattern = std::shared_ptr<const regexp::Pattern>;

constexpr uint32_t all_options =
    regexp::ignore_case | regexp::extended | regexp::multiline | regexp::fixed_encoding | regexp::no_encoding;

// An interpolated literal often gives the same source again, and then keeps its compiled programs.
class RecentPatterns {
 public:
  static constexpr size_t longest_source = 4096;
  struct Key {
    std::string_view source;
    EncodingId encoding;
    uint32_t options;
  };

  SharedPattern find(Key key) {
    std::scoped_lock lock(mutex_);
    const Entry& entry = entry_for(key);
    bool is_same = entry.pattern && entry.encoding == key.encoding && entry.options == key.options &&
                   entry.pattern->source() == key.source;
    return is_same ? entry.pattern : nullptr;
  }
  void add(Key key, SharedPattern pattern) {
    if (key.source.size() > longest_source) return;
    std::scoped_lock lock(mutex_);
    entry_for(key) = {std::move(pattern), key.encoding, key.options};
  }

 private:
  struct Entry {
    SharedPattern pattern;
    EncodingId encoding;
    uint32_t options;
  };
  Entry& entry_for(Key key) { return entries_[(hash_bytes(key.source) + key.options) % std::size(entries_)]; }

  std::mutex mutex_;
  Entry entries_[256];
};

String* on_one_line(String* text) {
  std::string line;
  for (char byte : text->bytes()) {
    line += byte >= '\t' && byte <= '\r' ? std::string("\\x0") + "9ABCD"[byte - '\t'] : std::string(1, byte);
  }
  return new_string(line, text->encoding());
}

// With the programs that it will get. Ignoring case makes a table of each letter.
size_t estimated_bytes(const regexp::Pattern& pattern) {
  size_t letters = pattern.options() & regexp::ignore_case ? std::min<size_t>(pattern.source().size(), 26) : 0;
  return 2048 + 32 * pattern.source().size() + 300 * letters;
}

Result<SharedPattern> compile(String* source, uint32_t options, bool warns) {
  static auto* recent = new RecentPatterns();
  RecentPatterns::Key key{source->bytes(), source->encoding(), options};
  if (SharedPattern pattern = recent->find(key)) return pattern;
  regexp::Diagnostics diagnostics;
  SharedPattern pattern = regexp::Pattern::compile(key.source, key.encoding, options, diagnostics, nesting_that_fits());
  for (const auto& [message, verbose_only] : diagnostics.warnings) {
    if (!warns) break;
    TRY(warn(verbose_only ? WarningLevel::verbose : WarningLevel::always,
             {std::string_view(message), ": ", on_one_line(describe_regexp(source, 0))}));
  }
  if (!pattern) {
    String* description = describe_regexp(source, options & ~regexp::no_encoding);
    return raise(classes.regexp_error, diagnostics.error, ": ", description);
  }
  if (diagnostics.warnings.empty()) recent->add(key, pattern);
  heap::count_external_bytes(estimated_bytes(*pattern));
  return pattern;
}

Status set_pattern(Regexp* regexp, String* source, SharedPattern pattern) {
  TRY(check_mutable(regexp));
  if (regexp->source) return raise(classes.type_error, "already initialized regexp");
  if (!source->is_frozen() || source->encoding() != pattern->encoding() || class_of(source) != classes.string) {
    source = new_string(pattern->source(), pattern->encoding());
    source->freeze();
  }
  regexp->pattern = std::move(pattern);
  regexp->source.set(regexp, source);
  return success;
}

Result<Regexp*> create(String* source, uint32_t options, bool warns) {
  Regexp* regexp = Regexp::create(classes.regexp);
  TRY(set_pattern(regexp, source, TRY(compile(source, options, warns))));
  return regexp;
}

Result<uint32_t> options_from(Value flags) {
  if (flags.is_fixnum()) return uint32_t(flags.as_fixnum()) & all_options;
  if (String* letters = TRY(try_coerce_to_string(flags))) {
    uint32_t options = 0;
    for (char letter : letters->bytes()) {
      size_t bit = std::string_view("ixm").find(letter);
      if (bit == std::string_view::npos) return raise(classes.argument_error, "unknown regexp option: ", letters);
      options |= 1 << bit;
    }
    return options;
  }
  if (flags.is_truthy() && !flags.is_true()) {
    TRY(warn(WarningLevel::verbose, {"expected true or false as ignorecase: ", TRY(inspect(flags))}));
  }
  return flags.is_truthy() ? uint32_t{regexp::ignore_case} : 0;
}

Value initialize(Regexp* self, Value source, Optional<Value> flags, Keywords keywords) {
  Value timeout;
  TRY(take_keywords(keywords, {"timeout"_sym}, &timeout));
  if (auto* other = source.try_as<Regexp>()) {
    TRY(pattern_of(other));
    if (flags && !flags->is_nil()) TRY(warn(WarningLevel::always, {"flags ignored"}));
    TRY(set_pattern(self, other->source, other->pattern));
  } else {
    uint32_t options = flags ? TRY(options_from(*flags)) : 0;
    String* text = TRY(coerce_to_string(source));
    TRY(set_pattern(self, text, TRY(compile(text, options, true))));
  }
  if (!timeout.is_undefined()) self->timeout = TRY(coerce_to_timeout(timeout));
  return self;
}

Value initialize_copy(Regexp* self, Value original) {
  if (original == self) return self;
  TRY(check_mutable(self));
  if (class_of(original) != class_of(self))
    return raise(classes.type_error, "initialize_copy should take same class object");
  auto* other = original.as<Regexp>();
  TRY(pattern_of(other));
  TRY(set_pattern(self, other->source, other->pattern));
  self->timeout = other->timeout;
  return self;
}

Value is_linear_time(Value, Value source, Optional<Value> flags, Keywords keywords) {
  Regexp* regexp = Regexp::create(classes.regexp);
  TRY(initialize(regexp, source, flags, keywords));
  return Value::boolean(regexp->pattern->is_linear_time());
}

Value source(Regexp* self) {
  TRY(pattern_of(self));
  return copy_string(self->source);
}

Value equals(Regexp* self, Value value) {
  auto* other = value.try_as<Regexp>();
  if (other == self || !other) return Value::boolean(other);
  const regexp::Pattern* left = TRY(pattern_of(self));
  const regexp::Pattern* right = TRY(pattern_of(other));
  return Value::boolean(((left->options() ^ right->options()) & ~regexp::no_encoding) == 0 &&
                        left->encoding() == right->encoding() && left->source() == right->source());
}

Value hash(Regexp* self) {
  const regexp::Pattern* pattern = TRY(pattern_of(self));
  uint64_t code = hash_combine(hash_bytes(pattern->source()), pattern->options() & ~regexp::no_encoding);
  return Value::fixnum(int64_t(code & fixnum_max));
}

Value names(Regexp* self) {
  Array* names = new_array();
  for (const auto& group : TRY(pattern_of(self))->named_groups()) names->push(name_of_group(self, group));
  return names;
}

Value named_captures(Regexp* self) {
  Hash* captures = new_hash();
  for (const auto& group : TRY(pattern_of(self))->named_groups()) {
    Array* numbers = new_array();
    for (uint32_t number : group.groups) numbers->push(Value::fixnum(number));
    TRY(captures->store(name_of_group(self, group), numbers));
  }
  return captures;
}

Value options(Regexp* self) { return Value::fixnum(TRY(pattern_of(self))->options()); }
Value is_casefold(Regexp* self) { return Value::boolean(TRY(pattern_of(self))->options() & regexp::ignore_case); }
Value is_fixed_encoding(Regexp* self) { return Value::boolean(self->source && self->pattern->has_fixed_encoding()); }
Value encoding(Regexp* self) { return encoding_object(*encoding_of_value(self)); }

Value from_parts(ToInt options, Rest parts) { return regexp_from_parts(parts, options); }

}  // namespace

String* name_of_group(const Regexp* regexp, const regexp::NamedGroup& group) {
  return new_string(group.name, regexp->pattern->encoding());
}

Result<Regexp*> try_coerce_to_regexp(Value value) {
  if (value.is<Regexp>()) return value.as<Regexp>();
  return TRY(try_convert(value, classes.regexp, "to_regexp"_sym)).try_as<Regexp>();
}

Result<Regexp*> new_regexp(String* source, uint32_t options) { return create(source, options, true); }

Value regexp_from_parts(Values parts, uint32_t options) {
  String* source = copy_string(parts.empty() ? new_string() : parts[0].as<String>());
  std::optional<EncodingId> fixed;
  for (Value part : parts) {
    if (part.is_fixnum()) continue;  // Compiled code leaves an Integer's digits to whatever joins the parts.
    auto* text = part.as<String>();
    bool is_binary = options & regexp::no_encoding;
    if (is_binary && !text->is_ascii() && text->encoding() != EncodingId::binary) {
      return raise(classes.regexp_error, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script");
    }
    if (text->is_ascii() && text->bytes().find('\\') == std::string_view::npos) continue;
    regexp::Diagnostics diagnostics;
    auto own = regexp::check_part(text->bytes(), is_binary ? EncodingId::binary : text->encoding(), diagnostics);
    if (!diagnostics.error.empty()) return raise(classes.argument_error, diagnostics.error);
    if (!own || is_binary) continue;
    if (fixed.value_or(*own) != own) {
      return raise(classes.regexp_error, "encoding mismatch in dynamic regexp : ", encoding_name(*fixed), " and ",
                   encoding_name(*own));
    }
    fixed = own;
  }
  for (Value part : parts.subspan(!parts.empty())) TRY(append_string(source, TRY(stringify(part))));
  if (fixed && *fixed != source->encoding()) source = new_string(source->bytes(), *fixed);
  Regexp* regexp = TRY(create(source, options, true));
  regexp->freeze();
  return regexp;
}

Value regexp_literal(std::string_view source, EncodingId encoding, uint32_t options) {
  Regexp* regexp = TRY(create(new_string(source, encoding), options, false));
  regexp->freeze();
  return regexp;
}

BUILTINS {
  Module* regexp = classes.regexp;
  Regexp::register_type();
  set_allocator(regexp, Regexp::allocate);
  define_constant(regexp, "IGNORECASE", Value::fixnum(regexp::ignore_case));
  define_constant(regexp, "EXTENDED", Value::fixnum(regexp::extended));
  define_constant(regexp, "MULTILINE", Value::fixnum(regexp::multiline));
  define_constant(regexp, "FIXEDENCODING", Value::fixnum(regexp::fixed_encoding));
  define_constant(regexp, "NOENCODING", Value::fixnum(regexp::no_encoding));
  define_singleton_method(regexp, "linear_time?", is_linear_time);
  define_singleton_method(
      regexp, "try_convert",
      +[](Value, Value value) -> Value { return Value::cell_or_nil(TRY(try_coerce_to_regexp(value))); });
  define_singleton_method(
      regexp, "compile", +[](Value klass, CallArguments arguments, Block* block) -> Value {
        Value instance = TRY(allocate_instance(klass.as<Module>()));
        TRY(send(instance, "initialize"_sym, arguments, block));
        return instance;
      });
  define_private_method(regexp, "initialize", initialize);
  define_private_method(regexp, "initialize_copy", initialize_copy);
  for (const char* name : {"==", "eql?"}) define_method(regexp, name, equals);
  define_method(regexp, "hash", hash);
  define_method(regexp, "source", source);
  define_method(regexp, "options", options);
  define_method(regexp, "casefold?", is_casefold);
  define_method(regexp, "fixed_encoding?", is_fixed_encoding);
  define_method(regexp, "encoding", encoding);
  define_method(regexp, "names", names);
  define_method(regexp, "named_captures", named_captures);
  define_primitive("regexp_from_parts", from_parts);
}

}  // namespace shinku
