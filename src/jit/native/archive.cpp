#include "jit/native/archive.h"

#include <xxhash.h>

#include <algorithm>

#include "jit/native/executable.h"

namespace shinku::jit::native {

namespace {

constexpr std::string_view magic("\x89SKT\r\n\0\0", 8);

struct Header {
  char magic[8];
  uint64_t checksum;  // Of all that follows.
  uint64_t size;
  uint64_t build;
  uint64_t row_count;
};

Header header_of(std::string_view bytes) {
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  return header;
}

uint64_t checksum_of(std::string_view bytes) { return hash_of(bytes.substr(offsetof(Header, size))); }

}  // namespace

uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

Archive::Problem Archive::check(std::string_view bytes) {
  if (!magic.starts_with(bytes.substr(0, magic.size()))) return Problem::foreign;
  if (bytes.size() < sizeof(Header)) return Problem::truncated;
  Header header = header_of(bytes);
  if (header.size > bytes.size()) return Problem::truncated;
  if (header.size < bytes.size() || header.checksum != checksum_of(bytes)) return Problem::corrupted;
  return header.build == build_identity() ? Problem::none : Problem::other_build;
}

size_t Archive::size_at(std::string_view bytes) {
  return bytes.size() >= sizeof(Header) && bytes.starts_with(magic) ? std::min(header_of(bytes).size, bytes.size()) : 0;
}

bool Archive::is_for_this_build() const { return header_of(bytes_).build == build_identity(); }

uint64_t Archive::checksum() const { return header_of(bytes_).checksum; }

std::span<const Archive::Row> Archive::rows() const {
  return {reinterpret_cast<const Row*>(bytes_.data() + sizeof(Header)), header_of(bytes_).row_count};
}

Words Archive::record(const Row& row) const {
  return {reinterpret_cast<const uint64_t*>(bytes_.data()) + row.first_word, row.word_count};
}

Words Archive::find(uint64_t key) const {
  std::span<const Row> all = rows();
  auto row = std::ranges::lower_bound(all, key, {}, &Row::key);
  return row != all.end() && row->key == key ? record(*row) : Words();
}

void ArchiveWriter::add(uint64_t key, RecordKind kind, Words record) {
  records_[key] = {kind, {record.begin(), record.end()}};
}

std::string ArchiveWriter::finish() const {
  std::string bytes(sizeof(Header) + records_.size() * sizeof(Archive::Row), '\0');
  // Each kind lies together, so that a run touches few pages of the kinds that it has little use for.
  for (RecordKind wanted : {RecordKind::name, RecordKind::code, RecordKind::profile, RecordKind::source}) {
    size_t row_offset = sizeof(Header);
    for (const auto& [key, record] : records_) {
      const auto& [kind, words] = record;
      if (kind == wanted) {
        Archive::Row row{key, static_cast<uint32_t>(bytes.size() / sizeof(uint64_t)),
                         static_cast<uint32_t>(words.size()), kind};
        std::memcpy(&bytes[row_offset], &row, sizeof row);
        bytes.append(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes());
      }
      row_offset += sizeof(Archive::Row);
    }
  }
  Header header{.size = bytes.size(), .build = build_identity(), .row_count = records_.size()};
  magic.copy(header.magic, magic.size());
  std::memcpy(bytes.data(), &header, sizeof header);
  header.checksum = checksum_of(bytes);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace shinku::jit::native
