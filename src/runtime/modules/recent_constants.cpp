#include "runtime/modules/recent_constants.h"

namespace shinku {

namespace {

constinit RecentCells<ConstantCache, 1024> recent;

size_t hash_of_lookup(Value key, Symbol name) { return key.bits() / heap::granule * 619 + name.id; }

}  // namespace

ConstantCache* recent_constant(Value key, Symbol name) {
  ConstantCache* cache = recent.at(hash_of_lookup(key, name));
  return cache && cache->key == key && cache->name == name && cache->watchpoint->is_valid() ? cache : nullptr;
}

ConstantCache* keep_constant(Watchpoint* watchpoint, Value key, Symbol name, Value value) {
  ConstantCache* cache = new_constant_cache(watchpoint, key, value);
  cache->name = name;
  cache->set_flag(ConstantCache::varying_key_flag);

  return recent.keep(hash_of_lookup(key, name), cache);
}

ConstantCache* new_constant_cache(Watchpoint* watchpoint, Value key, Value value) {
  auto* cache = heap::allocate<ConstantCache>(CellType::constant_cache);
  cache->watchpoint = watchpoint;
  cache->key = key;
  cache->value = value;
  return cache;
}

}  // namespace shinku
