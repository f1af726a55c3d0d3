// Where instance variables lie, for the runtime, the interpreter's caches and the JIT.
#pragma once

#include <optional>

#include "runtime/objects/shape.h"

namespace shinku {

// Layouts form a tree for each number of inline slots. They are immutable and live for ever.
struct Layout {
  enum class Storage : uint8_t {
    slots,     // The inline slots, then the overflow: one variable, or a buffer of more.
    table,     // Those of the root in slots, and the rest in a Hash.
    external,  // It is no Object, and its variables are in a holder.
  };
  Layout* parent;
  Layout* root;  // What a new instance has.
  Symbol name;   // Of the last variable.
  uint16_t count;
  uint8_t inline_capacity;
  Storage storage;

  // The word of the object that holds this variable, or zero if the overflow buffer does.
  [[nodiscard]] uint32_t inline_word_of(uint32_t index) const {
    constexpr uint32_t overflow_word = sizeof(Basic) / sizeof(Value);
    if (index < inline_capacity) return overflow_word + 1 + index;
    return count == inline_capacity + 1 ? overflow_word : 0;
  }
  [[nodiscard]] std::optional<uint32_t> index_of(Symbol variable) const;
  Layout* with(Symbol variable);
};
constexpr uint32_t max_inline_slots = 125;
constexpr uint32_t max_layout_variables = 1024;

Layout* empty_layout(uint32_t inline_capacity);
Layout* range_layout();
Layout* table_layout(Layout* root);
Layout* external_layout();

// Unfrozen.
uint32_t shape_id_for(Module* klass, Layout* layout);
// The shape after adding this variable, or zero if the object should change to a table.
uint32_t shape_id_after_adding(uint32_t shape_id, Symbol name);
// Gives the class one of the ids that never change.
void assign_shape(uint32_t shape_id, Module* klass);
// For a dead class. The id is used again only after every cache has forgotten it.
void retire_shape(uint32_t shape_id);
// Finds out how many inline slots its instances need.
void prepare_instances(Module* klass);
// New instances get room for this many variables from now on.
void enlarge_instances(Module* klass, size_t variable_count);
// Whether its class has since given new instances more slots, so that few objects are likely to have it.
bool is_outgrown(uint32_t shape_id);

// How to reach one variable in objects of one shape, in one word that the collector takes for a fixnum.
class IvarAccess {
 public:
  static constexpr uint32_t absent_place = 0x7fff;
  static constexpr uint32_t overflow_place = 0x4000;

  // Empty if the variables are not in slots.
  static IvarAccess for_reading(uint32_t shape_id, Symbol name);
  // Also empty for a frozen shape.
  static IvarAccess for_writing(uint32_t shape_id, Symbol name);

  explicit IvarAccess(uint64_t bits = 0) : bits_(bits) {}
  explicit operator bool() const { return bits_ != 0; }
  [[nodiscard]] uint64_t bits() const { return bits_; }
  [[nodiscard]] uint32_t shape_id() const { return bits_ >> 40; }
  [[nodiscard]] uint32_t next_shape_id() const { return bits_ >> 16 & ((1U << shape_id_bits) - 1); }
  [[nodiscard]] uint32_t place() const { return static_cast<uint16_t>(bits_) >> 1; }
  [[nodiscard]] bool is_absent() const { return place() == absent_place; }
  [[nodiscard]] bool is_inline() const { return place() < overflow_place; }
  [[nodiscard]] bool adds_variable() const { return next_shape_id() != shape_id(); }
  // In words, from the start of the object if it is inline, or else of the overflow buffer.
  [[nodiscard]] uint32_t word_offset() const { return place() & (overflow_place - 1); }

  [[nodiscard]] Value read(Cell* object) const;
  void write(Cell* object, Value value) const;

 private:
  IvarAccess(uint32_t shape_id, uint32_t next_shape_id, std::optional<uint32_t> index);

  uint64_t bits_;
};

// The Object that holds the variables of a cell with the external layout.
Object* external_holder_of(const Cell* cell);
// The class of those holders. It has no ancestors.
extern Module* hidden_class;

}  // namespace shinku
