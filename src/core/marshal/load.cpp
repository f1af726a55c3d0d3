// Marshal.load. The data is not trusted to be well formed: it can set no hidden variable of an object, and no size in
// it is believed before the bytes have arrived.
#include <cmath>
#include <utility>

#include "core/encoding/encoding.h"
#include "core/marshal/format.h"
#include "core/marshal/path.h"
#include "core/numeric/scanner.h"
#include "core/string/text.h"
#include "core/struct/record.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

using marshal::Tag;

class Input {
 public:
  explicit Input(Value source) : source_(source) {
    if (source.is<String>()) rest_ = copy_string(source.as<String>())->bytes();
  }

  Result<uint8_t> read_byte() {
    if (source_.is<String>()) return static_cast<uint8_t>(TRY(read(1))[0]);
    Value byte = TRY(call(source_, "getbyte"_sym));
    if (byte.is_nil()) return raise(classes.eof_error, "end of file reached");
    return static_cast<uint8_t>(TRY(coerce_to_int(byte)));
  }

  Result<std::string_view> read(size_t count) {
    if (!source_.is<String>() && count > 0) {
      Value bytes = TRY(call(source_, "read"_sym, new_integer(static_cast<int64_t>(count))));
      rest_ = bytes.is_nil() ? "" : copy_string(TRY(coerce_to_string(bytes)))->bytes();
    }
    if (rest_.size() < count) return raise(classes.argument_error, "marshal data too short");
    std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  Result<int64_t> read_number() {
    int64_t head = static_cast<int8_t>(TRY(read_byte()));
    if (std::abs(head) > 4) return head > 0 ? head - 5 : head + 5;
    int64_t number = head < 0 ? -1 : 0;
    for (int64_t index = 0; index < std::abs(head); index++)
      reinterpret_cast<uint8_t*>(&number)[index] = TRY(read_byte());
    return number;
  }

  Result<size_t> read_size() {
    int64_t size = TRY(read_number());
    if (size < 0) return raise(classes.argument_error, "negative string size (or size too big)");
    return static_cast<size_t>(size);
  }

  Result<std::string_view> read_bytes() { return read(TRY(read_size())); }

 private:
  Value source_;
  std::string_view rest_;
};

// What the prefixes of an object have said.
struct Prefixes {
  bool has_variables = false;  // Cleared once they have been read.
  bool by_identity = false;
  Module* subclass = nullptr;
  Array* extensions = nullptr;  // A class among them follows those that are prepended.
};

class Loader {
 public:
  Loader(Value source, Value callback, bool freeze) : input_(source), callback_(callback), freeze_(freeze) {}

  Value load() {
    int major = TRY(input_.read_byte());
    int minor = TRY(input_.read_byte());
    if (major == marshal::major_version && minor <= marshal::minor_version) return read();
    return raise(classes.type_error, "incompatible marshal file format (can't be read)\n\tformat version ",
                 marshal::major_version, ".", marshal::minor_version, " required; ", major, ".", minor, " given");
  }

 private:
  static Unwind raise_format_error(std::string_view detail = "") {
    return raise(classes.argument_error, "dump format error", detail);
  }

  static Unwind raise_module_variable(std::string_view kind, Value module) {
    return raise(classes.type_error, "can't override instance variable of ", kind, " '", module, "'");
  }

  Result<Tag> read_tag() { return static_cast<Tag>(TRY(input_.read_byte())); }

  Value remember(Value object) {
    objects_->push(object);
    return object;
  }

  Value report(Value object) { return callback_.is_nil() ? object : call(callback_, "call"_sym, object); }

  Result<String*> read_text(Prefixes& prefixes) {
    String* text = new_string(TRY(input_.read_bytes()), EncodingId::binary);
    TRY(read_trailing_variables(text, prefixes, true));
    return text;
  }

