#include "jit/native/profile.h"

#include <algorithm>

#include "interpreter/operations.h"
#include "jit/builder/bytecode_facts.h"
#include "jit/native/library.h"
#include "jit/native/names.h"
#include "runtime/values/symbol.h"

namespace shinku::jit::native {

namespace {

struct Failure {
  uint64_t site;
  uint64_t count;
};

// An instruction whose sites are not empty. Its shapes follow.
struct SiteHead {
  uint64_t pc : 32;
  uint64_t is_megamorphic : 1;
  uint64_t is_filled : 1;   // Its ValueSite.
  uint64_t has_symbol : 1;  // That of its block, whose name follows the shapes.
  uint64_t shape_count : 5;
  uint64_t spread : 24;
};

struct NamedShape {
  uint64_t klass;  // Zero if `layout` is an id that never changes.
  uint64_t layout;
};

std::span<uint8_t> profile_bytes(Function* function) {
  size_t count = function->image->profile_count;
  return {reinterpret_cast<uint8_t*>(function->sites) - count, count};
}

void write_site(RecordWriter& record, Function* function, const Code* pc, Namer& namer) {
  SiteHead head{static_cast<uint64_t>(pc - function->code)};
  std::vector<NamedShape> shapes;
  auto add = [&](uint32_t shape_id) {
    if (shape_id < shapes::first_free) return shapes.push_back({0, shape_id});
    NamedShape shape{namer.name_of(shape_at(shape_id).klass), namer.name_of_layout_in(shape_id)};
    if (shape.klass != 0 && shape.layout != 0) shapes.push_back(shape);
  };
  if (auto site = find_operand<CallSite>(pc)) {
    const auto& cache = cache_at<CallCache>(function->sites, *site);
    head.is_megamorphic = is_megamorphic(cache);
    for (const CallRecord* each : records_in(cache)) add(each->receiver_shape_id());
  }
  if (auto site = find_operand<IvarSite>(pc)) {
    const auto& cache = cache_at<IvarCache>(function->sites, *site);
    head.is_megamorphic = is_megamorphic(cache);
    for (IvarAccess each : accesses_in(cache)) add(each.shape_id());
  }
  uint64_t symbol = 0;
  if (auto site = find_operand<ValueSite>(pc)) {
    Value value = function->sites[site->index];
    head.is_filled = !value.is_false();
    if (opcode_at(pc) == Opcode::call_general && value.is_fixnum()) head.spread = value.as_fixnum();
    if (opcode_at(pc) == Opcode::to_block && value.is_cell() && symbol_of_block(value.as<Block>()))
      symbol = namer.name_of(symbol_of_block(value.as<Block>()));
  }
  if (shapes.empty() && !head.is_megamorphic && !head.is_filled) return;
  head.shape_count = shapes.size();
  head.has_symbol = symbol != 0;
  record.put(head);
  for (NamedShape shape : shapes) record.put(shape);
  if (symbol != 0) record.put(symbol);
}

uint32_t find_shape(NamedShape shape) {
  if (shape.klass == 0) return shape.layout;
  Module* klass = find_named_module(shape.klass);
  return klass ? find_named_shape(klass, shape.layout, false) : 0;
}

void restore_site(RecordReader& record, Function* function, const Method* running) {
  auto head = record.take<SiteHead>();
  const Code* pc = function->code + head.pc;
  bool is_call = find_operand<CallSite>(pc).has_value();
  for (size_t index = 0; index < head.shape_count; index++) {
    if (uint32_t shape_id = find_shape(record.take<NamedShape>()))
      is_call ? expect_receiver(call_point_at(function, pc), shape_id, running) : expect_self(function, pc, shape_id);
  }
  if (head.is_megamorphic) is_call ? give_up_caching(call_point_at(function, pc)) : expect_self(function, pc, 0);
  if (!head.is_filled) return;
  uint32_t site = find_operand<ValueSite>(pc)->index;
  if (head.has_symbol) {
    store_site(function, site, symbol_proc(find_named_symbol(record.take()))->block.get());
  } else if (opcode_at(pc) != Opcode::call_general) {
    if (opcode_at(pc) != Opcode::switch_literal) fill_quietly(function, pc);
  } else if (call_point_at(function, pc).flags.has(CallFlags::splat | CallFlags::keyword_hash)) {
    function->sites[site] = Value::from_bits(function->sites[site].bits() | Value::fixnum(head.spread).bits());
  }
}

// Past the digest.
RecordReader find_profile(const Function* function) {
  Words record = find_record(profile_key(function));
  return RecordReader(record.empty() ? record : record.subspan(1));
}

}  // namespace

uint64_t profile_key(const Function* function) { return mix(key_of(function)); }

std::vector<uint64_t> write_profile(Function* function, Namer& namer) {
  Tiers* tiers = Tiers::of(function);
  restore_tiers(tiers);
  RecordWriter record{{function->unit->image->digest, tiers->is_hot}};
  std::vector<Failure> failures;
  for (auto [site, count] : tiers->failures) failures.push_back({site, count});
  record.put_list(failures);
  record.put_list(profile_bytes(function));
  for (const Code* pc = function->code; pc < function->image->code.end(); pc += info_at(pc).length)
    write_site(record, function, pc, namer);
  return std::move(record.words);
}

void restore_profile(Function* function, const Method* running) {
  if (!has_archives() || function->has(Function::restored_flag)) return;
  function->add_flag_as_reader(Function::restored_flag);
  RecordReader record = find_profile(function);
  if (record.is_done()) return;
  if (!function->sites) prepare_sites(function);
  record.take();
  record.take_list<Failure>();
  std::ranges::transform(record.take_list<uint8_t>(), profile_bytes(function), profile_bytes(function).begin(),
                         std::bit_or());
  while (!record.is_done()) restore_site(record, function, running);
}

void restore_tiers(Tiers* tiers) {
  RecordReader record = find_profile(tiers->function);
  if (record.is_done()) return;
  tiers->is_hot |= record.take() != 0;
  for (Failure each : record.take_list<Failure>()) {
    uint8_t& count = tiers->failures[each.site];
    count = std::max<uint64_t>(count, each.count);
  }
}

}  // namespace shinku::jit::native
