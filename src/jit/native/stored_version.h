// The record of one function's native code, for one way in.
#pragma once

#include "jit/compiled_code.h"
#include "jit/native/steps.h"

namespace shinku::jit::native {

// A step's result is added to what lies there.
struct Relocation {
  uint32_t offset;
  StepIndex step;
  Reference::Form form;
  bool is_in_exits;
};

struct StoredLink {
  uint32_t offset;
  uint32_t step;
  uint32_t addend;
};

class StoredVersion {
 public:
  static uint64_t key(const Occasion& occasion, bool claims_objects);
  static std::vector<uint64_t> write(const CompiledCode* code, Words steps, std::span<const Relocation> relocations,
                                     std::span<const StoredLink> links, const MachineCode& machine_code);
  // The one that suits the threads as they are now.
  static std::optional<StoredVersion> find(const Occasion& occasion);

  [[nodiscard]] bool is_second_tier() const { return head_.is_second_tier != 0; }
  // Checks its assumptions, and installs it. Gives the reason if it cannot.
  const char* link(CompiledCode* code, const Occasion& occasion, bool enlarges_instances);

 private:
  struct Head {
    uint64_t digest;
    uint32_t is_second_tier;
    uint32_t instruction_bytes;
    uint32_t check_bytes;
    uint32_t exit_offset;
    uint32_t first_stale_word;
    uint32_t stale_word_count;
  };

  StoredVersion(Words record, bool claims_objects)
      : record_(record), head_(record_.take<Head>()), claims_objects_(claims_objects) {}
  const char* take_steps(StepTaker& taker, CompiledCode* code);

  RecordReader record_;
  Head head_;
  bool claims_objects_;
};

}  // namespace shinku::jit::native
