#include "jit/native/stored_version.h"

#include <algorithm>

#include "interpreter/tiering.h"
#include "jit/native/library.h"
#include "runtime/parallel/turns.h"

namespace shinku::jit::native {

uint64_t StoredVersion::key(const Occasion& occasion, bool claims_objects) {
  return mix(key_of(occasion.function), occasion.pc, occasion.callee, key_of(occasion.block), claims_objects);
}

std::vector<uint64_t> StoredVersion::write(const CompiledCode* code, Words steps,
                                           std::span<const Relocation> relocations, std::span<const StoredLink> links,
                                           const MachineCode& machine_code) {
  const ExitTable& exits = machine_code.exits;
  RecordWriter record;
  record.put(Head{code->tiers->function->unit->image->digest, code->is_second_tier,
                  static_cast<uint32_t>(machine_code.instruction_bytes),
                  static_cast<uint32_t>(machine_code.check_bytes), static_cast<uint32_t>(machine_code.exit_offset),
                  exits.first_stale_word, exits.stale_word_count});
  record.put_list(steps);
  record.put_list(machine_code.bytes);
  record.put_list(machine_code.calls);
  record.put_list(exits.words);
  record.put_list(exits.constants);
  record.put_list(relocations);
  record.put_list(links);
  return std::move(record.words);
}

// Code that claims objects is right while threads take turns too.
std::optional<StoredVersion> StoredVersion::find(const Occasion& occasion) {
  for (bool claims_objects : {false, true}) {
    Words record = claims_objects || serial_watchpoint() ? find_record(key(occasion, claims_objects)) : Words();
    if (!record.empty()) return StoredVersion(record, claims_objects);
  }
  return {};
}

const char* StoredVersion::take_steps(StepTaker& taker, CompiledCode* code) {
  std::vector<uint64_t> cells;
  for (RecordReader steps(record_.take_list<uint64_t>()); !steps.is_done();) {
    Step step = Step::read(steps);
    std::optional<uint64_t> result = taker.take(step);
    if (!result) return explain_failure(step.kind);
    Value value = Value::from_bits(*result);
    if (step.twin != 0) {
      if (*result != taker.results[step.twin]) return explain_failure(step.kind);
    } else if (gives_value(step.kind) && step.kind != StepKind::symbol) {
      if (fingerprint_of(value) != step.fingerprint) return explain_failure(step.kind);
      code->keep(value);
      if (value.is_cell()) cells.push_back(*result);
    }
    taker.results.push_back(*result);
  }
  std::ranges::sort(cells);
  return std::ranges::adjacent_find(cells) == cells.end() ? nullptr : "two objects are one";
}

const char* StoredVersion::link(CompiledCode* code, const Occasion& occasion, bool enlarges_instances) {
  StepTaker taker(code, occasion, enlarges_instances);
  if (const char* problem = take_steps(taker, code)) return problem;
  code->depend_on(untraced_watchpoint());
  if (!claims_objects_) code->depend_on(serial_watchpoint());
  code->is_second_tier = is_second_tier();

  MachineCode made{
      .instruction_bytes = head_.instruction_bytes, .check_bytes = head_.check_bytes, .exit_offset = head_.exit_offset};
  auto take_into = [this]<class T>(std::vector<T>& list) {
    auto items = record_.take_list<T>();
    list.assign(items.begin(), items.end());
  };
  take_into(made.bytes);
  take_into(made.calls);
  take_into(made.exits.words);
  take_into(made.exits.constants);
  made.exits.first_stale_word = head_.first_stale_word;
  made.exits.stale_word_count = head_.stale_word_count;
  for (Relocation each : record_.take_list<Relocation>()) {
    uint8_t* place =
        (each.is_in_exits ? reinterpret_cast<uint8_t*>(made.exits.constants.data()) : made.bytes.data()) + each.offset;
    uint64_t bits = 0;
    std::memcpy(&bits, place, Reference::size_of(each.form));
    bits += taker.results[each.step] << Reference::shift_of(each.form);
    std::memcpy(place, &bits, Reference::size_of(each.form));
  }
  for (StoredLink each : record_.take_list<StoredLink>()) {
    made.links.push_back({each.offset, taker.results[each.step] + each.addend});
    if (!code_memory::is_near(made.links.back().target)) return "a function is out of its reach";
  }
  // A profiler then counts all that was inlined as the function's own.
  made.origins = {{{occasion.function, occasion.pc == by_call ? 0 : occasion.pc, no_origin}}, {{0, 1}}};
  return code->install(made) ? nullptr : "it could not be installed";
}

}  // namespace shinku::jit::native
