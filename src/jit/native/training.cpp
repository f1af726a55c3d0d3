#include "jit/native/training.h"

#include <pthread.h>

#include <set>

#include "heap/collector.h"
#include "interpreter/tiering.h"
#include "jit/builder/build.h"
#include "jit/compile_queue.h"
#include "jit/native/library.h"
#include "jit/native/names.h"
#include "jit/native/profile.h"
#include "jit/native/recorder.h"
#include "jit/native/stored_version.h"
#include "jit/reports.h"
#include "runtime/parallel/runtime_lock.h"
#include "runtime/parallel/turns.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/thread.h"
#include "runtime/values/string.h"

namespace shinku::jit::native {

namespace {

struct Training {
  std::map<std::tuple<Function*, uint32_t, Function*>, Occasion> occasions;
  std::vector<std::pair<Unit*, uint64_t>> sources;
  bool has_had_threads = false;
};

Training* training;

void trace_training(Tracer& tracer) {
  for (const auto& [way, each] : training->occasions) {
    for (const Cell* cell :
         std::initializer_list<const Cell*>{each.function, each.block, each.scope, each.block_scope, each.running})
      tracer.visit(cell);
  }
  for (auto [unit, hash] : training->sources) tracer.visit(unit);
}

// A loop needs code of its own only if it ran long enough to be compiled.
bool is_wanted(const Occasion& occasion) {
  if (occasion.pc == by_call) return true;
  return Tiers::of(occasion)->find_or_add({occasion.function, occasion.pc}).compile_count > 0;
}

class Lesson {
 public:
  explicit Lesson(ArchiveWriter& archive) : archive_(archive), namer_(archive, vocabulary_) {}

  void compile(const Occasion& occasion, bool claims_objects) {
    Tiers* tiers = Tiers::of(occasion);
    restore_tiers(tiers);
    CompiledCode* code = CompiledCode::create(tiers, occasion);
    code->is_second_tier = tiers->is_hot;
    Recorder recorder(code, occasion, namer_);
    Job job{.owner = code};
    build_graph(*job.graph, {code, occasion, false, claims_objects, &recorder});
    if (!recorder.problem()) job.run();
    std::vector<uint64_t> record = recorder.finish(job.code);
    report_training(occasion, recorder.problem());
    if (record.empty()) return;
    archive_.add(StoredVersion::key(occasion, claims_objects), RecordKind::code, record);
    std::vector<Function*> functions = recorder.activations();
    if (occasion.block && occasion.block->sites) functions.push_back(occasion.block);
    for (Function* function : functions) {
      if (!profiled_.insert(key_of(function)).second) continue;
      restore_profile(function, nullptr);
      archive_.add(profile_key(function), RecordKind::profile, write_profile(function, namer_));
    }
  }

 private:
  ArchiveWriter& archive_;
  Vocabulary vocabulary_;
  Namer namer_;
  std::set<uint64_t> profiled_;
};

// Returns the digests that these files had before, and no longer have.
std::set<uint64_t> add_sources(ArchiveWriter& archive) {
  std::set<uint64_t> outdated;
  for (auto [unit, hash] : training->sources) {
    if (!unit->real_path) continue;
    uint64_t key = hash_of(unit->real_path->bytes());
    if (Words earlier = find_record(key); !earlier.empty()) outdated.insert(earlier[0]);
    RecordWriter record{{unit->image->digest, hash}};
    record.put_list(unit->real_path->bytes());
    archive.add(key, RecordKind::source, record.words);
  }
  for (auto [unit, hash] : training->sources) outdated.erase(unit->image->digest);
  return outdated;
}

}  // namespace

void start_training() {
  training = new Training;
  heap::add_roots(trace_training);
  pthread_atfork(nullptr, nullptr, [] { training->occasions.clear(); });
}

bool is_training() { return training != nullptr; }

void note_occasion(const Occasion& occasion) {
  training->has_had_threads |= has_other_threads();
  training->occasions.insert_or_assign({occasion.function, occasion.pc, occasion.block}, occasion);
  FunctionKind kind = occasion.function->image->kind;
  if (occasion.pc == by_call || (kind != FunctionKind::method && kind != FunctionKind::block)) return;
  training->occasions.try_emplace({occasion.function, by_call, occasion.block}, occasion.as_call());
}

void note_source(Unit* unit, std::string_view source) {
  RuntimeLock lock;
  training->sources.emplace_back(unit, hash_of(source));
}

bool has_learned() { return !training->occasions.empty(); }

std::string finish_training(std::string_view earlier) {
  ArchiveWriter archive;
  Lesson lesson(archive);
  RuntimeLock lock;
  if (!earlier.empty()) add_archive(earlier);
  std::set<uint64_t> outdated = add_sources(archive);
  if (!ractors_exist) {
    // Where threads have taken turns, they may run in parallel another time.
    bool is_serial = serial_watchpoint() != nullptr;
    for (const auto& [way, occasion] : training->occasions) {
      if (!is_wanted(occasion)) continue;
      if (is_serial) lesson.compile(occasion, false);
      if (!is_serial || training->has_had_threads) lesson.compile(occasion, true);
    }
  }
  if (earlier.empty()) return archive.finish();
  Archive old(earlier);
  for (const Archive::Row& row : old.rows()) {
    if (archive.has(row.key) || (row.kind != RecordKind::name && outdated.contains(old.record(row)[0]))) continue;
    archive.add(row.key, row.kind, old.record(row));
  }
  return archive.finish();
}

std::vector<Source> sources_in(const Archive& archive) {
  std::vector<Source> sources;
  for (const Archive::Row& row : archive.rows()) {
    if (row.kind != RecordKind::source) continue;
    RecordReader record(archive.record(row).subspan(1));
    uint64_t hash = record.take();
    sources.push_back({record.take_text(), hash});
  }
  return sources;
}

std::string without_sources(const Archive& archive) {
  ArchiveWriter rest;
  for (const Archive::Row& row : archive.rows()) {
    if (row.kind != RecordKind::source) rest.add(row.key, row.kind, archive.record(row));
  }
  return rest.finish();
}

}  // namespace shinku::jit::native
