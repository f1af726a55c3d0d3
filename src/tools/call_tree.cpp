#include "tools/call_tree.h"

#include <sys/mman.h>

#include <algorithm>

#include "heap/processor.h"
#include "heap/tracer.h"
#include "jit/code_memory.h"
#include "jit/sampling.h"
#include "runtime/calls/frame.h"
#include "runtime/threads/native_stack.h"
#include "runtime/threads/thread_state.h"

namespace shinku {

namespace {

using Kind = StackEntry::Kind;

constexpr size_t most_nodes = size_t{1} << 21;
constexpr size_t most_slots = 2 * most_nodes;
constexpr size_t deepest_stack = 1024;

extern "C" const char __executable_start[], etext[];

// Only the pages that get used take memory.
template <class T>
T* reserve(size_t count) {
  void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? nullptr : static_cast<T*>(memory);
}

template <class T>
void release(T* memory, size_t count) {
  if (memory) munmap(memory, count * sizeof(T));
}

[[gnu::no_sanitize("address", "thread")]] uintptr_t word_at(uintptr_t address) {
  return *reinterpret_cast<const uintptr_t*>(address);
}

uintptr_t return_address_of(uintptr_t frame) {
  return processor::without_signature(word_at(frame + sizeof(uintptr_t)));
}

bool is_compiled(uintptr_t address) { return jit::code_memory::contains(reinterpret_cast<const void*>(address)); }

bool is_own_code(uintptr_t address) {
  const auto* code = reinterpret_cast<const char*>(address);
  return (code >= __executable_start && code < etext) || is_compiled(address);
}

// Collects the entries from the innermost outwards. Both chains of frames run up the stack, which gives their order.
class StackWalk {
 public:
  explicit StackWalk(NativePosition position) : position_(position) {}

  std::span<const StackEntry> run() {
    uintptr_t low = position_.stack_pointer;
    // The parser has a stack of its own, and a fiber switch changes the bounds first.
    if (low >= base_ || low + stack_reserve_bytes < current.stack_floor || base_ - low > main_stack_bytes()) return {};
    uintptr_t frame = position_.frame_pointer;
    if (is_compiled(position_.instruction)) add({Kind::compiled, position_.instruction, 0});
    if (is_frame_above(frame, low + sizeof(uintptr_t))) add_return(unsaved_return_address(), frame);
    while (count_ < deepest_stack) {
      if (!is_frame_above(frame, low)) frame = find_frame_above(low);
      if (frame == 0) break;
      uintptr_t caller = word_at(frame);
      low = frame + 2 * sizeof(uintptr_t);
      if (is_frame_above(caller, low)) add_return(return_address_of(frame), caller);
      frame = caller;
    }
    add_linked_below(base_);
    return {entries_, count_};
  }

 private:
  void add(StackEntry entry) {
    if (count_ < deepest_stack) entries_[count_++] = entry;
  }

  [[nodiscard]] bool is_frame_above(uintptr_t frame, uintptr_t low) const {
    return frame >= low && frame <= base_ - 2 * sizeof(uintptr_t) && frame % sizeof(uintptr_t) == 0;
  }

  // That of a function that has no frame, or none yet. It is on top of the stack, unless a register has it.
  [[nodiscard]] uintptr_t unsaved_return_address() const {
    if (position_.link == 0) return word_at(position_.stack_pointer);
    bool is_stale = is_compiled(position_.instruction) || position_.link == return_address_of(position_.frame_pointer);
    return is_stale ? 0 : position_.link;
  }

  // A C library need not keep frame pointers, which breaks the chain.
  [[nodiscard]] uintptr_t find_frame_above(uintptr_t low) const {
    for (uintptr_t frame = low; is_frame_above(frame, low); frame += sizeof(uintptr_t)) {
      if (is_frame_above(word_at(frame), frame + 1) && is_own_code(return_address_of(frame))) return frame;
    }
    return 0;
  }

