// Getting objects ready for extensions, which read their fields directly.
#include <unordered_set>

#include "capi/descriptions.h"
#include "capi/frame.h"
#include "capi/wrappers.h"
#include "runtime/exposed_string.h"

namespace shinku::capi {

namespace {

// A method that can reach more than this stops the other threads instead, from its next call on.
constexpr size_t most_claimed_objects = 1024;

// Claims the Strings and Arrays that code can read from some objects, with no call.
class Reach {
 public:
  void add(Value value) {
    if (value.is<String>()) claim(value.as_cell(), Access::read);
    if (!value.is<Array>()) return;
    if (!pending_) pending_ = new_array();
    pending_->push(value);
  }

  // What its mark function names.
  void add_references_of(Cell* wrapper) {
    Tracer tracer;
    native_type_of(wrapper)->trace(wrapper, tracer);
    count_ += tracer.size();
    while (!tracer.is_empty()) {
      if (uintptr_t entry = tracer.pop(); (entry & Tracer::tags) == 0) add(Value::from_bits(entry));
    }
  }

  void finish() {
    std::unordered_set<const Array*> seen;  // Only once there are so many that they may be a cycle.
    while (pending_ && pending_->size() > 0) {
      auto* array = pending_->pop().as<Array>();
      if (count_ > most_claimed_objects && !seen.insert(array).second) continue;
      count_ += array->size();
      for (Value element : array->elements()) add(element);
    }
    if (count_ > most_claimed_objects && invocation().method)
      invocation().method->add_flag_as_reader(solitary_method_flag);
  }

 private:
  Array* pending_ = nullptr;
  size_t count_ = 0;
};

void present_string(String* string) {
  claim(string, Access::read);
  bool is_shared = string->has_mark(String::borrowed_mark) && !string->is_frozen();
  if (is_shared && string->length <= most_unshared_bytes) own_bytes(string);
}

[[gnu::noinline]] void claim_array(Array* array) {
  claim(array, Access::read);
  if (!as_foreign(current.frame) || !invocation().is_unaware || array->length == 0) return;
  Reach reach;
  reach.add(array);
  reach.finish();
}

}  // namespace

void present_object(Cell* object) {
  switch (object->type) {
    case CellType::string: return present_string(static_cast<String*>(object));
    case CellType::array: return current.is_parallel ? claim_array(static_cast<Array*>(object)) : void();
    case CellType::file: return describe_io(object);
    case CellType::regexp: return describe_regexp(object);
    case CellType::match: return describe_match(object);
    default: return;
  }
}

void present_argument(Cell* object) {
  if (object->type == CellType::array) return claim_first(object, Access::read);
  if (object->type != CellType::string) return present_object(object);
  auto* string = static_cast<String*>(object);
  claim_first(string, Access::read);
  present_string(string);
  if (string->known_encoding() > EncodingId::us_ascii) widen_terminator(string);
}

void claim_reach_of_arguments() {
  Reach reach;
  for (Value argument : running_frame().arguments)
    is_wrapper(argument) ? reach.add_references_of(argument.as_cell()) : reach.add(argument);
  reach.finish();
}

}  // namespace shinku::capi
