// Encoding objects, their names, and the default encodings.
#include "core/encoding/encoding.h"

#include <langinfo.h>

#include <algorithm>
#include <clocale>
#include <string>

#include "core/regexp/regexp.h"
#include "runtime/calls/builtin.h"
#include "runtime/modules/variables.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace shinku {
namespace {

struct Encoding : Native<Encoding> {
  static constexpr Guard guard = Guard::none;
  EncodingId id;
};

Array* all_encodings;
std::optional<EncodingId> chosen_external;
std::optional<EncodingId> chosen_internal;

// The names that stand for whichever encoding has a role now.
constexpr std::string_view role_names[] = {"locale", "external", "filesystem", "internal"};

const std::string& locale_charmap() {
  static const std::string name = [] {
    locale_t locale = newlocale(LC_CTYPE_MASK, "", nullptr);
    if (!locale) return std::string(nl_langinfo(CODESET));
    std::string codeset = nl_langinfo_l(CODESET, locale);
    freelocale(locale);
    return codeset;
  }();
  return name;
}

template <class Visit>
void for_each_name(EncodingId id, Visit visit) {
  visit(encoding_name(id));
  for (std::string_view rest = encoding_aliases(id); !rest.empty();) {
    std::string_view alias = rest.substr(0, rest.find(' '));
    visit(alias);
    rest.remove_prefix(std::min(alias.size() + 1, rest.size()));
  }
}

// "eucJP-ms" gives EucJP_ms and EUCJP_MS.
void define_constants(std::string_view name, Value encoding) {
  if (!ascii::is_alpha(name[0])) return;
  std::string constant(name);
  std::replace_if(
      constant.begin(), constant.end(), [](char each) { return !ascii::is_alnum(each); }, '_');
  constant[0] = static_cast<char>(ascii::to_upper(constant[0]));
  bool has_capital = std::any_of(name.begin(), name.end(), ascii::is_upper);
  if (has_capital) define_constant(classes.encoding, constant, encoding);
  if (has_capital && std::none_of(constant.begin(), constant.end(), ascii::is_lower)) return;
  std::transform(constant.begin(), constant.end(), constant.begin(), ascii::to_upper);
  define_constant(classes.encoding, constant, encoding);
}

Encoding* add_object(EncodingId id) {
  Encoding* encoding = Encoding::create(classes.encoding);
  encoding->id = id;
  encoding->freeze();
  mark_shareable(encoding);
  all_encodings->push(encoding);
  return encoding;
}

// On first use, because other classes may need them while they are being defined.
Array* encodings() {
  if (all_encodings) [[likely]]
    return all_encodings;
  add_root(&all_encodings);
  all_encodings = new_array(encoding_count);
  for (size_t index = 0; index < encoding_count; index++) add_object(static_cast<EncodingId>(index));
  return all_encodings;
}

// Among those that no text can have.
Encoding* find_surplus(std::string_view name) {
  for (size_t index = most_text_encodings; index < encodings()->size(); index++) {
    auto* encoding = encodings()->at(index).as<Encoding>();
    if (ascii::equal_ignoring_case(encoding_name(encoding->id), name)) return encoding;
  }
  return nullptr;
}

Value encoding_or_nil(std::optional<EncodingId> id) { return id ? encoding_object(*id) : Value::nil(); }

String* name_string(std::string_view name) { return deduplicate(new_borrowed_string(name, EncodingId::us_ascii)); }

Value name(Encoding* self) { return name_string(encoding_name(self->id)); }
Value is_dummy_method(Encoding* self) { return Value::boolean(is_dummy(self->id)); }
Value is_ascii_compatible_method(Encoding* self) { return Value::boolean(is_ascii_compatible(self->id)); }

Value names(Encoding* self) {
  Array* result = new_array();
  for_each_name(self->id, [&](std::string_view each) { result->push(name_string(each)); });
  for (std::string_view role : role_names) {
    if (resolve_encoding_name(role) == self->id) result->push(name_string(role));
  }
  return result;
}

Value inspect_method(Encoding* self) {
  String* text = format_message({std::string_view("#<Encoding:"), encoding_display_name(self->id),
                                 std::string_view(is_dummy(self->id) ? " (dummy)>" : ">")});
  text->set_encoding(EncodingId::us_ascii);
  return text;
}

Value list(Value) { return new_array(encodings()->elements()); }

Result<String*> coerce_to_name(Value value) {
  String* name = TRY(coerce_to_string(value));
  if (!is_ascii_compatible(name->encoding())) return raise(classes.argument_error, "invalid encoding name (non ASCII)");
  if (name->bytes().find('\0') == std::string_view::npos) return name;
  return raise(classes.argument_error, "invalid encoding name (NUL byte)");
}

Value find(Value, Value name) {
  if (name.is<Encoding>()) return name;
  String* text = TRY(coerce_to_name(name));
  if (ascii::equal_ignoring_case(text->bytes(), "internal")) return encoding_or_nil(chosen_internal);
  if (Encoding* surplus = find_surplus(text->bytes())) return surplus;
  return encoding_object(TRY(coerce_to_encoding(text)));
}

// The rule for Strings, extended to what has an encoding but no text. Such a thing is ASCII only as US-ASCII.
std::optional<EncodingId> compatible_values(Value left, Value right) {
  std::optional<EncodingId> first = encoding_of_value(left);
  std::optional<EncodingId> second = encoding_of_value(right);
  if (!first || !second) return std::nullopt;
  auto* left_text = left.try_as<String>();
  auto* right_text = right.try_as<String>();
  if (left_text && right_text) return compatible_encoding(left_text, right_text);
  if (first == second || (right_text && right_text->size() == 0)) return first;
  if (!is_ascii_compatible(*first) || !is_ascii_compatible(*second)) return std::nullopt;
  if (!right_text && second == EncodingId::us_ascii) return first;
  if (!left_text && first == EncodingId::us_ascii) return second;
  if ((left_text && left_text->is_ascii()) || (right_text && right_text->is_ascii())) return second;
  return std::nullopt;
}

Value compatible(Value, Value left, Value right) { return encoding_or_nil(compatible_values(left, right)); }
Value default_external(Value) { return encoding_object(default_external_encoding()); }
Value default_internal(Value) { return encoding_or_nil(chosen_internal); }
Value locale_charmap_method(Value) { return new_string(locale_charmap(), EncodingId::us_ascii); }

Value set_default_external(Value, Value encoding) {
  TRY(warn(WarningLevel::verbose, {std::string_view("setting Encoding.default_external")}));
  if (encoding.is_nil()) return raise(classes.argument_error, "default external can not be nil");
  chosen_external = TRY(coerce_to_encoding(encoding));
  return encoding;
}

Value set_default_internal(Value, Value encoding) {
  TRY(warn(WarningLevel::verbose, {std::string_view("setting Encoding.default_internal")}));
  chosen_internal = encoding.is_nil() ? std::nullopt : std::optional(TRY(coerce_to_encoding(encoding)));
  return encoding;
}

}  // namespace

