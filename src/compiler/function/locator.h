// Says which node the next instructions stand for. That gives them their line, and answers a SpotRequest.
#pragma once

#include "compiler/compilation.h"
#include "compiler/function/assembler.h"

namespace shinku::compiler {

class Locator {
 public:
  Locator(Compilation& unit, Assembler& code, Node function, const Scope& scope)
      : unit_(unit), code_(code), node_(function), scope_(scope) {}

  void point_at(Node node);
  // A call has the line of its method's name.
  void point_at_call(Node node);
  // For the conversion of an element or argument, which has the line of the literal or call.
  void point_at_part(Node part);
  // Leaves the line as it is.
  void note_origin(Origin origin);

  // The walk reports the node that it is in. `enter` returns the one to give to `leave`.
  Node enter(Node node) { return std::exchange(innermost_node_, node); }
  void leave(Node outer) { innermost_node_ = outer; }

 private:
  Compilation& unit_;
  Assembler& code_;
  Node node_;
  const Scope& scope_;
  Node innermost_node_;
};

}  // namespace shinku::compiler
