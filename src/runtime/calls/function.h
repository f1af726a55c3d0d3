// Compiled code at run time: a Unit for each image, and a Function for each of its bodies that has been needed.
#pragma once

#include "bytecode/image.h"
#include "runtime/calls/call_info.h"

namespace shinku {

struct Unit : CellOf<CellType::unit> {
  enum : uint8_t { main_script_flag = 1 };
  const UnitImage* image;
  Symbol* symbols;  // By name index, interned at first use.
  Field<ValueBuffer*> functions;
  Field<String*> path;       // As backtraces show it.
  Field<String*> real_path;  // For __dir__ and require_relative. Null for an eval or -e.
  // For an eval: the function that it was called from, which gives backtraces their label.
  Field<Function*> evaluated_in;
  Field<String*> source;  // Only under RubyVM.keep_script_lines.

  Symbol symbol(uint32_t name_index);
  Function* function(uint32_t function_index);
  // Makes the frozen object that a literal stands for.
  Value literal(uint32_t literal_index);
};
// For an image that lives as long as the process.
Unit* new_unit(const UnitImage* image);
// Copies the image into the heap.
Unit* new_unit(std::span<const uint8_t> image);

// What a Block runs. Native code has a static one.
struct Executable : Cell {
  Entry entry;
};

struct FunctionTiers;

struct Function : CellOf<CellType::function, Executable> {
  enum : uint8_t { ruby2_keywords_flag = 1, primitive_flag = 2, counted_flag = 4, restored_flag = 8 };
  static constexpr uint8_t code_marks = 0x70;
  const FunctionImage* image;
  const Code* code;
  // The side vector, made at the first call: caches from here up and then the plan of its updates, and profile bytes
  // below.
  Value* sites;
  // The CallInfo bits for which arguments are simply copied, or none if the parameters are not that simple.
  uint32_t simple_call;
  int32_t budget;  // Calls and loop edges left until the JIT takes a look.
  uint16_t register_count;
  uint16_t local_count;
  uint16_t image_flags;
  uint16_t env_slot_count;
  uint32_t index;
  Field<Unit*> unit;
  Field<Cell*> tiers;  // The JIT's own.

  [[nodiscard]] bool is_core() const { return (image_flags & FunctionImage::core) != 0; }
  [[nodiscard]] bool has_env() const { return (image_flags & FunctionImage::has_env) != 0; }
  [[nodiscard]] bool walks_objects() const { return (image_flags & FunctionImage::walks_objects) != 0; }
  // No symbol if it has none.
  [[nodiscard]] Symbol name() const;
  // The variable that a name in this function stands for: hidden, in the core library.
  [[nodiscard]] Symbol ivar_name(uint32_t name_index) const;
};

// The variables of a scope that blocks or bindings can reach.
struct Env : CellOf<CellType::env> {
  enum : uint8_t {
    lambda_flag = 1,    // `return` stops here.
    finished_flag = 2,  // Its frame is gone. Kept only if the function catches returns.
  };
  Field<Env*> parent;
  Field<Function*> function;
  // These two only in the outermost Env. The block may be on a stack until a Proc or Binding holds the chain.
  Field<Block*> block;
  Field<Cell*> specials;

  Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  void store(size_t slot, Value value) {
    heap::write_barrier(this, value.bits());
    slots()[slot] = value;
  }
  // Which of the scope's block literals may break now, if any.
  [[nodiscard]] bool is_break_target_of(const Function* literal) const { return header_number() == break_key(literal); }
  void open_for_break(const Function* literal) { set_header_number(break_key(literal)); }
  void close_for_break() { set_header_number(0); }
  static uint32_t break_key(const Function* literal) { return literal->index + 1; }

  Env* outermost() {
    Env* env = this;
    while (env->parent) env = env->parent;
    return env;
  }
};
Env* new_env(Function* function, Env* parent);

// `interpret`, or a way into it that suits the function.
Entry interpreting_entry(const Function* function);
// Runs a file, a class body or an eval. env is the function's own, from new_env; with null it makes one if it needs
// one.
Value run_function(Function* function, Value self, Context* context, Env* env = nullptr);

}  // namespace shinku