  Value read_symbol_after(Tag tag, Prefixes& prefixes) {
    if (tag == Tag::symbol_link) {
      Value symbol = symbols_->at(TRY(input_.read_number()));
      return symbol.is_nil() ? raise(classes.argument_error, "bad symbol") : symbol;
    }
    if (tag != Tag::symbol) return raise_format_error(" for symbol");
    size_t index = symbols_->size();
    symbols_->push(Value::nil());
    String* text = new_string(TRY(input_.read_bytes()), EncodingId::binary);
    // Its own variables may refer to it.
    if (prefixes.has_variables && is_ascii(text->bytes())) symbols_->store(index, TRY(string_to_symbol(text)));
    TRY(read_trailing_variables(text, prefixes));
    if (text->code_range() == CodeRange::broken) {
      return raise(classes.argument_error, "invalid byte sequence in ", encoding_name(text->encoding()), ": ",
                   TRY(inspect(text)));
    }
    Value symbol = TRY(string_to_symbol(text));
    symbols_->store(index, symbol);
    return symbol;
  }

  Result<Symbol> read_symbol() {
    TRY(check_stack());
    Tag tag = TRY(read_tag());
    Prefixes prefixes{.has_variables = tag == Tag::with_variables};
    return TRY(read_symbol_after(prefixes.has_variables ? TRY(read_tag()) : tag, prefixes)).as_symbol();
  }

  static Result<Module*> find_module(String* path, Tag kind) {
    Module* module = TRY(marshal::module_at_path(path));
    if (kind == Tag::class_or_module || module->is_class() == (kind == Tag::klass)) return module;
    return raise(classes.argument_error, path, " does not refer to ", kind == Tag::klass ? "class" : "module");
  }

  Result<Module*> read_class() { return class_named(TRY(read_symbol())); }

  Result<Module*> class_named(Symbol name) {
    Value known = classes_->find_identical(name);
    if (!known.is_undefined()) return known.as<Module>();
    Module* klass = TRY(find_module(symbol_to_string(name), Tag::klass));
    classes_->store_identical(name, klass);
    return klass;
  }

  static Status set_encoding(Value object, Symbol name, Value value) {
    if (!object.is<String>()) return raise(classes.argument_error, TRY(inspect(object)), " is not enc_capable");
    std::optional<EncodingId> encoding = value.is_truthy() ? EncodingId::utf_8 : EncodingId::us_ascii;
    if (name != "E"_sym) encoding = find_encoding(TRY(coerce_to_string(value))->bytes());
    if (!encoding) return raise(classes.argument_error, "encoding \"", TRY(stringify(value)), "\" is not registered");
    object.as<String>()->set_encoding(*encoding);
    return success;
  }

  // Variables without an @ go into `hidden`, if that is given, and are otherwise dropped.
  Status read_variables(Value object, Hash* hidden) {
    for (size_t count = TRY(input_.read_size()); count > 0; count--) {
      Symbol name = TRY(read_symbol());
      Value value = TRY(read());
      if (object.is<Module>())
        return raise_module_variable(object.as<Module>()->is_class() ? "class" : "module", object);
      TRY(check_mutable(object));
      if (name == "E"_sym || name == "encoding"_sym) {
        TRY(set_encoding(object, name, value));
      } else if (name == "K"_sym && object.is<Hash>()) {
        object.as_cell()->set_flag(Hash::ruby2_keywords_flag);
      } else if (text_of(name).starts_with('@')) {
        set_ivar(object.as_cell(), name, value);
      } else if (hidden) {
        hidden->store_identical(name, value);
      }
    }
    return success;
  }

  // Hidden variables are harmless on a String, where Time keeps its zone.
  Status read_trailing_variables(Value object, Prefixes& prefixes, bool with_hidden = false) {
    if (!std::exchange(prefixes.has_variables, false)) return success;
    Hash* hidden = with_hidden ? new_identity_hash() : nullptr;
    TRY(read_variables(object, hidden));
    if (!hidden) return success;
    for (auto [name, value] : *hidden) set_ivar(object.as_cell(), name.as_symbol(), value);
    return success;
  }

  static Status extend(Value object, Prefixes& prefixes) {
    bool prepends = false;
    while (prefixes.extensions && prefixes.extensions->size() > 0) {
      if (!object.is_cell()) return raise(classes.type_error, "can't define singleton");
      if (object.is_frozen()) break;
      auto* module = prefixes.extensions->pop().as<Module>();
      if (!module->is_class()) {
        (prepends ? prepend_module : include_module)(singleton_class_of_cell(object.as_cell()), module);
      } else if (module != class_of(object)) {
        return raise(classes.argument_error, "prepended class ", module, " differs from class ", class_of(object));
      }
      prepends |= module->is_class();
    }
    return success;
  }