Value encoding_object(EncodingId id) { return encodings()->at(static_cast<size_t>(id)); }

std::optional<EncodingId> try_as_encoding(Value value) {
  auto* encoding = value.try_as<Encoding>();
  return encoding && size_t(encoding->id) < most_text_encodings ? std::optional(encoding->id) : std::nullopt;
}

Result<EncodingId> define_dummy_encoding(std::string_view name) {
  constexpr size_t longest_name = 63;
  if (name.empty() || name.size() > longest_name) return raise(classes.argument_error, "invalid encoding name: ", name);
  if (resolve_encoding_name(name) || find_surplus(name)) {
    return raise(classes.argument_error, "encoding ", name, " is already registered");
  }
  std::optional<EncodingId> id = add_dummy_encoding(name);
  if (!id) return raise(classes.encoding_error, "too many encoding (> ", int{most_encodings}, ")");
  define_constants(name, add_object(*id));
  return *id;
}

std::optional<EncodingId> resolve_encoding_name(std::string_view name) {
  auto is = [name](std::string_view role) { return ascii::equal_ignoring_case(name, role); };
  if (is("locale")) return locale_encoding();
  if (is("external") || is("filesystem")) return default_external_encoding();
  if (is("internal")) return chosen_internal;
  if (std::optional<EncodingId> id = find_encoding(name)) return id;
  // C extensions can add these.
  if (auto* aliases = get_ivar(classes.encoding, "aliases"_sym).try_as<Hash>()) {
    for (auto [alias, encoding] : *aliases) {
      if (is(alias.as<String>()->bytes())) return try_as_encoding(encoding);
    }
  }
  return std::nullopt;
}

