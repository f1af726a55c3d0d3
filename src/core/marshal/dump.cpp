// Marshal.dump. What core classes that are written in Ruby contribute is in core_classes.rb.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "core/marshal/format.h"
#include "core/marshal/path.h"
#include "core/regexp/regexp.h"
#include "core/string/scratch.h"
#include "core/struct/record.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"
#include "runtime/values/hash.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

using marshal::Tag;

std::string float_text(double number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number < 0 ? "-inf" : "inf";
  char buffer[40];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::scientific).ptr);
  size_t mark = text.find('e');
  int exponent = std::atoi(text.c_str() + mark + 1);
  int fraction_count = text.find('.') == std::string::npos ? 0 : static_cast<int>(mark - text.find('.') - 1);
  if (exponent < -4 || exponent > fraction_count) return text.substr(0, mark + 1) + std::to_string(exponent);
  return {buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::fixed).ptr};
}

class Dumper {
 public:
  Result<String*> dump(Value object, int64_t depth_limit) {
    out_ += marshal::major_version;
    out_ += marshal::minor_version;
    depth_left_ = depth_limit;
    TRY(write(object));
    return out_.to_string(EncodingId::binary);
  }

 private:
  void write_tag(Tag tag) { out_ += static_cast<char>(tag); }

  void write_number(int64_t number) {
    if (number > -124 && number < 123) {
      out_ += static_cast<char>(number == 0 ? 0 : number > 0 ? number + 5 : number - 5);
      return;
    }
    int count = static_cast<int>(std::bit_width<uint64_t>(number < 0 ? ~number : number) + 7) / 8;
    out_ += static_cast<char>(number < 0 ? -count : count);
    out_ += std::string_view(reinterpret_cast<const char*>(&number), count);
  }

  Status write_size(size_t size) {
    if (size > INT32_MAX) return raise(classes.argument_error, "long too big to dump");
    write_number(static_cast<int64_t>(size));
    return success;
  }

  Status write_bytes(std::string_view bytes) {
    TRY(write_size(bytes.size()));
    out_ += bytes;
    return success;
  }

  // False unless it has been written before.
  bool write_link(Tag tag, Hash* table, Value value) {
    Value index = table->find_identical(value);
    if (index.is_undefined()) return false;
    write_tag(tag);
    write_number(index.as_fixnum());
    return true;
  }

  void remember(Value object) { objects_->store_identical(object, Value::fixnum(object_count_++)); }

  Status write_symbol(Symbol symbol) {
    if (write_link(Tag::symbol_link, symbols_, symbol)) return success;
    symbols_->store_identical(symbol, Value::fixnum(static_cast<int64_t>(symbols_->size())));
    return write_name(Tag::symbol, text_of(symbol), encoding_of(symbol));
  }

  Status write_name(Tag tag, std::string_view name, EncodingId encoding) {
    Array* variables = new_array();
    if (!is_ascii_compatible(encoding) || !is_ascii(name)) add_encoding(variables, encoding);
    write_variables_prefix(variables);
    write_tag(tag);
    TRY(write_bytes(name));
    return write_trailing_variables(variables);
  }

  // Variables are kept as an Array of alternating names and values.
  static void add_variable(Array* variables, Symbol name, Value value) {
    variables->push(name);
    variables->push(value);
  }

  void add_encoding(Array* variables, EncodingId encoding) {
    if (encoding == EncodingId::binary) return;
    if (encoding == EncodingId::utf_8 || encoding == EncodingId::us_ascii) {
      return add_variable(variables, "E"_sym, Value::boolean(encoding == EncodingId::utf_8));
    }
    auto index = static_cast<size_t>(encoding);
    if (encoding_names_->at(index).is_nil()) {
      encoding_names_->store(index, new_string(encoding_name(encoding), EncodingId::binary));
    }
    add_variable(variables, "encoding"_sym, encoding_names_->at(index));
  }