  Value allocate(Module* klass, Prefixes& prefixes) {
    Value object = TRY(allocate_instance(klass));
    TRY(extend(object, prefixes));
    unreported_->store_identical(object, Value::nil());
    return remember(object);
  }

  // The object is numbered before the name of its class, whose encoding may be an object too.
  Value allocate_named(Prefixes& prefixes) {
    size_t index = objects_->size();
    objects_->push(Value::nil());
    Value object = TRY(allocate(TRY(read_class()), prefixes));
    objects_->store(index, objects_->pop());
    return object;
  }

  Value allocate_builtin(Module* base, Prefixes& prefixes) {
    Module* klass = prefixes.subclass ? std::exchange(prefixes.subclass, nullptr) : base;
    bool is_copy = klass->allocator == base->allocator;  // As String.clone is.
    return has_ancestor(klass, base) || is_copy ? allocate(klass, prefixes) : raise_format_error(" (user class)");
  }

  Value read_float() {
    std::string_view text = TRY(input_.read_bytes());
    if (text == "nan") return new_float(NAN);
    if (text == "inf" || text == "-inf") return new_float(text == "inf" ? HUGE_VAL : -HUGE_VAL);
    return new_float(NumberScanner(text).floating(false).value_or(0));
  }

  Value read_bignum() {
    bool negative = TRY(input_.read_byte()) == '-';
    std::string_view bytes = TRY(input_.read(TRY(input_.read_size()) * 2));
    Bignum* bignum = allocate_bignum(bytes.size() / sizeof(mp_limb_t) + 1);
    bytes.copy(reinterpret_cast<char*>(bignum->limbs()), bytes.size());
    return finish_bignum(bignum, negative);
  }

  Value read_string(Prefixes& prefixes) {
    auto* string = TRY(allocate_builtin(classes.string, prefixes)).as<String>();
    string->set_encoding(EncodingId::binary);
    string->append(TRY(input_.read_bytes()));
    return string;
  }

  // Ruby 1.8 wrote no encoding, and took these letters for themselves after a backslash.
  static String* without_later_escapes(String* source) {
    constexpr std::string_view letters = "ghijklmopquyEFHIJKLNOPQRSTUVXY";
    std::string text;
    bool is_escaped = false;
    for (char byte : source->bytes()) {
      if (is_escaped && letters.find(byte) != std::string_view::npos) text.pop_back();
      is_escaped = byte == '\\' && !is_escaped;
      text += byte;
    }
    String* changed = new_string(text, EncodingId::binary);
    copy_ivars(source, changed);
    return changed;
  }

  Value read_regexp(Prefixes& prefixes) {
    Value regexp = TRY(allocate_builtin(classes.regexp, prefixes));
    String* source = new_string(TRY(input_.read_bytes()), EncodingId::binary);
    Value options = Value::fixnum(TRY(input_.read_byte()));
    // Nothing may refer to it before it is compiled.
    size_t index = objects_->size() - 1;
    objects_->store(index, Value::undefined());
    TRY(read_trailing_variables(source, prefixes));
    objects_->store(index, regexp);
    if (source->encoding() == EncodingId::binary) source = without_later_escapes(source);
    copy_ivars(source, regexp.as_cell());
    TRY(call_primitive("marshal_restore_regexp"_sym, regexp, source, options));
    return regexp;
  }

  Value read_array(Prefixes& prefixes) {
    auto* array = TRY(allocate_builtin(classes.array, prefixes)).as<Array>();
    for (size_t count = TRY(input_.read_size()); count > 0; count--) array->push(TRY(read()));
    return array;
  }

  Value read_hash(Tag tag, Prefixes& prefixes) {
    auto* hash = TRY(allocate_builtin(classes.hash, prefixes)).as<Hash>();
    hash->set_flag(Hash::by_identity_flag, prefixes.by_identity);
    for (size_t count = TRY(input_.read_size()); count > 0; count--) {
      Value key = TRY(read());
      TRY(hash->store(key, TRY(read())));
    }
    if (tag == Tag::hash) return hash;
    Value fallback = TRY(read());
    hash->set_flag(Hash::default_proc_flag, false);
    hash->fallback.set(hash, fallback);
    return hash;
  }

