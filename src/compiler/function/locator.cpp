#include "compiler/function/locator.h"

#include "compiler/compilation.h"

namespace shinku::compiler {

void Locator::point_at(Node node) {
  code_.set_line(unit_.source.line(node));
  note_origin({node, true});
}

void Locator::point_at_part(Node part) {
  Node whole = innermost_node_;
  if (whole.is(PM_CALL_NODE)) {
    point_at_call(whole);
  } else {
    point_at(whole.is(PM_ARRAY_NODE) || whole.is(PM_HASH_NODE) ? whole : part);
  }
  note_origin({part, true});
}

void Locator::note_origin(Origin origin) {
  const std::optional<SpotRequest>& request = unit_.options.spot;
  if (!request || request->function_index != scope_.function_index) return;
  if (request->pc == no_index ? origin.node.get() == node_.get() : code_.pc() <= request->pc) unit_.spot = origin;
}

void Locator::point_at_call(Node node) {
  const uint8_t* message = node.is(PM_CALL_NODE) ? node.as<pm_call_node_t>().message_loc.start : nullptr;
  code_.set_line(unit_.source.point(message ? message : node->location.start).line);
  note_origin({node});
}

}  // namespace shinku::compiler
