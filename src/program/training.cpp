// What training.rb needs of jit/native/.
#include "jit/native/training.h"

#include "jit/native/library.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/string.h"
#include "system/packed_paths.h"

namespace shinku {

namespace native = jit::native;

static Value binary(std::string_view bytes) { return new_string(bytes, EncodingId::binary); }

static Value hash_as_fixnum(uint64_t hash) { return Value::fixnum(static_cast<int64_t>(hash)); }

static Value training_problem(String* bytes) {
  using Problem = native::Archive::Problem;
  switch (native::Archive::check(bytes->bytes())) {
    case Problem::none: return Value::nil();
    case Problem::foreign: return "foreign"_sym;
    case Problem::truncated: return "truncated"_sym;
    case Problem::corrupted: return "corrupted"_sym;
    default: return "other_build"_sym;
  }
}

// The rest take only bytes that have no problem. An archive reads aligned words, so it gets a copy.
static Value trained_sources(String* bytes) {
  std::string copy(bytes->bytes());
  Array* pairs = new_array();
  for (auto [path, hash] : native::sources_in(native::Archive(copy)))
    pairs->push(array_of(new_string(path), hash_as_fixnum(hash)));
  return pairs;
}

static Value hash_of_source(String* source) { return hash_as_fixnum(native::hash_of(source->bytes())); }

static Value native_code_in(String* bytes) {
  return binary(native::without_sources(native::Archive(std::string(bytes->bytes()))));
}

static Value add_native_code(String* bytes) {
  native::add_archive(bytes->bytes());
  return Value::nil();
}

static Value add_packed_native_code(String* path) {
  if (const packed::File* file = packed::find(path->bytes()).value_or(nullptr))
    native::add_archive(file->contents(), true);
  return Value::nil();
}

static Value start_learning(Value) {
  native::start_training();
  return Value::nil();
}

static Value has_learned(Value) { return Value::boolean(native::has_learned()); }

static Value finish_learning(String* earlier) { return binary(native::finish_training(std::string(earlier->bytes()))); }

BUILTINS {
  define_primitive("training_problem", training_problem);
  define_primitive("trained_sources", trained_sources);
  define_primitive("hash_of_source", hash_of_source);
  define_primitive("native_code_in", native_code_in);
  define_primitive("add_native_code", add_native_code);
  define_primitive("add_packed_native_code", add_packed_native_code);
  define_primitive("start_learning", start_learning);
  define_primitive("learned?", has_learned);
  define_primitive("finish_learning", finish_learning);
}

}  // namespace shinku