  Value read_structure(Prefixes& prefixes) {
    Value object = TRY(allocate_named(prefixes));
    Module* klass = class_of(object);
    bool is_data = has_ancestor(klass, classes.data);
    if (!is_data && !has_ancestor(klass, classes.struct_class)) {
      return raise(classes.type_error, "class ", klass, " not a struct");
    }
    Array* members = TRY(members_of(klass));
    if (TRY(input_.read_size()) != members->size()) {
      return raise(classes.type_error, "struct ", klass, " not compatible (struct size differs)");
    }
    set_members(object.as_cell(), members->size(), {});
    for (size_t position = 0; position < members->size(); position++) {
      Value name = TRY(read_symbol());
      if (name != members->at(position)) {
        return raise(classes.type_error, "struct ", klass, " not compatible (:", name, " for :", members->at(position),
                     ")");
      }
      set_ivar(object.as_cell(), member_variable(position), TRY(read()));
    }
    TRY(read_trailing_variables(object, prefixes));
    if (is_data) object.as_cell()->freeze();
    return object;
  }

  Value read_object(Prefixes& prefixes) {
    Value object = TRY(allocate_named(prefixes));
    if ((!object.is_plain() && !object.is<Range>()) || is_kind_of(object, classes.time)) return raise_format_error();
    Hash* hidden = new_identity_hash();
    TRY(read_variables(object, hidden));
    TRY(call_primitive("marshal_restore_fields"_sym, object, hidden));
    return object;
  }

  Value read_user_bytes(Prefixes& prefixes) {
    Symbol name = TRY(read_symbol());
    // CRuby puts off making the message of a NameError, and writes it under this name.
    if (name == "NameError::message"_sym) return remember(TRY(read_text(prefixes)));
    Module* klass = TRY(class_named(name));
    if (!TRY(responds_to(klass, "_load"_sym, true))) {
      return raise(classes.type_error, "class ", klass, " needs to have method '_load'");
    }
    String* bytes = TRY(read_text(prefixes));
    if (klass == classes.encoding) return remember(encoding_object(TRY(coerce_to_encoding(bytes))));
    return remember(TRY(call(klass, "_load"_sym, bytes)));
  }

  Value read_user_object(Prefixes& prefixes) {
    Module* klass = TRY(read_class());
    Value object = TRY(allocate(klass, prefixes));
    if (has_ancestor(klass, classes.rational) || has_ancestor(klass, classes.complex)) {
      return call_primitive("marshal_restore_number"_sym, object, TRY(read()));
    }
    if (!TRY(responds_to(object, "marshal_load"_sym, true))) {
      return raise(classes.type_error, "instance of ", klass, " needs to have method 'marshal_load'");
    }
    Value contents = TRY(read());
    TRY(call(object, "marshal_load"_sym, contents));
    for (Value name : ivar_names(contents)->elements()) {
      if (!get_ivar(object, name.as_symbol()).is_undefined()) continue;
      TRY(check_mutable(object));
      set_ivar(object.as_cell(), name.as_symbol(), get_ivar(contents, name.as_symbol()));
    }
    return object;
  }

  Value read_user_data(Prefixes& prefixes) {
    Value object = TRY(allocate(TRY(read_class()), prefixes));
    if (!object.is_native() && !is_kind_of(object, classes.time)) return raise_format_error();
    if (!TRY(responds_to(object, "_load_data"_sym, true))) {
      return raise(classes.type_error, "class ", class_of(object), " needs to have instance method '_load_data'");
    }
    TRY(call(object, "_load_data"_sym, TRY(read())));
    return object;
  }

  Value read_module(Tag tag, Prefixes& prefixes) {
    size_t index = objects_->size();
    objects_->push(Value::nil());
    String* path = TRY(read_text(prefixes));
    if (ivar_names(path, true)->size() > 0)
      return raise_module_variable(tag == Tag::klass ? "class" : tag == Tag::module ? "module" : "class/module", path);
    if (path->encoding() == EncodingId::binary) path->set_encoding(EncodingId::utf_8);
    objects_->store(index, TRY(find_module(path, tag)));
    return objects_->at(index);
  }

