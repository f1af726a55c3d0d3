#include "loader/recent_evals.h"

#include "runtime/parallel/runtime_lock.h"

namespace shinku {
namespace {

constexpr size_t largest_image = size_t{64} << 10;

struct Entry {
  CodeKey key;
  CompileResult* result;  // Null until it has been compiled twice.
};

Entry& entry_for(CodeKey key) {
  static constinit Entry entries[256]{};
  return entries[key[0] % std::size(entries)];
}

}  // namespace

std::optional<RecentEval> RecentEval::find(std::string_view source, const CompileOptions& options) {
  if (options.mode != CompileOptions::Mode::eval || options.coverage.any()) return std::nullopt;
  RecentEval recent;
  recent.key_ = key_of_source(key_of_options(options), source);
  return recent;
}

bool RecentEval::read(CompileResult& result) const {
  RuntimeLock lock;
  const Entry& entry = entry_for(key_);
  if (entry.key != key_ || !entry.result) return false;
  result = *entry.result;
  return true;
}

void RecentEval::write(const CompileResult& result) const {
  if (result.image.size() > largest_image) return;
  RuntimeLock lock;
  Entry& entry = entry_for(key_);
  delete entry.result;
  entry = {key_, entry.key == key_ ? new CompileResult(result) : nullptr};
}

}  // namespace shinku
