// Methods, the lexical scope that they were written in, and the tables that hold them.
#pragma once

#include "runtime/calls/call_info.h"

namespace shinku {

enum class Visibility : uint8_t { public_method, protected_method, private_method };

// One level of lexical scope.
struct Cref : CellOf<CellType::cref> {
  enum : uint8_t {
    from_block_eval = 1,  // Pushed by instance_eval or class_eval with a block. Constants and class variables skip it.
    module_function = 2,
  };
  Field<Cref*> parent;    // Null at the top level.
  Field<Module*> module;  // Null in an instance_eval until the singleton class is needed.
  Field<Value> instance;  // The receiver of that instance_eval.
  // Active refinements: a refined module to an Array of its refinements, the latest first. Null if there are none.
  Field<Hash*> refinements;
  Visibility default_visibility;
};
// It starts with the parent's refinements.
Cref* new_cref(Cref* parent, Module* module);

// What running code knows beside self and its variables.
struct Context : Cell {
  Field<Method*> method;  // Null outside any method.
  Field<Cref*> cref;
};
Context* new_context(Method* method, Cref* cref);

enum class MethodKind : uint8_t {
  ruby,         // payload: the Function.
  builtin,      // native: the C++ function.
  attr_reader,  // payload: the variable's name.
  attr_writer,
  block,      // From define_method. payload: a heap Block, flagged lambda.
  inherited,  // Only changes the visibility of an ancestor's method. Lookup returns a copy of that one.
  undefined,  // From undef_method. Lookup returns null.
};

// A Method is the Context of its own body. Once in a table it never changes: redefine a copy instead.
struct Method : CellOf<CellType::method, Context> {
  enum : uint8_t {
    core_flag = 1,       // Part of the core library, whether C++ or Ruby.
    frameless_flag = 2,  // A builtin that is hidden from backtraces.
    aliased_flag = 4,    // Redefining it gives no warning, since an alias keeps it.
  };
  Entry entry;  // Unless kind is ruby.
  Field<Value> payload;
  Field<Module*> owner;       // Whose table it is in.
  Field<Module*> defined_in;  // Where super goes on from. It differs from owner for an alias.
  void (*native)();
  Symbol name;
  Symbol original_name;
  int16_t arity;          // Of a builtin.
  uint16_t traits_index;  // See builtin_traits.h.
  MethodKind kind;
  Visibility visibility;
  uint8_t occurrence;  // Which one this is, if defined_in is among the receiver's ancestors more than once.

  [[nodiscard]] bool is_core() const { return has(core_flag); }
  // The word that holds the current entry, which the JIT may change.
  [[nodiscard]] const Entry* entry_word() const;
  // The body of a ruby or block method, or null.
  [[nodiscard]] Function* function() const;
};

// All are public and have no owner yet.
Method* new_ruby_method(Symbol name, Function* function, Cref* cref);
Method* new_attribute_method(Symbol name, MethodKind kind, Symbol variable);
Method* new_block_method(Symbol name, Block* block);
Method* new_marker_method(Symbol name, MethodKind kind);
Method* copy_method(const Method* method);

// These invalidate what was cached, and call no hooks. install_method sets owner, and defined_in unless it is set.
void install_method(Module* module, Method* method);
void uninstall_method(Module* module, Symbol name);
// Tells the caches that a refinement of module defines this name.
void note_refined_method(Module* module, Symbol name);

// The entry in this module's own table, markers included, or null.
Method* own_method(Module* module, Symbol name);
// The method that instances have, or null.
Method* find_method(Module* module, Symbol name);
// The same, as code in this lexical scope sees it. cref may be null.
Method* find_refined_method(Module* module, Symbol name, Cref* cref);
// What super in current calls for a receiver of this class, or null.
Method* find_super_method(Module* klass, const Method* current, Cref* cref = nullptr);
// Whether the receiver's method of this name is the core library's.
bool has_core_method(Value receiver, Symbol name);

}  // namespace shinku
