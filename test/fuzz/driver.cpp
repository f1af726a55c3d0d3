// `fuzz(*flags) { |bytes| }` for bin/shinku-fuzz. It runs libFuzzer, which ends the process.
#include <xxhash.h>

#include <cstdlib>
#include <cstring>
#include <vector>

#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/string.h"

extern "C" int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*test)(const uint8_t*, size_t));

// libFuzzer does not know GCC's kind of coverage, so this counts for it, by a hash of each place.
[[gnu::used, gnu::section("__libfuzzer_extra_counters")]] alignas(64) static uint8_t counters[1 << 16];

extern "C" void __wrap___sanitizer_cov_trace_pc() {  // NOLINT(bugprone-reserved-identifier)
  auto place = reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - reinterpret_cast<uintptr_t>(counters);
  counters[place * 0x9e3779b97f4a7c15 >> 48]++;
}

namespace shinku {

static Block* target;

static int try_input(const uint8_t* bytes, size_t size) {
  if (yield(target, new_string({reinterpret_cast<const char*>(bytes), size}, EncodingId::binary)).is_unwind()) abort();
  return 0;
}

static Value fuzz(Value /*self*/, Rest flags, Block* block) {
  if (!block) return raise(classes.argument_error, "no block given");
  target = block;
  std::vector<char*> words{strdup("shinku-fuzz")};
  for (Value flag : flags) words.push_back(strdup(TRY(coerce_to_string(flag))->c_string()));
  int count = static_cast<int>(words.size());
  char** arguments = words.data();
  return Value::fixnum(LLVMFuzzerRunDriver(&count, &arguments, try_input));
}

// So that a target can get changed bytes past a checksum.
static Value xxh3(Value /*self*/, ToStr text) {
  uint64_t sum = XXH3_64bits(text->bytes().data(), text->size());
  return new_string({reinterpret_cast<const char*>(&sum), sizeof sum}, EncodingId::binary);
}

BUILTINS {
  define_private_method(classes.kernel, "fuzz", fuzz);
  define_private_method(classes.kernel, "xxh3", xxh3);
}

}  // namespace shinku
