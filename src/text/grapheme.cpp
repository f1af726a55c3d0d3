// Extended grapheme clusters, by the rules of Unicode Standard Annex #29.
#include <algorithm>

#include "text/unicode_tables.h"

namespace shinku {
namespace {

using unicode::tables::GraphemeClass;
using enum GraphemeClass;

GraphemeClass class_of(uint32_t code) {
  if (code - ' ' < 95) return other;
  const auto* begin = unicode::tables::grapheme_intervals;
  const auto* end = begin + unicode::tables::grapheme_interval_count;
  const auto* found = std::partition_point(begin, end, [=](auto& item) { return item.last < code; });
  return found != end && found->first <= code ? found->kind : other;
}

bool is_control(GraphemeClass kind) { return kind == cr || kind == lf || kind == control; }
bool is_extender(GraphemeClass kind) {
  return kind == extend || kind == conjunct_extend || kind == linker || kind == zwj;
}

class Cluster {
 public:
  explicit Cluster(GraphemeClass first) : last_(first), base_(first) {}

  [[nodiscard]] bool continues_with(GraphemeClass next) const {
    if (is_control(last_) || is_control(next)) return last_ == cr && next == lf;
    if (is_extender(next) || next == spacing_mark || last_ == prepend) return true;
    if (next == pictographic) return base_ == pictographic && last_ == zwj && joiners_ == 1;
    if (next == consonant) return base_ == consonant && linked_;
    if (next == regional_indicator) return last_ == regional_indicator && !flag_complete_;
    if (last_ == l) return next == l || next == v || next == lv || next == lvt;
    if (last_ == lv || last_ == v) return next == v || next == t;
    return (last_ == lvt || last_ == t) && next == t;
  }

  void add(GraphemeClass next) {
    flag_complete_ = last_ == regional_indicator;
    last_ = next;
    if (is_extender(next)) {
      if (base_ == consonant && next == extend) base_ = other;
      linked_ |= next == linker;
      joiners_ += next == zwj;
    } else {
      base_ = next;
      linked_ = false;
      joiners_ = 0;
    }
  }

 private:
  GraphemeClass last_;
  GraphemeClass base_;  // The last one that is no extender. The next two fields describe what has followed it.
  bool linked_ = false;
  size_t joiners_ = 0;
  bool flag_complete_ = false;
};

}  // namespace

size_t grapheme_cluster_length(const char* at, const char* end, EncodingId id) {
  if (!is_unicode(id)) return end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : char_length(at, end, id);
  CharLength length = precise_char_length(at, end, id);
  if (!length.is_valid()) return char_length(at, end, id);
  Cluster cluster(class_of(decode_char(at, length.bytes, id)));
  const char* next = at + length.bytes;
  for (; next < end && (length = precise_char_length(next, end, id)).is_valid(); next += length.bytes) {
    GraphemeClass kind = class_of(decode_char(next, length.bytes, id));
    if (!cluster.continues_with(kind)) break;
    cluster.add(kind);
  }
  return next - at;
}

}  // namespace shinku
