#include "runtime/calls/call_info.h"

#include <algorithm>
#include <cstring>

#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// With room for self before them, and for keywords or their names after. The caller fills them before it allocates.
static Value* new_argument_slots(size_t count) {
  ValueBuffer* buffer = new_value_buffer_to_fill(count + 2, count + 1);
  buffer->set_mark(Cell::scratch_mark);
  buffer->slots()[0] = Value::nil();
  return buffer->slots();
}

uint32_t CallArguments::positional_count() const {
  if (info.has(CallInfo::keyword_names)) return count() - slots[count() + 1].as<Array>()->size();
  return count() - (info.has(CallInfo::keyword_hash) ? 1 : 0);
}

CallArguments CallArguments::with_first(Value first) const {
  Value* copy = new_argument_slots(count() + 1);
  copy[1] = first;
  std::copy_n(slots + 1, count() + (info.has(CallInfo::keyword_names) ? 1 : 0), copy + 2);
  return {copy, {info.bits + 1}};
}

CallArguments CallArguments::with_keyword_hash() const {
  if (!info.has(CallInfo::keyword_names)) return *this;
  uint32_t positional = positional_count();
  Values names = slots[count() + 1].as<Array>()->elements();
  Hash* keywords = new_hash(names.size());
  for (size_t index = 0; index < names.size(); index++) {
    keywords->store_identical(names[index], slots[1 + positional + index]);
  }
  slots[1 + positional] = keywords;
  return {slots, {(positional + 1) | CallInfo::keyword_hash}};
}

CallArguments make_arguments(Values positional, Hash* keywords) {
  auto count = static_cast<uint32_t>(positional.size());
  Value* slots = new_argument_slots(count);
  if (count != 0) std::memcpy(slots + 1, positional.data(), positional.size_bytes());
  if (!keywords || keywords->size() == 0) return {slots, {count}};
  slots[count + 1] = keywords;
  return {slots, {(count + 1) | CallInfo::keyword_hash}};
}

}  // namespace shinku
