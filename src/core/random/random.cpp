// Random's generators, and drawing Integers and Floats from them. A seed gives the same numbers as in CRuby.
// Ranges and the rarer arguments are in random.rb.
#include <pthread.h>
#include <sys/random.h>

#include <cerrno>
#include <cmath>
#include <cstring>

#include "core/random/twister.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/modules/variables.h"
#include "runtime/values/array.h"
#include "runtime/values/bignum.h"
#include "runtime/values/string.h"

namespace shinku {

namespace {

struct Random : Native<Random> {
  Field<Value> seed;  // False until the first use.
  MersenneTwister twister;

  void trace(Tracer& tracer) { tracer.visit(seed); }
  Result<uint32_t> next() { return twister.next(); }
};

// Any object with a `bytes` method, such as SecureRandom.
struct ByteSource {
  Value object;

  [[nodiscard]] Result<uint32_t> next() const {
    uint32_t word = 0;
    Value result = TRY(call(object, "bytes"_sym, Value::fixnum(sizeof word)));
    if (!result.is<String>()) return raise_wrong_type(result, "String");
    std::string_view bytes = result.as<String>()->bytes();
    if (bytes.size() != sizeof word) {
      return raise(classes.range_error, "random data too ", bytes.size() < sizeof word ? "short" : "long");
    }
    std::memcpy(&word, bytes.data(), sizeof word);
    return word;
  }
};

}  // namespace

static Module* random_class;
static Random* default_random;

static Status fill_from_system(void* buffer, size_t size) {
  for (size_t filled = 0; filled < size;) {
    ssize_t count = getrandom(static_cast<char*>(buffer) + filled, size - filled, 0);
    if (count < 0 && errno != EINTR) return raise(classes.runtime_error, "failed to get urandom");
    filled += std::max<ssize_t>(count, 0);
  }
  return success;
}

static Value new_seed(Value /*self*/) {
  Bignum* seed = allocate_bignum(2);
  TRY(fill_from_system(seed->limbs(), 2 * sizeof(mp_limb_t)));
  return finish_bignum(seed, false);
}

static void apply_seed(Random* random, Value seed) {
  IntegerView view(seed);
  std::span key(reinterpret_cast<const uint32_t*>(view.limbs()), (view.bit_count() + 31) / 32);
  if (key.size() <= 1) {
    random->twister.seed(static_cast<uint32_t>(view.limbs()[0]));
  } else {
    // A top word of one only guards the zeros below it.
    random->twister.seed(key.back() == 1 && !view.is_negative() ? key.first(key.size() - 1) : key);
  }
  random->seed.set(random, seed);
}

static Random* create_default_random() {
  pthread_atfork(nullptr, nullptr, [] { default_random->seed.set(default_random, Value::boolean(false)); });
  return Random::create(random_class);
}

// nil and the class Random stand for the default one. Null for any other object that is no Random.
static Result<Random*> generator_of(Value source) {
  bool is_default = source.is_nil() || source == Value(random_class);
  Random* random = is_default ? made_once(default_random, create_default_random) : source.try_as<Random>();
  if (!random) return random;
  claim(random, Access::write);
  if (random->seed->is_false()) [[unlikely]] {
    Hold hold(random);
    apply_seed(random, TRY(new_seed(source)));
  }
  return random;
}

template <class Source>
static Result<double> draw_float(Source& source, bool with_one) {
  uint64_t high = TRY(source.next());
  uint64_t low = TRY(source.next());
  if (!with_one) return static_cast<double>(static_cast<int64_t>((high >> 5) << 26 | low >> 6)) * 0x1p-53;
  constexpr unsigned __int128 outcomes = (uint64_t{1} << 53) + 1;
  return static_cast<double>(static_cast<int64_t>(outcomes * (high << 32 | low) >> 64)) * 0x1p-53;
}

// From 0 to most, by rejection. A word is drawn only if the words above it have left the number in range.
template <class Source>
[[gnu::always_inline]] inline Status draw_words(Source& source, const uint32_t* most, size_t bit_count,
                                                uint32_t* words) {
  size_t count = (bit_count + 31) / 32;
  bool at_bound = true;
  for (size_t index = count; index-- > 0;) {
    words[index] = TRY(source.next());
    if (index == count - 1) words[index] &= UINT32_MAX >> (count * 32 - bit_count);
    if (at_bound && words[index] > most[index]) {
      index = count;
    } else if (words[index] != most[index]) {
      at_bound = false;
    }
  }
  return success;
}

// limit is positive.
template <class Source>
static Value draw_integer(Source& source, Value limit) {
  if (limit.is_fixnum()) [[likely]] {
    uint64_t most = limit.as_fixnum() - 1;
    if (most - 1 < UINT32_MAX) [[likely]] {
      uint32_t word = 0;
      auto bound = static_cast<uint32_t>(most);
      TRY(draw_words(source, &bound, std::clamp<size_t>(std::bit_width(bound), 1, 32), &word));
      return Value::fixnum(word);
    }
    uint64_t number = 0;
    TRY(draw_words(source, reinterpret_cast<uint32_t*>(&most), std::bit_width(most),
                   reinterpret_cast<uint32_t*>(&number)));
    return Value::fixnum(static_cast<int64_t>(number));
  }
  IntegerView most(subtract_integers(limit, Value::fixnum(1)));
  Bignum* number = allocate_bignum(most.limb_count());
  TRY(draw_words(source, reinterpret_cast<const uint32_t*>(most.limbs()), most.bit_count(),
                 reinterpret_cast<uint32_t*>(number->limbs())));
  return finish_bignum(number, false);
}

static Value random_float(Value source, Value with_one) {
  if (Random* random = TRY(generator_of(source))) return new_float(TRY(draw_float(*random, with_one.is_truthy())));
  ByteSource bytes{source};
  return new_float(TRY(draw_float(bytes, with_one.is_truthy())));
}

static Value random_integer(Value source, Value limit) {
  if (Random* random = TRY(generator_of(source))) return draw_integer(*random, limit);
  ByteSource bytes{source};
  return draw_integer(bytes, limit);
}

// For shuffle and sample, whose `random:` may be anything with a rand method.
static Value random_index(Value source, Value size) {
  if (size.as_fixnum() <= 1) return Value::fixnum(0);
  if (Random* random = TRY(generator_of(source))) return draw_integer(*random, size);
  Value slots[] = {source, size};
  Value drawn = TRY(send(source, "rand"_sym, {slots, {1}}, nullptr, {.flags = 0}));
  int64_t index = TRY(coerce_to_int(TRY(coerce_to_integer(drawn))));
  if (index >= 0 && index < size.as_fixnum()) return Value::fixnum(index);
  return raise(classes.range_error, "random number too ", index < 0 ? "small " : "big ", index);
}

static Value array_shuffle(Mutable<Array> array, Value source) {
  size_t size = array->size();
  for (size_t remaining = size; remaining > 1;) {
    size_t other = TRY(random_index(source, Value::fixnum(remaining--))).as_fixnum();
    if (array->size() != size) return raise(classes.runtime_error, "modified during shuffle");
    TRY(check_mutable(array.value()));
    Value last = array->at(remaining);
    array->store(remaining, array->at(other));
    array->store(other, last);
  }
  return array.value();
}

// The primitive of that name takes any other limit.
static Value draw(Value source, Optional<Value> limit, Symbol primitive) {
  if (!limit) return random_float(source, Value::boolean(false));
  if (limit->is_fixnum() && limit->as_fixnum() > 0) return random_integer(source, *limit);
  if (auto* range = limit->try_as<Range>(); range && range->begin->is_fixnum() && range->end->is_fixnum()) {
    int64_t first = range->begin->as_fixnum();
    int64_t count = std::min(range->end->as_fixnum() - first, fixnum_max) + !range->exclude_end->is_truthy();
    if (count > 0 && count < fixnum_max)
      return Value::fixnum(first + TRY(random_integer(source, Value::fixnum(count))).as_fixnum());
  }
  return call_primitive(primitive, source, *limit);
}

static Value rand(Value self, Optional<Value> limit) { return draw(self, limit, "random_strictly"_sym); }
static Value default_rand(Value /*self*/, Optional<Value> limit) { return rand(Value::nil(), limit); }
static Value kernel_rand(Value /*self*/, Optional<Value> limit) { return draw(Value::nil(), limit, "kernel_rand"_sym); }
static Value random_number(Value self, Optional<Value> limit) { return draw(self, limit, "random_leniently"_sym); }

static Result<Random*> own_generator(Value self) {
  Random* random = TRY(generator_of(self));
  return random ? Result<Random*>(random) : raise_wrong_type(self, "random");
}

static Result<String*> new_bytes(int64_t size) {
  if (size < 0) return raise(classes.argument_error, "negative string size (or size too big)");
  TRY(check_string_size(size));
  String* string = new_string({}, EncodingId::binary);
  string->resize(size);
  return string;
}

static Value bytes(Value self, ToInt size) {
  Random* random = TRY(own_generator(self));
  String* string = TRY(new_bytes(size));
  char* target = string->writable_bytes();
  for (int64_t offset = 0; offset < size; offset += 4) {
    uint32_t word = random->twister.next();
    std::memcpy(target + offset, &word, std::min<int64_t>(4, size - offset));
  }
  return string;
}
static Value default_bytes(Value /*self*/, ToInt size) { return bytes(Value::nil(), size); }

static Value urandom(Value /*self*/, ToInt size) {
  String* string = TRY(new_bytes(size));
  TRY(fill_from_system(string->writable_bytes(), size));
  return string;
}

static Value seed(Value self) { return TRY(own_generator(self))->seed; }
static Value default_seed(Value /*self*/) { return seed(Value::nil()); }

static Value initialize(Mutable<Random> self, Optional<Value> seed) {
  apply_seed(self, TRY(seed ? coerce_to_integer(*seed) : new_seed(self.value())));
  return self.value();
}

static Value srand(Value /*self*/, Optional<Value> seed) {
  Random* random = TRY(generator_of(Value::nil()));
  Hold hold(random);
  Value previous = random->seed;
  TRY(initialize({{random}}, seed));
  return previous;
}

static Value initialize_copy(Mutable<Random> self, Value other) {
  Random* original = TRY(own_generator(other));
  self->twister = original->twister;
  self->seed.set(self, original->seed);
  return self.value();
}

static Value equal(Value self, Value other) {
  if (class_of(self) != class_of(other)) return Value::boolean(false);
  Random* left = TRY(own_generator(self));
  Random* right = TRY(own_generator(other));
  return Value::boolean(left->twister == right->twister && compare_integers(left->seed, right->seed) == 0);
}

// The words as one Integer, one more than the count of those unused, and the seed.
static Value marshal_dump(Value self) {
  Random* random = TRY(own_generator(self));
  Bignum* state = allocate_bignum(sizeof random->twister.words / sizeof(mp_limb_t));
  std::memcpy(state->limbs(), random->twister.words.data(), sizeof random->twister.words);
  Value left = Value::fixnum(MersenneTwister::word_count + 1 - random->twister.position);
  return array_of(finish_bignum(state, false), left, random->seed.get());
}

static Value marshal_load(Mutable<Random> self, Array* fields) {
  if (fields->size() != 3) return raise(classes.argument_error, "wrong dump data");
  IntegerView state(TRY(coerce_to_integer(fields->at(0))));
  int64_t left = TRY(coerce_to_int(fields->at(1)));
  if (left < 1 || left > MersenneTwister::word_count) return raise(classes.argument_error, "wrong value");
  self->seed.set(self, TRY(coerce_to_integer(fields->at(2))));
  auto& words = self->twister.words;
  words.fill(0);
  std::memcpy(words.data(), state.limbs(), std::min(sizeof words, state.limb_count() * sizeof(mp_limb_t)));
  self->twister.position = MersenneTwister::word_count + 1 - left;
  return self.value();
}

BUILTINS {
  Module* base = new_class(classes.object);
  set_allocator(base, nullptr);
  add_root(&random_class);
  random_class = define_class(classes.object, "Random", base);
  set_allocator(random_class, Random::allocate);
  define_constant(random_class, "Base", base);

  define_private_method(base, "initialize", initialize);
  define_method(base, "rand", rand);
  define_method(base, "bytes", bytes);
  define_method(base, "seed", seed);
  define_method(random_class, "==", equal);
  define_private_method(random_class, "initialize_copy", initialize_copy);
  define_private_method(random_class, "marshal_dump", marshal_dump);
  define_private_method(random_class, "marshal_load", marshal_load);
  define_singleton_method(random_class, "rand", default_rand);
  define_singleton_method(random_class, "bytes", default_bytes);
  define_singleton_method(random_class, "seed", default_seed);
  define_singleton_method(random_class, "srand", srand);
  define_singleton_method(random_class, "new_seed", new_seed);
  define_singleton_method(random_class, "urandom", urandom);

  Module* formatter = define_module(random_class, "Formatter");
  define_method(formatter, "rand", random_number);
  define_method(formatter, "random_number", random_number);
  define_module_function(classes.kernel, "rand", kernel_rand);
  define_module_function(classes.kernel, "srand", srand);

  define_primitive("random_float", random_float);
  define_primitive("random_integer", random_integer);
  define_primitive("array_shuffle", array_shuffle);
  define_primitive("random_index", random_index);
}

}  // namespace shinku
