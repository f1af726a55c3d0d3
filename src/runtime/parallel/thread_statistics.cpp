// Each sample under the lock is charged to the last reason for taking it, which is also why threads run one at a time
// if they do.
#include "runtime/parallel/thread_statistics.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "runtime/calls/frame.h"
#include "runtime/calls/function.h"
#include "runtime/modules/module.h"
#include "runtime/modules/variables.h"
#include "runtime/objects/object.h"
#include "runtime/values/string.h"
#include "runtime/values/symbol.h"

namespace shinku::thread_statistics {

namespace {

constexpr size_t most_rows = 10;

struct Tally {
  std::mutex mutex;
  std::string subject = "(starting up)";
  std::string line;
  size_t samples = 0;
  size_t locked_samples = 0;
  std::map<std::string, size_t> by_subject;
  std::map<std::string, size_t> by_line;
};

Tally& tally() {
  static auto* all = new Tally;
  return *all;
}

// Names and paths are frozen, so reading them waits for nobody.
std::string name_of(const Module* module) {
  while (module && !module->name) module = module->superclass;
  return module ? std::string(module->name->bytes()) : "(anonymous module)";
}

std::string describe(const Cell* object) {
  if (auto* global = Value(object).try_as<Global>()) return std::string(text_of(global->name));
  if (object->type == CellType::env) return "(variables of a block)";
  if (auto* module = Value(object).try_as<Module>()) return "(variables of " + name_of(module) + ")";
  return name_of(class_of(object));
}

std::string describe(CodePlace place) {
  if (place.pc == CodePlace::running) {
    FrameView frame = user_frame();
    place = {frame.function, frame.pc};
  }
  if (!place.function) return "";
  const String* path = place.function->unit->path;
  return std::string(path->data, path->length) + ":" + std::to_string(place.function->image->line_at(place.pc));
}

void set_cause(std::string subject, std::string line) {
  std::lock_guard lock(tally().mutex);
  tally().subject = std::move(subject);
  tally().line = std::move(line);
}

std::string percent(size_t samples) {
  return std::to_string((samples * 100 + tally().samples / 2) / tally().samples) + "%";
}

std::string table(const std::string& title, const std::map<std::string, size_t>& counts) {
  using Row = std::pair<std::string, size_t>;
  std::vector<Row> rows(counts.begin(), counts.end());
  std::ranges::stable_sort(rows, std::greater(), &Row::second);
  rows.resize(std::min(rows.size(), most_rows));
  std::string text = rows.empty() ? "" : title + "\n";
  for (const auto& [name, samples] : rows) {
    std::string share = percent(samples);
    text.append(6 - share.size(), ' ').append(share).append("  ").append(name).append("\n");
  }
  return text;
}

}  // namespace

void record_cause(const Cell* object, CodePlace place) {
  set_cause(object ? describe(object) : "(extensions, starting and waking threads)", describe(place));
}

void note_running_alone() {
  if (thread_options.keeps_statistics) set_cause("(loading and defining)", describe(CodePlace{}));
}

void sample(bool is_under_lock) {
  Tally& all = tally();
  std::lock_guard lock(all.mutex);
  all.samples++;
  if (!is_under_lock) return;
  all.locked_samples++;
  all.by_subject[all.subject]++;
  if (!all.line.empty()) all.by_line[all.line]++;
}

std::string report() {
  Tally& all = tally();
  std::lock_guard lock(all.mutex);
  if (all.samples == 0) return "Threads: no two had work at the same time\n";
  return "Threads: " + percent(all.locked_samples) + " under the lock, of the time when several had work (" +
         std::to_string(all.samples) + " samples)\n" + table("By class", all.by_subject) +
         table("By line", all.by_line);
}

}  // namespace shinku::thread_statistics
