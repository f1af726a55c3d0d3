// Compiled code and what belongs to it. These are cells, so code is freed once nothing can call it or is running it.
#pragma once

#include <atomic>
#include <ctime>
#include <forward_list>
#include <map>
#include <memory>

#include "interpreter/calls.h"
#include "jit/back_end.h"
#include "jit/general_call.h"
#include "jit/occasion.h"
#include "runtime/values/hash.h"

namespace shinku::jit {

struct Job;
struct Tiers;

// An instruction of some function.
using Site = std::pair<Function*, uint32_t>;
// Stands for the call there, where a Site says what has failed: it often unwinds.
inline Site unwinding_at(Site call) { return {call.first, call.second | 1U << 31}; }
// The same in every process.
uint64_t key_of(Site site);

struct CompiledCode : Native<CompiledCode> {
  static constexpr Guard guard = Guard::none;

  Field<Function*> function;
  Field<Tiers*> tiers;
  Field<Array*> references;  // Every cell that the code names.
  Field<Cell*> handle;       // What watchpoints hold, so that they do not keep it alive.
  uint32_t handle_index = 0;
  uint32_t entry_pc = by_call;
  Graph::Callee expected_callee = Graph::Callee::method;
  bool is_invalid = false;
  bool is_second_tier = false;
  bool is_native = false;  // It was linked from an archive.

  std::shared_ptr<Job> job;  // Until it is installed.
  std::span<uint8_t> memory;
  uint32_t check_bytes = 0;
  uint32_t exit_offset = 0;
  std::vector<MachineCode::Call> calls;
  ExitTable exits;
  std::forward_list<GeneralCall> general_calls;
  std::forward_list<ShapeSets> shape_sets;  // Of its sites.
  std::forward_list<KeySite> key_sites;
  OriginTable origins;

  uint32_t exits_left = 0;       // Failed speculations until it is compiled again.
  uint32_t unwindings_left = 0;  // The same for exits at calls that unwind.
  std::vector<Site> failed_sites;

  std::atomic<uint32_t> sample_count = 0;  // See tier_up.h.
  std::atomic<std::clock_t> time_of_first_sample = 0;

  static CompiledCode* create(Tiers* tiers, const Occasion& occasion);
  static CompiledCode* of_frame(const uint64_t* frame_pointer) {
    return std::bit_cast<CompiledCode*>(*(frame_pointer - code_word));
  }
  ~CompiledCode();
  void trace(Tracer& tracer);

  // Null until it is installed.
  [[nodiscard]] Entry entry() const { return reinterpret_cast<Entry>(memory.data()); }
  void keep(Value value);
  void depend_on(Watchpoint* watchpoint);
  const GeneralCall* add_general_call(const CallPoint& point, uint32_t info, const ShapeSets& sets);
  // For a Symbol or a frozen String.
  KeySite* add_key_site(Value key);
  // These are false if the code cannot be used. The first takes the job's result.
  bool install();
  bool install(MachineCode& code);
  // Nothing enters it any more. Frames that are in it go on.
  void retire();

 private:
  void allow_exits();
};

// What the JIT knows of one function. An iterator is compiled once for each block that it is hot with, and those
// versions belong to the block's function.
struct Tiers : Native<Tiers> {
  static constexpr Guard guard = Guard::none;

  struct Version {
    Site entry;
    std::unique_ptr<Version> older;
    CompiledCode* code = nullptr;
    Entry call_entry = nullptr;  // For compiled callers that know the block which an iterator gets.
    uint16_t sample_count = 0;
    uint16_t compile_count = 0;
    uint8_t link_count = 0;  // The tries at native code.
    bool has_native_failed = false;
  };
  Field<Function*> function;
  std::atomic<Version*> newest;  // The list is read without the global lock.
  // How many versions have been retired with an exit here, by the Site's key.
  std::map<uint64_t, uint8_t> failures;
  bool is_iterator = false;
  bool is_next_sample_early = false;  // It is only for another try at native code.
  bool is_hot = false;                // Its versions go to the second tier.

  static Tiers* of(Function* function);
  // Those that its version belongs to.
  static Tiers* of(const Occasion& occasion) { return of(occasion.block ? occasion.block : occasion.function); }
  ~Tiers() { delete newest; }
  void trace(Tracer& tracer);

  // Null if there is none.
  Version* find(Site entry) {
    Version* version = newest;
    while (version && version->entry != entry) version = version->older.get();
    return version;
  }
  Version& find_or_add(Site entry);
};

// What code that was entered at a loop returns when it has handed its frame back.
constexpr Value frame_goes_on = Value::from_bits(Value::unwind_bits + 0x10);
constexpr Value frame_unwinds = Value::from_bits(Value::unwind_bits + 0x20);

}  // namespace shinku::jit
