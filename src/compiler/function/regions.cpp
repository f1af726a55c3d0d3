#include "compiler/function/regions.h"

#include <utility>

namespace shinku::compiler {

static bool has_handler(const Region& region) { return region.kind >= Region::rescue; }

std::optional<size_t> Regions::innermost(Region::Kind kind) {
  for (size_t index = regions_.size(); index-- > 0;) {
    if (regions_[index].kind == kind) return index;
  }
  return std::nullopt;
}

void Regions::open_handler(Region::Kind kind, Reg handler_register, Node ensure_clause) {
  open({.kind = kind, .ensure_clause = ensure_clause, .handler_register = handler_register});
}

void Regions::open(Region region) {
  region.open_since = code_.pc();
  regions_.push_back(std::move(region));
}

Region Regions::close() {
  Region region = std::move(regions_.back());
  regions_.pop_back();
  if (region.kind == Region::restore_error) code_.flush_events();  // A rescue clause's entry is known by lying inside.
  if (has_handler(region) && region.open_since < code_.pc()) region.ranges.emplace_back(region.open_since, code_.pc());
  return region;
}

void Regions::start_handler(const Region& region) {
  HandlerKind kind = region.kind == Region::rescue ? HandlerKind::rescue : HandlerKind::ensure;
  for (auto [start, end] : region.ranges) {
    code_.add_handler({start, end, code_.pc(), static_cast<uint16_t>(region.handler_register), kind});
    code_.mark_reachable();
  }
  open_handler(Region::restore_error, region.handler_register + 1);
}

void Regions::finish_error_scope() {
  Region region = close();
  for (auto [start, end] : region.ranges) {
    code_.add_handler({start, end, 0, static_cast<uint16_t>(region.handler_register), HandlerKind::restore_error});
  }
}

}  // namespace shinku::compiler
