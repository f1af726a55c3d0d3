// How one process tells another which Symbol, module or layout it means. A name is a record, whose key is the hash of
// its contents. Keys are even, and zero stands for none.
//
// A module's name is only a guess at which one is meant. Code checks all that it assumes of the one that is found.
#pragma once

#include <unordered_map>

#include "jit/native/archive.h"
#include "jit/native/vocabulary.h"
#include "runtime/modules/module.h"
#include "runtime/objects/layout.h"

namespace shinku::jit::native {

// The first word of a name. The next two are as the comments say.
enum class NameKind : uint8_t {
  symbol,         // Its encoding and text.
  builtin,        // Its index among builtin_modules.
  constant,       // The module that has it, and its Symbol.
  singleton,      // The module whose singleton class it is, or none for that of the main object.
  unnamed_class,  // Its superclass, and its index among unnamed_subclasses.
  unnamed_singleton,
  empty_layout,   // The number of inline slots.
  longer_layout,  // The layout before, and the Symbol that it adds.
  table_layout,   // Its root.
  range_layout,
  external_layout,
};

inline std::span<Module* const> builtin_modules() { return {&classes.none, sizeof classes / sizeof classes.none}; }
// The direct ones, oldest first. Singleton classes are those of objects other than modules.
std::vector<Module*> unnamed_subclasses(const Module* superclass, bool are_singletons);

// Gives zero for what has no name that another run would know, or one that may be data.
class Namer {
 public:
  Namer(ArchiveWriter& archive, const Vocabulary& vocabulary) : archive_(archive), vocabulary_(vocabulary) {}

  uint64_t name_of(Symbol symbol);
  uint64_t name_of(Module* module);
  // The name of its layout, plus one if it is frozen.
  uint64_t name_of_layout_in(uint32_t shape_id);

  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

 private:
  uint64_t add(const RecordWriter& name);
  uint64_t add(NameKind kind, uint64_t first = 0, uint64_t second = 0);
  uint64_t spell(Symbol symbol);
  uint64_t describe(Module* module);
  uint64_t describe_by_path(const Module* module);
  uint64_t describe(const Layout* layout);
  template <class Described>
  uint64_t remembered(Described* described);

  ArchiveWriter& archive_;
  const Vocabulary& vocabulary_;
  std::unordered_map<const void*, uint64_t> known_;
};

// These find nothing, and a later try may, if what is named does not exist yet. They run no Ruby.
Symbol find_named_symbol(uint64_t name);
Module* find_named_module(uint64_t name);
// Zero also if the class has yet to learn that its instances need this many slots, unless `enlarges`.
uint32_t find_named_shape(Module* klass, uint64_t layout_name, bool enlarges);

}  // namespace shinku::jit::native
