#include "jit/compiled_code.h"

#include <algorithm>
#include <utility>

#include "heap/world.h"
#include "interpreter/tiering.h"
#include "jit/code_memory.h"
#include "jit/compile_queue.h"
#include "jit/entries.h"
#include "jit/native/record.h"
#include "jit/reports.h"
#include "jit/sampling.h"
#include "runtime/hooks.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/thread.h"
#include "runtime/values/array.h"
#include "runtime/values/symbol.h"

namespace shinku {

namespace jit {

namespace {

// How long the interpreter then has to bring the profile up to date.
constexpr int32_t budget_after_retiring = 30;

struct Handle : Cell {
  [[nodiscard]] uint32_t index() const { return header_number(); }
};

// By their indexes.
struct Handles {
  std::unordered_map<uint32_t, CompiledCode*> targets;
  uint32_t latest_index = 0;
  std::vector<uint32_t> unpatched;  // Invalid, though frames may still be in them.
};
Handles& handles() {
  static auto* all = new Handles;
  return *all;
}

uint32_t unused_handle_index() {
  uint32_t& index = handles().latest_index;
  do index = index % ((1U << Cell::shape_id_bits) - 1) + 1;
  while (handles().targets.contains(index));
  return index;
}

bool has_loop(const Function* function) {
  for (const Code* pc = function->code; pc < function->image->code.end(); pc += info_at(pc).length) {
    if (opcode_at(pc) == Opcode::loop) return true;
  }
  return false;
}

}  // namespace

uint64_t key_of(Site site) { return native::key_of(site.first) ^ site.second * 0xd6e8feb86659fd93; }

CompiledCode* CompiledCode::create(Tiers* tiers, const Occasion& occasion) {
  CompiledCode* code = Native::create(hidden_class);
  code->function.set(code, occasion.function);
  code->entry_pc = occasion.pc;
  code->expected_callee = occasion.callee;
  code->tiers.set(code, tiers);
  code->references.set(code, new_array());
  code->handle_index = unused_handle_index();
  code->handle.set(code, heap::allocate<Handle>(CellType::bytes, code->handle_index));
  handles().targets[code->handle_index] = code;
  return code;
}

CompiledCode::~CompiledCode() {
  handles().targets.erase(handle_index);
  forget_for_sampling(this);
  code_memory::release(memory);
}

void CompiledCode::trace(Tracer& tracer) {
  tracer.visit(function);
  tracer.visit(tiers);
  tracer.visit(references);
  tracer.visit(handle);
}

void CompiledCode::keep(Value value) {
  if (value.is_cell() || (value.is_symbol() && !is_pinned(value.peek_symbol()))) references->push(value);
}

void CompiledCode::depend_on(Watchpoint* watchpoint) {
  is_invalid |= !watchpoint->is_valid();
  keep(watchpoint);  // A weak cache may be all else that holds it.
  watchpoint->add_dependent(handle);
}

const GeneralCall* CompiledCode::add_general_call(const CallPoint& point, uint32_t info, const ShapeSets& sets) {
  return &general_calls.emplace_front(GeneralCall{point.name(), {info}, point.caller(), sets, point});
}

KeySite* CompiledCode::add_key_site(Value key) {
  KeySite* site = &key_sites.emplace_front();
  if (key.is_cell()) site->code = builtin_hash(key);
  return site;
}

// Replacing code takes time in proportion to its size, and native code has no profile at hand to start from.
void CompiledCode::allow_exits() {
  constexpr size_t bytes_per_exit = 256;
  constexpr size_t bytes_per_native_exit = 16;
  constexpr size_t without_jit = 10'000;  // No better code is to come.
  size_t usual = std::max<size_t>(10, memory.size() / (is_native ? bytes_per_native_exit : bytes_per_exit));
  size_t doublings = std::clamp((tiers->find({function, entry_pc})->compile_count - 1) / 2, 0, 10);
  exits_left = (options.stress ? 2 : options.is_enabled ? usual : std::max(usual, without_jit)) << doublings;
  unwindings_left = options.stress ? exits_left : std::max(exits_left, 100U << doublings);
}

bool CompiledCode::install() {
  std::shared_ptr<Job> finished = std::move(job);
  if (!install(finished->code)) return false;
  report_compilation(this, *finished);
  return true;
}

bool CompiledCode::install(MachineCode& code) {
  if (is_invalid || code.bytes.empty()) return false;
  heap::StoppedWorld stopped;  // Its page is not executable meanwhile.
  memory = code_memory::add(code.bytes, code.links);
  if (memory.empty()) return false;
  check_bytes = code.check_bytes;
  exit_offset = code.exit_offset;
  calls = std::move(code.calls);
  calls.shrink_to_fit();
  exits = std::move(code.exits);
  exits.words.shrink_to_fit();
  exits.constants.shrink_to_fit();
  origins = std::move(code.origins);
  allow_exits();
  report_installation(this);
  return true;
}

// It does not allocate.
void CompiledCode::retire() {
  Tiers::Version* version = tiers->find({function, entry_pc});
  if (version->code != this) return;
  version->code = nullptr;
  version->has_native_failed |= is_native && (exits_left == 0 || unwindings_left == 0);
  point_known_calls_at(*version, nullptr);
  for (Site site : failed_sites) {
    uint8_t& count = tiers->failures[key_of(site)];
    count = std::min(count + 1, UINT8_MAX);
  }
  if (function->entry == entry()) function->entry = interpreting_entry(function);
  function->budget = std::min(function->budget, budget_after_retiring);
}

Tiers* Tiers::of(Function* function) {
  if (!function->tiers) {
    Tiers* tiers = create(hidden_class);
    tiers->function.set(tiers, function);
    const FunctionImage& image = *function->image;
    tiers->is_iterator =
        image.kind == FunctionKind::method && image.has(FunctionImage::uses_block) && has_loop(function);
    function->tiers.set(function, tiers);
  }
  return static_cast<Tiers*>(function->tiers.get());
}

void Tiers::trace(Tracer& tracer) {
  tracer.visit(function);
  for (const Version* version = newest; version; version = version->older.get()) {
    tracer.visit(version->entry.first);
    tracer.visit(version->code);
  }
}

Tiers::Version& Tiers::find_or_add(Site entry) {
  if (Version* known = find(entry)) return *known;
  heap::write_barrier(this, Value(entry.first).bits());
  newest = new Version{entry, std::unique_ptr<Version>(newest)};
  return *newest;
}

}  // namespace jit

void invalidate_compiled_code(Cell* handle) {
  uint32_t index = static_cast<jit::Handle*>(handle)->index();
  auto found = jit::handles().targets.find(index);
  if (found == jit::handles().targets.end() || found->second->is_invalid) return;
  found->second->is_invalid = true;
  found->second->retire();
  jit::statistics.invalidations++;
  jit::handles().unpatched.push_back(index);
}

// A frame of the code leaves when its call returns, whatever its thread or fiber, or else at its next loop edge.
void finish_invalidations() {
  jit::Handles& handles = jit::handles();
  if (handles.unpatched.empty()) return;
  heap::StoppedWorld stopped;
  for (uint32_t index : std::exchange(handles.unpatched, {})) {
    auto found = handles.targets.find(index);
    if (found == handles.targets.end() || found->second->calls.empty()) continue;
    jit::CompiledCode* code = found->second;
    jit::code_memory::Writable writable(code->memory);
    for (jit::MachineCode::Call call : code->calls) jit::force_exit_at(code->memory, call, code->exit_offset);
  }
  if (has_other_threads()) request_reload_of_all_threads();
}

}  // namespace shinku