  Value read_body(Tag tag, Prefixes& prefixes) {
    switch (tag) {
      case Tag::nil: return Value::nil();
      case Tag::true_value: return Value::boolean(true);
      case Tag::false_value: return Value::boolean(false);
      case Tag::fixnum: return Value::fixnum(TRY(input_.read_number()));
      case Tag::bignum: return remember(TRY(read_bignum()));
      case Tag::floating: return remember(TRY(read_float()));
      case Tag::symbol: return TRY(read_symbol_after(tag, prefixes));
      case Tag::string: return read_string(prefixes);
      case Tag::regexp: return read_regexp(prefixes);
      case Tag::array: return read_array(prefixes);
      case Tag::hash:
      case Tag::hash_with_default: return read_hash(tag, prefixes);
      case Tag::structure: return read_structure(prefixes);
      case Tag::object: return read_object(prefixes);
      case Tag::klass:
      case Tag::module:
      case Tag::class_or_module: return read_module(tag, prefixes);
      case Tag::user_bytes: return read_user_bytes(prefixes);
      case Tag::user_object: return read_user_object(prefixes);
      case Tag::user_data: return read_user_data(prefixes);
      default: break;
    }
    return raise(classes.argument_error, "dump format error(0x",
                 integer_to_string(Value::fixnum(static_cast<uint8_t>(tag)), 16), ")");
  }

  // Returns the tag after them.
  Result<Tag> read_prefixes(Prefixes& prefixes) {
    while (true) {
      Tag tag = TRY(read_tag());
      if (tag == Tag::with_variables) {
        prefixes.has_variables = true;
      } else if (tag == Tag::extended) {
        if (!prefixes.extensions) prefixes.extensions = new_array();
        prefixes.extensions->push(TRY(find_module(symbol_to_string(TRY(read_symbol())), Tag::class_or_module)));
      } else if (tag == Tag::subclass) {
        Module* klass = TRY(read_class());
        prefixes.by_identity = klass == classes.hash;
        if (!prefixes.subclass) prefixes.subclass = klass;
      } else {
        return tag;
      }
    }
  }

  Value read_link(Prefixes& prefixes) {
    auto index = static_cast<size_t>(TRY(input_.read_number()));
    if (index >= objects_->size()) return raise_format_error(" (unlinked)");
    Value object = objects_->at(index);
    if (object.is_undefined()) return raise_format_error(" (bad link)");
    TRY(read_trailing_variables(object, prefixes));
    return unreported_->find_identical(object).is_undefined() ? report(object) : object;
  }

  Value freeze(Value object, size_t index) {
    if (!object.is_cell() || object.is<Module>()) return object;
    if (object.is<String>() && object.as_cell()->shape_id == shapes::string && ivar_names(object)->size() == 0) {
      String* shared = deduplicate(object.as<String>());
      if (objects_->at(index) == object) objects_->store(index, shared);
      return shared;
    }
    object.as_cell()->freeze();
    return object;
  }

  Value read() {
    TRY(check_stack());
    Prefixes prefixes;
    Tag tag = TRY(read_prefixes(prefixes));
    if (tag == Tag::object_link) return read_link(prefixes);
    if (tag == Tag::symbol_link) return TRY(read_symbol_after(tag, prefixes));
    size_t index = objects_->size();
    Value object = TRY(read_body(tag, prefixes));
    if (prefixes.subclass) return raise_format_error(" (user class)");
    TRY(read_trailing_variables(object, prefixes));
    TRY(extend(object, prefixes));
    if (tag == Tag::user_bytes) {
      unreported_->store_identical(object, Value::nil());
    } else if (tag != Tag::user_object && object.is_cell()) {
      unreported_->remove_identical(object);
    }
    return report(freeze_ ? freeze(object, index) : object);
  }

  Input input_;
  Value callback_;
  bool freeze_;
  Array* objects_ = new_array();
  Array* symbols_ = new_array();
  Hash* classes_ = new_identity_hash();
  Hash* unreported_ = new_identity_hash();  // The callback sees no link to these: unfinished, or of a custom format.
};

}  // namespace

static Value load(Value source, Value callback, Value freeze) {
  if (String* string = TRY(try_coerce_to_string(source))) {
    source = string;
  } else if (TRY(responds_to(source, "getbyte"_sym)) && TRY(responds_to(source, "read"_sym))) {
    TRY(call_if_possible(source, "binmode"_sym));
  } else {
    return raise(classes.type_error, "instance of IO needed");
  }
  return Loader(source, callback, freeze.is_truthy()).load();
}

BUILTINS { define_primitive("marshal_load", load); }

}  // namespace shinku