  Array* variables_of(Value object, Array* variables = new_array(), bool with_hidden = false) {
    if (auto* string = object.try_as<String>()) add_encoding(variables, string->encoding());
    if (auto* hash = object.try_as<Hash>()) {
      claim(hash, Access::read);
      if (hash->has(Hash::ruby2_keywords_flag)) add_variable(variables, "K"_sym, Value::boolean(true));
    }
    for (Value name : ivar_names(object, with_hidden)->elements()) {
      add_variable(variables, name.as_symbol(), get_ivar(object, name.as_symbol()));
    }
    return variables;
  }

  void write_variables_prefix(Array* variables) {
    if (variables->size() > 0) write_tag(Tag::with_variables);
  }

  Status write_pairs(Array* pairs) {
    TRY(write_size(pairs->size() / 2));
    for (size_t index = 0; index < pairs->size(); index += 2) {
      Symbol name = pairs->at(index).as_symbol();
      int extra_depth = depth_left_ == 0 && (name == "E"_sym || name == "encoding"_sym);  // It is part of its String.
      TRY(write_symbol(name));
      if (name == "cause"_sym) last_cause_ = pairs->at(index + 1);
      depth_left_ += extra_depth;
      TRY(write(pairs->at(index + 1)));
      depth_left_ -= extra_depth;
    }
    return success;
  }

  Status write_trailing_variables(Array* variables) { return variables->size() > 0 ? write_pairs(variables) : success; }

  Result<String*> path_of(Module* module) {
    Value known = paths_->find_identical(module);
    if (!known.is_undefined()) return known.as<String>();
    String* path = display_name(module);
    if (path->bytes().starts_with('#')) {
      return raise(classes.type_error, "can't dump anonymous class ", path);
    }
    if (TRY(marshal::module_at_path(path)) != module) {
      return raise(classes.type_error, path, " can't be referred to");
    }
    paths_->store_identical(module, path);
    return path;
  }

  Status write_module_name(Tag tag, Module* module) {
    String* path = TRY(path_of(module));
    write_tag(tag);
    return write_symbol(intern(path->bytes(), path->encoding()));
  }

  Status write_extensions(Value object) {
    Module* singleton = dispatch_class_of(object);
    if (!singleton->is_singleton()) return success;
    if ((singleton->methods && singleton->methods->size() > 0) || ivar_names(singleton)->size() > 0) {
      return raise(classes.type_error, "singleton can't be dumped");
    }
    if (!singleton->chain) return success;
    // The class stands for the singleton class, after the modules that are prepended to that.
    for (Value module : singleton->chain->elements()) {
      if (module != Value(singleton))
        TRY(write_module_name(Tag::extended, module.as<Module>()));
      else if (singleton->chain->at(0) != module)
        TRY(write_module_name(Tag::extended, class_of(object)));
    }
    return success;
  }

  Status write_class(Tag tag, Value object) {
    TRY(write_extensions(object));
    return write_module_name(tag, class_of(object));
  }

  Status write_subclass(Value object, Module* base) {
    return class_of(object) == base ? write_extensions(object) : write_class(Tag::subclass, object);
  }

  Status write_bignum(Value integer) {
    IntegerView view(integer);
    size_t short_count = (view.bit_count() + 15) / 16;
    write_tag(Tag::bignum);
    out_ += view.is_negative() ? '-' : '+';
    TRY(write_size(short_count));
    out_ += std::string_view(reinterpret_cast<const char*>(view.limbs()), short_count * 2);
    return success;
  }

  Status write_user_bytes(Value object) {
    if (std::ranges::count(unfinished_, object) != 0)
      return raise(classes.runtime_error, "can't dump recursive object using _dump()");
    Value bytes = TRY(call(object, "_dump"_sym, Value::fixnum(std::max<int64_t>(depth_left_, -1))));
    if (!bytes.is<String>()) return raise(classes.type_error, "_dump() must return string");
    Array* variables = variables_of(bytes, new_array(), true);
    write_variables_prefix(variables);
    TRY(write_module_name(Tag::user_bytes, class_of(object)));
    TRY(write_bytes(bytes.as<String>()->bytes()));
    unfinished_.push_back(object);
    TRY(write_trailing_variables(variables));
    unfinished_.pop_back();
    remember(object);
    return success;
  }

