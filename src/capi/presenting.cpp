// Getting objects ready for extensions, which read their fields directly.
#include <unordered_set>

#include "capi/descriptions.h"
#include "capi/frame.h"
#include "capi/memory.h"
#include "capi/wrappers.h"
#include "runtime/parallel/turns.h"
#include "runtime/values/exposed_string.h"

namespace shinku::capi {

namespace {

// A method that can reach more than this stops the other threads instead, from its next safepoint on.
constexpr size_t most_claimed_objects = 1024;

// Claims the Strings and Arrays that code can read from some objects, with no call.
class Reach {
 public:
  void add(Value value) {
    if (value.is<String>()) claim(value.as_cell(), Access::read);
    if (value.is<Array>()) put_off(value);
    if (is_wrapper(value)) add_references_of(value.as_cell());
  }

  // Words of the extension's own frames and registers.
  [[gnu::noinline]] void add_locals() {
    __builtin_unwind_init();  // Pushes the callee-saved registers.
    Tracer found;
    const auto* end = static_cast<const Value*>(running_frame().native_frame);
    found.visit_conservatively(&found, end);
    count_ += (end - reinterpret_cast<const Value*>(&found)) / 8;
    while (!found.is_empty()) add(Value::from_bits(found.pop() & ~Tracer::tags));
  }

  void finish() {
    std::unordered_set<const Cell*> seen;
    while (pending_ && pending_->size() > 0) {
      Value next = pending_->pop();
      // Wrappers often refer to each other. Arrays are suspected of that only once there are very many.
      if ((!next.is<Array>() || count_ > most_claimed_objects) && !seen.insert(next.as_cell()).second) continue;
      if (auto* array = next.try_as<Array>()) {
        count_ += array->size();
        for (Value element : array->elements()) add_nested(element);
      } else {
        add_references_of(next.as_cell());
      }
    }
    if (count_ > most_claimed_objects && invocation().method)
      invocation().method->add_flag_as_reader(solitary_method_flag);
  }

 private:
  void add_nested(Value value) { is_wrapper(value) ? put_off(value) : add(value); }

  void put_off(Value value) {
    if (!pending_) pending_ = new_array();
    pending_->push(value);
  }

  // What its mark function names.
  void add_references_of(Cell* wrapper) {
    claim(wrapper, Access::read);
    Tracer tracer;
    native_type_of(wrapper)->trace(wrapper, tracer);
    count_ += tracer.size();
    while (!tracer.is_empty()) {
      if (uintptr_t entry = tracer.pop(); (entry & Tracer::owned_tag) == 0)
        add_nested(Value::from_bits(entry & ~Tracer::tags));
    }
  }

  Array* pending_ = nullptr;
  size_t count_ = 0;
};

void present_string(String* string) {
  claim(string, Access::read);
  bool is_shared = string->has_mark(String::borrowed_mark) && !string->is_frozen();
  if (is_shared && string->length <= most_unshared_bytes) own_bytes(string);
}

void claim_reach_of(Cell* object) {
  if (!is_running_unaware_code()) return;
  Reach reach;
  reach.add(object);
  reach.finish();
}

void present_wrapper(Cell* wrapper) {
  if (!as_foreign(current.frame)) return;
  ExtensionFrame& frame = running_frame();
  (frame.first_wrapper ? frame.latest_wrapper : frame.first_wrapper) = wrapper;
  if (current.is_parallel) claim_reach_of(wrapper);
}

[[gnu::noinline]] void claim_array(Array* array) {
  claim(array, Access::read);
  if (array->length > 0) claim_reach_of(array);
}

}  // namespace

void present_object(Cell* object) {
  switch (object->type) {
    case CellType::string: return present_string(static_cast<String*>(object));
    case CellType::array: return current.is_parallel ? claim_array(static_cast<Array*>(object)) : void();
    case CellType::file: return describe_io(object);
    case CellType::regexp: return describe_regexp(object);
    case CellType::match: return describe_match(object);
    case CellType::typed_wrapper:
    case CellType::untyped_wrapper: return present_wrapper(object);
    default: return;
  }
}

void present_argument(Cell* object) {
  if (object->type == CellType::array) return claim_first(object, Access::read);
  if (object->type == CellType::untyped_wrapper) return;
  if (object->type != CellType::string) return present_object(object);
  auto* string = static_cast<String*>(object);
  claim_first(string, Access::read);
  present_string(string);
  if (string->known_encoding() > EncodingId::us_ascii) widen_terminator(string);
}

void claim_all_in_reach(Moment moment) {
  Method* method = invocation().method;
  if (method && method->has(solitary_method_flag)) run_alone();
  if (!current.is_parallel) return;
  Reach reach;
  for (Value argument : running_frame().arguments) reach.add(argument);
  for (const VALUE* global : registered_globals()) reach.add(*global);
  if (moment == Moment::resuming) reach.add_locals();
  reach.finish();
}

}  // namespace shinku::capi
