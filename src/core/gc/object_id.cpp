// Object ids, which are handed out on demand and never reused, and the notices of death that finalizers run on.
#include <atomic>
#include <unordered_map>
#include <vector>

#include "core/gc/finalizers.h"
#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/objects/cell_map.h"
#include "runtime/threads/thread.h"
#include "runtime/values/integer.h"

namespace shinku {
namespace {

struct Identity {
  int64_t id : 63;
  bool is_watched : 1 = false;
};

struct Identities {
  CellMap<Identity> by_cell;
  std::optional<std::unordered_map<int64_t, const Cell*>> by_id;  // From the first _id2ref on.
  std::vector<int64_t> dead_ids;
  int64_t last_id = 0;
};
Identities* identities = nullptr;
// False if no instance of its class has ever had a finalizer, which spares each `dup` a lock and a search.
std::atomic<bool>& may_be_watched(Cell* cell) {
  static constinit std::atomic<bool> by_class[1024];
  return by_class[reinterpret_cast<uintptr_t>(class_of(cell)) / sizeof(Module) % std::size(by_class)];
}

void sweep(heap::Collection kind) {
  identities->by_cell.sweep(kind, [](Identity dead) {
    if (identities->by_id) identities->by_id->erase(dead.id);
    if (dead.is_watched) identities->dead_ids.push_back(dead.id);
  });
  if (!identities->dead_ids.empty()) post_request(&current, requests::finalize);
}

Identity& identity_of(const Cell* cell) {
  if (!identities) {
    identities = new Identities;
    heap::add_weak_sweeper(sweep);
  }
  if (Identity* known = identities->by_cell.find(cell)) return *known;
  // Like the bits of a cell and unlike those of any immediate, which serve as its id.
  identities->last_id += 8;
  if (identities->by_id) identities->by_id->emplace(identities->last_id, cell);
  return identities->by_cell.add(cell, {identities->last_id});
}

bool is_watched(const Cell* cell) {
  RuntimeLock lock;
  Identity* identity = identities->by_cell.find(cell);
  return identity && identity->is_watched;
}

Value object_id(Value self) {
  RuntimeLock lock(self.is_cell());
  if (self.is_cell()) return Value::fixnum(identity_of(self.as_cell()).id);
  if (self.is_symbol()) self = self.as_symbol();  // Or another might get its id.
  return new_integer(static_cast<int64_t>(self.bits()));
}

Value watch_for_death(Value object) {
  RuntimeLock lock;
  identity_of(object.as_cell()).is_watched = true;
  may_be_watched(object.as_cell()) = true;
  return object_id(object);
}

Value proc_receiver(Proc* proc) { return proc->block->self; }

Value take_dead_id(Value /*self*/) {
  RuntimeLock lock;
  if (!identities || identities->dead_ids.empty()) return Value::nil();
  int64_t id = identities->dead_ids.back();
  identities->dead_ids.pop_back();
  return Value::fixnum(id);
}

// undefined if there is none.
Value object_with_id(ToInt id) {
  Value immediate = Value::from_bits(id);
  if (immediate.is_symbol()) {
    if (immediate == immediate.peek_symbol() && symbol_exists(immediate.peek_symbol())) return immediate;
    return raise(classes.range_error, id.value, " is not a symbol id value");
  }
  if (immediate.is_fixnum() || immediate.is_flonum() || immediate.is_true() || !immediate.is_truthy()) return immediate;
  if (!identities) return Value::undefined();
  RuntimeLock lock;
  if (!identities->by_id) {
    heap::StoppedWorld stopped;
    identities->by_id.emplace();
    identities->by_cell.each(
        [](const Cell* cell, Identity identity) { identities->by_id->emplace(int64_t{identity.id}, cell); });
  }
  auto found = identities->by_id->find(id);
  return found == identities->by_id->end() ? Value::undefined() : Value(found->second);
}

}  // namespace

bool has_finalizers(Cell* object) { return may_be_watched(object) && is_watched(object); }

Status copy_finalizers(Cell* original, Cell* copy) {
  if (!has_finalizers(original)) return success;
  TRY(call_primitive("copy_finalizers"_sym, original, copy));
  return success;
}

BUILTINS {
  define_method(classes.basic_object, "__id__", object_id);
  define_method(classes.kernel, "object_id", object_id);
  define_primitive("object_id", object_id);
  define_primitive("watch_for_death", watch_for_death);
  define_primitive("proc_receiver", proc_receiver);
  define_primitive("take_dead_id", take_dead_id);
  define_primitive("object_with_id", object_with_id);
}

}  // namespace shinku
