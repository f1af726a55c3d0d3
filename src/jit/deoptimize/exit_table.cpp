#include "jit/deoptimize/exit_table.h"

#include <cstring>

namespace shinku::jit {

uint32_t ExitTableWriter::add_constant(uint64_t bits, std::optional<Reference::Form> form) {
  auto [known, is_new] = constants_.try_emplace({bits, form}, table_.constants.size());
  if (!is_new) return known->second;
  table_.constants.push_back(bits);
  if (form) references_.push_back({static_cast<uint32_t>(known->second * sizeof bits), *form});
  return known->second;
}

Source ExitTableWriter::source_of(const Node* value) {
  if (value->is_constant())
    return Source{Source::Kind::constant, value->is_double(), add_constant(value->immediate, form_of(value))};
  return value->is_removed ? Source{Source::Kind::object, false, value->id} : locate(value);
}

template <class Record, class Entry>
uint32_t ExitTableWriter::add_record(const Record& record, const std::vector<Entry>& entries) {
  std::string bytes(reinterpret_cast<const char*>(&record), sizeof record);
  if (!entries.empty()) bytes.append(reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Entry));
  auto [known, is_new] = records_.try_emplace(std::move(bytes), table_.words.size());
  if (is_new) {
    table_.words.resize(known->second + known->first.size() / sizeof(uint32_t));
    std::memcpy(&table_.words[known->second], known->first.data(), known->first.size());
  }
  return known->second;
}

uint32_t ExitTableWriter::add_frame(const FrameState* state) {
  ActivationRecord activation{.caller = state->caller ? add_frame(state->caller) : 0,
                              .function = add_constant(std::bit_cast<uint64_t>(state->function), Reference::Form::word),
                              .is_lambda = state->is_lambda ? 1U : 0U};
  for (size_t index = 0; index < FrameState::first_register; index++)
    activation.fixed[index] = source_of(state->values[index]);
  std::vector<Source> registers;
  registers.reserve(state->registers.size());
  for (size_t index = 0; index < state->registers.size(); index++) {
    registers.push_back(source_of(state->values[FrameState::first_register + index]));
    registers.back().register_index = state->registers[index];
  }
  return add_record(FrameRecord{add_record<ActivationRecord, Source>(activation, {}), state->pc, registers.size()},
                    registers);
}

uint32_t ExitTableWriter::add_object(const Snapshot* snapshot) {
  const Node* object = snapshot->object;
  std::vector<ObjectRecord::Entry> entries;
  entries.reserve(snapshot->fields.size());
  for (const auto& [place, value] : snapshot->fields) entries.push_back({place, source_of(value)});
  uint32_t header = add_constant(object->op == Op::copy_literal ? 0 : object->immediate, Reference::Form::header);
  return add_record(ObjectRecord{object->id, static_cast<uint32_t>(object->op), object->size, header,
                                 static_cast<uint32_t>(entries.size())},
                    entries);
}

uint32_t ExitTableWriter::add_exit(const Node* node) {
  std::vector<uint32_t> objects;
  objects.reserve(node->snapshots.size());
  for (const Snapshot* snapshot : node->snapshots) objects.push_back(add_object(snapshot));
  ExitRecord record{static_cast<uint32_t>(node->reason), static_cast<uint32_t>(objects.size()), add_frame(node->state)};
  return add_record(record, objects);
}

}  // namespace shinku::jit
