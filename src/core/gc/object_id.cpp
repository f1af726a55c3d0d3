// Object ids, which are handed out on demand and never reused, and the notices of death that finalizers run on.
#include <unordered_map>
#include <vector>

#include "core/gc/finalizers.h"
#include "heap/collector.h"
#include "heap/world.h"
#include "runtime/block.h"
#include "runtime/builtin.h"
#include "runtime/global_lock.h"
#include "runtime/integer.h"
#include "runtime/parallelism.h"
#include "runtime/thread.h"

namespace shinku {
namespace {

struct Identity {
  int64_t id;
  bool is_watched = false;
};

struct Identities {
  std::unordered_map<const Cell*, Identity> by_cell;
  std::vector<const Cell*> recent;  // Added since the last collection. Only they can die in a minor one.
  std::vector<int64_t> dead_ids;
  int64_t last_id = 0;
};
Identities* identities = nullptr;
bool has_watched_cells = false;

bool has_died(const std::pair<const Cell* const, Identity>& entry) {
  if (heap::is_live(entry.first)) return false;
  if (entry.second.is_watched) identities->dead_ids.push_back(entry.second.id);
  return true;
}

void sweep(heap::Collection kind) {
  if (kind == heap::Collection::major) {
    std::erase_if(identities->by_cell, has_died);
  } else {
    for (const Cell* cell : identities->recent) {
      if (has_died(*identities->by_cell.find(cell))) identities->by_cell.erase(cell);
    }
  }
  identities->recent.clear();
  if (!identities->dead_ids.empty()) post_request(&current, requests::finalize);
}

Identity& identity_of(const Cell* cell) {
  if (!identities) {
    identities = new Identities;
    heap::add_weak_sweeper(sweep);
  }
  auto [entry, is_new] = identities->by_cell.try_emplace(cell);
  if (is_new) {
    // Like the bits of a cell and unlike those of any immediate, which serve as its id.
    entry->second.id = identities->last_id += 8;
    identities->recent.push_back(cell);
  }
  return entry->second;
}

Value object_id(Value self) {
  GlobalLock lock(self.is_cell());
  if (self.is_cell()) return Value::fixnum(identity_of(self.as_cell()).id);
  return new_integer(static_cast<int64_t>(self.bits()));
}

Value watch_for_death(Value object) {
  GlobalLock lock;
  has_watched_cells = identity_of(object.as_cell()).is_watched = true;
  return object_id(object);
}

Value proc_receiver(Proc* proc) { return proc->block->self; }

Value take_dead_id(Value /*self*/) {
  GlobalLock lock;
  if (!identities || identities->dead_ids.empty()) return Value::nil();
  int64_t id = identities->dead_ids.back();
  identities->dead_ids.pop_back();
  return Value::fixnum(id);
}

// undefined if there is none.
Value object_with_id(ToInt id) {
  Value immediate = Value::from_bits(id);
  if (immediate.is_symbol())
    return immediate.bits() >> 8 > symbol_count() || !immediate.as_symbol() ? Value::undefined() : immediate;
  if (immediate.is_fixnum() || immediate.is_flonum() || immediate.is_true() || !immediate.is_truthy()) return immediate;
  if (!identities) return Value::undefined();
  GlobalLock lock;
  heap::StoppedWorld stopped;
  for (auto [cell, identity] : identities->by_cell) {
    if (identity.id == id) return expose_to_threads(cell);
  }
  return Value::undefined();
}

}  // namespace

Status copy_finalizers(Cell* original, Cell* copy) {
  if (!has_watched_cells) return success;
  GlobalLock lock;
  auto entry = identities->by_cell.find(original);
  if (entry == identities->by_cell.end() || !entry->second.is_watched) return success;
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