  Status write_array(Array* array) {
    TRY(write_subclass(array, classes.array));
    write_tag(Tag::array);
    size_t size = array->size();
    TRY(write_size(size));
    for (size_t index = 0; index < size; index++) {
      TRY(write(array->at(index)));
      if (array->size() != size) return raise(classes.runtime_error, "array modified during dump");
    }
    return success;
  }

  Status write_hash(Hash* hash) {
    TRY(write_subclass(hash, classes.hash));
    claim(hash, Access::read);
    if (hash->has(Hash::default_proc_flag)) return raise(classes.type_error, "can't dump hash with default proc");
    if (hash->has(Hash::by_identity_flag)) TRY(write_module_name(Tag::subclass, classes.hash));
    Value fallback = hash->fallback;
    write_tag(fallback.is_nil() ? Tag::hash : Tag::hash_with_default);
    size_t left = hash->size();
    TRY(write_size(left));
    for (auto [key, value] : *hash) {
      if (left-- == 0) break;
      TRY(write(key));
      TRY(write(value));
    }
    if (left != 0) return raise(classes.runtime_error, "hash modified during dump");
    return fallback.is_nil() ? success : write(fallback);
  }

  Status write_regexp(Regexp* regexp) {
    Array* fields = TRY(call_primitive("marshal_regexp_fields"_sym, regexp)).as<Array>();
    Array* variables = new_array();
    add_encoding(variables, fields->at(0).as<String>()->encoding());
    write_variables_prefix(variables_of(regexp, variables));
    TRY(write_subclass(regexp, classes.regexp));
    write_tag(Tag::regexp);
    TRY(write_bytes(fields->at(0).as<String>()->bytes()));
    out_ += static_cast<char>(fields->at(1).as_fixnum());
    return write_trailing_variables(variables);
  }

  Status write_members(Value record) {
    Array* members = TRY(members_of_record(record));
    Array* pairs = new_array(members->size() * 2);
    for (size_t position = 0; position < members->size(); position++) {
      add_variable(pairs, members->at(position).as_symbol(), member_value(record, position));
    }
    return write_pairs(pairs);
  }

  // What has variables only as an extra.
  Status write_container(Value object) {
    Array* variables = variables_of(object);
    write_variables_prefix(variables);
    if (object.is<String>()) {
      TRY(write_subclass(object, classes.string));
      write_tag(Tag::string);
      TRY(write_bytes(object.as<String>()->bytes()));
    } else if (object.is<Array>()) {
      TRY(write_array(object.as<Array>()));
    } else if (object.is<Hash>()) {
      TRY(write_hash(object.as<Hash>()));
    } else {
      TRY(write_class(Tag::structure, object));
      TRY(write_members(object));
    }
    return write_trailing_variables(variables);
  }

  Status write_module(Module* module) {
    if (module->is_singleton()) return raise(classes.type_error, "singleton class can't be dumped");
    if (!module->is_class() && !module->has(Module::permanent_name_flag)) {
      return raise(classes.type_error, "can't dump anonymous module ", module);
    }
    String* path = TRY(path_of(module));
    return write_name(module->is_class() ? Tag::klass : Tag::module, path->bytes(), path->encoding());
  }

  // What keeps its state where Marshal cannot see it.
  Status write_opaque(Value object, Array* variables) {
    if (!TRY(responds_to(object, "_dump_data"_sym, true)))
      return raise(classes.type_error, "no _dump_data is defined for class ", class_of(object));
    Value contents = TRY(call(object, "_dump_data"_sym));
    write_variables_prefix(variables);
    TRY(write_class(Tag::user_data, object));
    TRY(write(contents));
    return write_trailing_variables(variables);
  }

  Status write_object(Value object) {
    Array* fields = variables_of(object);
    Array* extras = new_array();
    if (is_kind_of(object, classes.exception)) {
      fields = TRY(call_primitive("marshal_exception_fields"_sym, object, ivar_names(object, true),
                                  Value::boolean(object == last_cause_)))
                   .as<Array>();
    } else if (!object.is_plain() || ivar_names(object, true)->size() * 2 != fields->size() ||
               TRY(is_of_opaque_class(object))) {
      extras = fields;
      fields = TRY(call_primitive("marshal_hidden_fields"_sym, object)).try_as<Array>();
      if (!fields) return write_opaque(object, extras);
    }
    write_variables_prefix(extras);
    TRY(write_class(Tag::object, object));
    TRY(write_pairs(fields));
    return write_trailing_variables(extras);
  }

