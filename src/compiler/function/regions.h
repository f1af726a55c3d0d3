// The loops and exception handlers that enclose the code being emitted. It also writes the table of handlers.
#pragma once

#include <optional>

#include "compiler/function/assembler.h"
#include "compiler/function/registers.h"
#include "compiler/tree.h"

namespace shinku::compiler {

// A construct that a jump may target, or must clean up after as it leaves.
struct Region {
  enum Kind : uint8_t { loop, retry, rescue, ensure, restore_error };
  Kind kind;
  Label next_label = {};
  Label break_label = {};
  Label restart_label = {};
  Destination result = Destination::discarded;
  Node ensure_clause = nullptr;  // With none, the clean-up unlocks the register below the handler's.
  Reg handler_register = 0;
  uint32_t open_since = 0;
  std::vector<std::pair<uint32_t, uint32_t>> ranges = {};  // What the handler covers.
};

class Regions {
 public:
  explicit Regions(Assembler& code) : code_(code) {}

  // A region that a jump has closed may be opened again. Its handler then skips the code in between.
  void open(Region region);
  void open_handler(Region::Kind kind, Reg handler_register, Node ensure_clause = nullptr);
  Region close();
  // The code of the closed region's handler starts here. Until finish_error_scope, every way out restores $!.
  void start_handler(const Region& region);
  void finish_error_scope();

  // The outermost region is at depth 0.
  [[nodiscard]] size_t depth() const { return regions_.size(); }
  [[nodiscard]] const Region& at(size_t depth) const { return regions_[depth]; }
  std::optional<size_t> innermost(Region::Kind kind);
  // Null unless the innermost region is a loop.
  [[nodiscard]] const Region* current_loop() const {
    return !regions_.empty() && regions_.back().kind == Region::loop ? &regions_.back() : nullptr;
  }
  // From here on, the current loop's `next` and `redo` go to this label.
  void redirect_loop(Label label) { regions_.back().next_label = regions_.back().restart_label = label; }

  // Where `redo` goes in a block, outside any loop.
  [[nodiscard]] std::optional<Label> block_redo() const { return block_redo_; }
  void set_block_redo(Label label) { block_redo_ = label; }

 private:
  Assembler& code_;
  std::vector<Region> regions_;
  std::optional<Label> block_redo_;
};

}  // namespace shinku::compiler