  void add_return(uintptr_t address, uintptr_t frame) {
    if (!is_compiled(address)) return;
    add_linked_below(frame);
    add({Kind::compiled, address - 1, jit::owner_of_frame(reinterpret_cast<const void*>(frame))});
  }

  void add_linked_below(uintptr_t limit) {
    while (linked_ >= linked_low_ && linked_ < limit && is_frame_above(linked_ + offsetof(Frame, pc), linked_low_)) {
      uintptr_t function = word_at(linked_ + offsetof(Frame, function));
      add(function != 0 ? StackEntry{Kind::interpreted, function, word_at(linked_ + offsetof(Frame, pc))}
                        : StackEntry{Kind::builtin, word_at(linked_ + offsetof(Frame, context)), 0});
      linked_low_ = linked_ + 1;
      linked_ = word_at(linked_ + offsetof(Frame, caller));
    }
  }

  NativePosition position_;
  uintptr_t base_ = current.stack_base;
  uintptr_t linked_ = reinterpret_cast<uintptr_t>(current.frame);
  uintptr_t linked_low_ = position_.stack_pointer;
  size_t count_ = 0;
  StackEntry entries_[deepest_stack];
};

}  // namespace

CallTree::CallTree()
    : nodes_(reserve<Node>(most_nodes)),
      slots_(reserve<uint32_t>(most_slots)),
      cells_(reserve<uintptr_t>(most_nodes)) {}

CallTree::~CallTree() {
  release(nodes_, most_nodes);
  release(slots_, most_slots);
  release(cells_, most_nodes);
}

IdIndex::Place CallTree::place_of(uint32_t parent, StackEntry entry) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15;
  uint64_t hash = ((parent * odd + entry.code) * odd + entry.detail) * odd;
  return index_.find(hash >> 32,
                     [&](uint32_t node) { return nodes_[node].parent == parent && nodes_[node].entry == entry; });
}

// The index is no larger than it needs to be, as a sample's time goes into page faults and misses of the cache.
void CallTree::make_room() {
  if (2 * (node_count_ + size_t{1}) <= index_.slot_count() || index_.slot_count() == most_slots) return;
  index_.clear();
  index_ = {slots_, 2 * index_.slot_count()};
  for (uint32_t node = root + 1; node < node_count_; node++)
    place_of(nodes_[node].parent, nodes_[node].entry).fill(node);
}

uint32_t CallTree::child_of(uint32_t parent, StackEntry entry) {
  make_room();
  IdIndex::Place place = place_of(parent, entry);
  if (place.id != IdIndex::no_id) return place.id;
  if (node_count_ + 2 > most_nodes) return parent;
  uint32_t child = node_count_++;
  place.fill(child);  // Now, as `keep` may rebuild the index.
  nodes_[child] = {entry, parent, 0};
  if (entry.kind != Kind::compiled && entry.kind != Kind::activity) keep(entry.code);
  return child;
}

void CallTree::keep(uintptr_t cell) {
  make_room();
  StackEntry entry{Kind::root, cell, 0};
  IdIndex::Place place = place_of(no_parent, entry);
  if (place.id != IdIndex::no_id || node_count_ == most_nodes) return;
  place.fill(node_count_);
  nodes_[node_count_++] = {entry, no_parent, 0};
  cells_[cell_count_++] = cell;
}

void CallTree::trace(Tracer& tracer) const { tracer.visit_conservatively(cells_, cells_ + cell_count_); }

uint32_t add_own_stack(CallTree& tree, NativePosition position) {
  StackWalk walk(position);
  std::span<const StackEntry> entries = walk.run();
  uint32_t node = tree.child_of(CallTree::root, {Kind::thread, reinterpret_cast<uintptr_t>(current.thread), 0});
  for (size_t index = entries.size(); index-- > 0;) node = tree.child_of(node, entries[index]);
  return node;
}

}  // namespace shinku
