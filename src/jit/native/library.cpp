#include "jit/native/library.h"

#include <algorithm>
#include <atomic>

#include "jit/reports.h"
#include "runtime/parallel/runtime_lock.h"

namespace shinku::jit::native {

namespace {

struct Entry {
  std::string copy;
  Archive archive;
  const Entry* earlier;
};

constinit std::atomic<const Entry*> latest;

}  // namespace

void add_archive(std::string_view bytes, bool is_lasting) {
  RuntimeLock lock;
  for (const Entry* entry = latest; entry; entry = entry->earlier) {
    if (entry->archive.checksum() == Archive(bytes).checksum()) return;
  }
  if (!Archive(bytes).is_for_this_build()) return report_code_of_other_build();
  auto* entry = new Entry{is_lasting ? std::string() : std::string(bytes), Archive(bytes), latest};
  if (!is_lasting) entry->archive = Archive(entry->copy);
  latest = entry;
}

bool has_archives() { return latest != nullptr; }

Words find_record(uint64_t key) {
  for (const Entry* entry = latest; entry; entry = entry->earlier) {
    if (Words record = entry->archive.find(key); !record.empty()) return record;
  }
  return {};
}

}  // namespace shinku::jit::native
