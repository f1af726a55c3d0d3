#include "runtime/objects/shape_set.h"

#include <atomic>
#include <unordered_map>
#include <utility>
#include <vector>

#include "heap/collector.h"
#include "runtime/modules/call_record.h"
#include "runtime/objects/layout.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku {

namespace {

struct Registry {
  std::unordered_map<uint32_t, std::vector<std::weak_ptr<ShapeSet>>> sets_by_name;
  std::vector<uint32_t> shape_ids{0};  // By bit.
};
Registry* registry;
constinit std::atomic<bool> has_no_bits_left = false;

bool can_have_bit(uint32_t shape_id) {
  return !has_no_bits_left.load(std::memory_order_relaxed) || shape_at(shape_id).set_bit != 0;
}

}  // namespace

ShapeSet::Meaning ShapeSet::Meaning::of(const CallRecord* record) {
  return {record->name, record->word_offset, record->method, record->after, record->is_public};
}

ShapeSet::Meaning ShapeSet::Meaning::of(IvarAccess access, Symbol name) { return {name, access.place()}; }

// No thread is halfway through a test during a collection, so the bits can go to the shapes that are in use now.
void ShapeSet::start_afresh() {
  for (uint32_t shape_id : std::exchange(registry->shape_ids, {0})) shape_at(shape_id).set_bit = 0;
  for (auto& [name, sets] : registry->sets_by_name) {
    for (const auto& each : sets) {
      if (std::shared_ptr<ShapeSet> set = each.lock()) set->words_ = {};
    }
  }
  has_no_bits_left = false;
}

std::shared_ptr<ShapeSet> ShapeSet::of(const Meaning& meaning) {
  RuntimeLock lock;
  if (!registry) {
    registry = new Registry;
    heap::add_weak_sweeper([](heap::Collection kind) {
      if (kind != heap::Collection::minor && has_no_bits_left) start_afresh();
    });
  }
  auto& sets = registry->sets_by_name[meaning.name.id];
  std::erase_if(sets, [](const auto& each) { return each.expired(); });
  for (const auto& each : sets) {
    if (std::shared_ptr<ShapeSet> set = each.lock(); set && set->meaning_ == meaning) return set;
  }
  // With make_shared, the registry would keep the bitmap of a dead set.
  std::shared_ptr<ShapeSet> made = std::make_unique<ShapeSet>(meaning);
  sets.emplace_back(made);
  return made;
}

void ShapeSet::remove_from_all(Symbol name, uint32_t shape_id) {
  uint16_t bit = shape_at(shape_id).set_bit;
  if (bit == 0) return;
  auto sets = registry->sets_by_name.find(name.id);
  if (sets == registry->sets_by_name.end()) return;
  for (const auto& each : sets->second) {
    if (std::shared_ptr<ShapeSet> set = each.lock()) set->words_[bit / 32] &= ~(1U << bit % 32);
  }
}

void ShapeSet::add(uint32_t shape_id) {
  uint16_t& bit = shape_at(shape_id).set_bit;
  if (bit == 0) {
    if (has_no_bits_left) return;
    bit = registry->shape_ids.size();
    registry->shape_ids.push_back(shape_id);
    has_no_bits_left = registry->shape_ids.size() == bit_count;
  }
  words_[bit / 32] |= 1U << bit % 32;
}

void ShapeSet::offer(const CallRecord* record) {
  if (Meaning::of(record) != meaning_ || !can_have_bit(record->receiver_shape_id())) return;
  RuntimeLock lock;
  if (record->is_valid()) add(record->receiver_shape_id());
}

void ShapeSet::offer(IvarAccess access) {
  if (access.place() != meaning_.place || access.adds_variable() || !can_have_bit(access.shape_id())) return;
  RuntimeLock lock;
  add(access.shape_id());
}

}  // namespace shinku
