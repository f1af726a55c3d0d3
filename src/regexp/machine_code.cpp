#include "regexp/machine_code.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace shinku::regexp {
namespace {

constexpr size_t bytes_per_heat = 128;
constexpr size_t most_code_bytes = size_t{16} << 20;
// A search that needs more may be far from linear.
constexpr ptrdiff_t most_fuel_per_byte = 64;

BackEnd back_end;
size_t heat_to_compile = 1000;
std::atomic<size_t> code_bytes;

// Each program has pages of its own, so no other thread can be running what is about to become writable.
void install(const Program& program, std::span<const uint8_t> code) {
  size_t page_bytes = getpagesize();
  size_t size = (code.size() + page_bytes - 1) / page_bytes * page_bytes;
  if (code.empty() || code_bytes + size > most_code_bytes) return;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  std::ranges::copy(code, static_cast<uint8_t*>(memory));
  if (mprotect(memory, size, PROT_READ | PROT_EXEC) != 0) {
    munmap(memory, size);
    return;
  }
  back_end.publish({static_cast<uint8_t*>(memory), code.size()});
  code_bytes += program.machine_code_bytes = size;
  program.machine_code.store(memory, std::memory_order_release);
}

SubjectText text_of(const MachineSearch* search) {
  return {std::string_view(search->begin, search->end), search->program->target};
}

}  // namespace

Program::~Program() {
  delete memoizing.load();
  if (!machine_code) return;
  munmap(machine_code, machine_code_bytes);
  code_bytes -= machine_code_bytes;
}

const char* match_instruction(MachineSearch* search, const char* at, uint32_t index) {
  const Program& program = *search->program;
  const Instruction& instruction = program.code[index];
  SubjectText text = text_of(search);
  switch (instruction.op) {
    case Op::anchor: return text.is_at(Anchor(instruction.operand), instruction.flag, at) ? at : nullptr;
    case Op::back_reference: return text.match_groups(program.references[instruction.operand], search->registers, at);
    case Op::folded_text: return text.match_folded(program.foldings[instruction.operand], at);
    case Op::grapheme: return text.match_grapheme(at);
    default: return text.match_set(program.sets[instruction.operand], at);
  }
}

const char* skip_hopeless_starts(MachineSearch* search, const char* at) {
  const Program& program = *search->program;
  SubjectText text = text_of(search);
  at = text.skip_to_required(program, at, search->required);
  return at && !program.prefix.empty() ? text.find(program.prefix, at) : at;
}

void use_machine_code(BackEnd given, bool at_once) {
  back_end = given;
  if (at_once) heat_to_compile = 1;
}

// Threads may lose each other's counts, but only one compiles.
MachineEntry warm_up(const Program& program, size_t subject_bytes) {
  size_t heat = program.heat.load(std::memory_order_relaxed);
  if (heat >= heat_to_compile || !back_end.generate) return nullptr;
  heat += 1 + subject_bytes / bytes_per_heat;
  program.heat.store(heat, std::memory_order_relaxed);
  if (heat < heat_to_compile || program.was_compiled.exchange(true)) return nullptr;
  install(program, back_end.generate(program));
  return reinterpret_cast<MachineEntry>(program.machine_code.load());
}

bool may_go_on(const MachineSearch& search, const char* resumed_at) {
  ptrdiff_t spent = MachineSearch::fuel_per_check - search.fuel;
  return search.fuel < 0 && spent / most_fuel_per_byte <= search.start - resumed_at;
}

}  // namespace shinku::regexp