Result<EncodingId> coerce_to_encoding(Value value) {
  if (std::optional<EncodingId> id = try_as_encoding(value)) return *id;
  if (auto* surplus = value.try_as<Encoding>()) {
    return raise(classes.encoding_error, "too many encodings for text to have ", encoding_name(surplus->id));
  }
  String* name = TRY(coerce_to_name(value));
  if (std::optional<EncodingId> id = resolve_encoding_name(name->bytes())) return *id;
  if (ascii::equal_ignoring_case(name->bytes(), "internal")) return EncodingId::binary;
  return raise(classes.argument_error, "unknown encoding name - ", name);
}

std::optional<EncodingId> encoding_of_value(Value value) {
  if (auto* string = value.try_as<String>()) return string->encoding();
  if (value.is_symbol()) return encoding_of(value.peek_symbol());
  if (auto* regexp = value.try_as<Regexp>()) return regexp->source ? regexp->source->encoding() : EncodingId::binary;
  return try_as_encoding(value);
}

EncodingId locale_encoding() {
  static const EncodingId id = find_encoding(locale_charmap()).value_or(EncodingId::us_ascii);
  return id;
}

EncodingId default_external_encoding() { return chosen_external ? *chosen_external : locale_encoding(); }
std::optional<EncodingId> default_internal_encoding() { return chosen_internal; }

EncodingId inspect_encoding() {
  EncodingId id = chosen_internal ? *chosen_internal : default_external_encoding();
  return is_ascii_compatible(id) ? id : EncodingId::us_ascii;
}

Status check_ascii_compatible(EncodingId id) {
  if (is_ascii_compatible(id)) return success;
  return raise(classes.compatibility_error, "ASCII incompatible encoding: ", encoding_name(id));
}

Unwind raise_invalid_bytes(EncodingId id) {
  return raise(classes.argument_error, "invalid byte sequence in ", encoding_name(id));
}

BUILTINS {
  Module* encoding = classes.encoding;
  set_allocator(encoding, nullptr);
  for (Value each : encodings()->elements()) {
    for_each_name(each.as<Encoding>()->id, [each](std::string_view name) { define_constants(name, each); });
  }
  define_constant(encoding, "UNICODE_VERSION", name_string(unicode::version()));
  define_method(encoding, "name", name);
  define_method(encoding, "to_s", name);
  define_method(encoding, "names", names);
  define_method(encoding, "inspect", inspect_method);
  define_method(encoding, "dummy?", is_dummy_method);
  define_method(encoding, "ascii_compatible?", is_ascii_compatible_method);
  define_singleton_method(encoding, "list", list);
  define_singleton_method(encoding, "find", find);
  define_singleton_method(encoding, "compatible?", compatible);
  define_singleton_method(encoding, "default_external", default_external);
  define_singleton_method(encoding, "default_external=", set_default_external);
  define_singleton_method(encoding, "default_internal", default_internal);
  define_singleton_method(encoding, "default_internal=", set_default_internal);
  define_singleton_method(encoding, "locale_charmap", locale_charmap_method);
}

}  // namespace shinku