  // Some objects of the core library have no hidden variable to show for it.
  static Result<bool> is_of_opaque_class(Value object) {
    Module* klass = dispatch_class_of(object);
    if (!klass->is_singleton() && !klass->has(Module::core_flag)) return false;
    return TRY(call_primitive("marshal_opaque?"_sym, object)).is_truthy();
  }

  Status write_referable(Value object) {
    if (write_link(Tag::object_link, objects_, object)) return success;
    if (object.is_float() || object.is_integer()) {
      remember(object);
      if (object.is_integer()) return write_bignum(object);
      write_tag(Tag::floating);
      return write_bytes(float_text(object.as_float()));
    }
    if (TRY(responds_to(object, "marshal_dump"_sym, true))) {
      remember(object);
      Value contents = TRY(call(object, "marshal_dump"_sym));
      if (class_of(contents) == class_of(object) && contents != object) {
        return raise(classes.runtime_error, class_of(object), "#marshal_dump returned same class instance");
      }
      TRY(write_module_name(Tag::user_object, class_of(object)));
      return write(contents);
    }
    if (TRY(responds_to(object, "_dump"_sym, true))) return write_user_bytes(object);
    remember(object);
    if (object.is<Module>()) return write_module(object.as<Module>());
    if (object.is<Regexp>()) return write_regexp(object.as<Regexp>());
    bool is_container = object.is<String>() || object.is<Array>() || object.is<Hash>() ||
                        is_kind_of(object, classes.struct_class) || is_kind_of(object, classes.data);
    return is_container ? write_container(object) : write_object(object);
  }

  Status write(Value object) {
    if (depth_left_ == 0) return raise(classes.argument_error, "exceed depth limit");
    TRY(check_stack());
    if (object.is_symbol()) return write_symbol(object.peek_symbol());
    if (!object.is_truthy() || object.is_true()) {
      write_tag(object.is_nil() ? Tag::nil : object.is_true() ? Tag::true_value : Tag::false_value);
    } else if (!object.is_fixnum()) {
      depth_left_--;
      TRY(write_referable(object));
      depth_left_++;
    } else if (object.as_fixnum() >= -(1 << 30) && object.as_fixnum() < 1 << 30) {
      write_tag(Tag::fixnum);
      write_number(object.as_fixnum());
    } else {
      object_count_++;
      return write_bignum(object);
    }
    return success;
  }

  ScratchText out_;
  int64_t depth_left_ = -1;  // Negative for no limit.
  int64_t object_count_ = 0;
  Hash* objects_ = new_identity_hash();
  Hash* symbols_ = new_identity_hash();
  Hash* paths_ = new_identity_hash();
  std::vector<Value> unfinished_;  // Those that get a number only after their variables. The stack holds them too.
  Value last_cause_ = Value::nil();
  Array* encoding_names_ = new_array();
};

}  // namespace

static Value dump(Value /*self*/, Value object, Optional<Value> io, Optional<Value> limit) {
  if (io && !limit && io->is_fixnum()) std::swap(io, limit);
  int64_t depth_limit = limit && !limit->is_nil() ? TRY(coerce_to_int(*limit)) : -1;
  if (io) {
    if (!TRY(responds_to(*io, "write"_sym))) return raise(classes.type_error, "instance of IO needed");
    TRY(call_if_possible(*io, "binmode"_sym));
  }
  String* bytes = TRY(Dumper().dump(object, std::max<int64_t>(depth_limit, -1)));
  if (!io) return bytes;
  TRY(call(*io, "write"_sym, bytes));
  return *io;
}

BUILTINS {
  Module* marshal = define_module(classes.object, "Marshal");
  define_constant(marshal, "MAJOR_VERSION", Value::fixnum(marshal::major_version));
  define_constant(marshal, "MINOR_VERSION", Value::fixnum(marshal::minor_version));
  define_module_function(marshal, "dump", dump);
}

}  // namespace shinku
