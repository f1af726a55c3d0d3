// Escape analysis. The fields of an object that does not escape become SSA values, and each exit that can reach the
// object gets a snapshot of them. An object that is loaded back out of another waits for the next run of this pass.
#include <algorithm>
#include <utility>

#include "jit/ir/graph.h"
#include "jit/passes/passes.h"

namespace shinku::jit {

namespace {

// An Array, a Proc or a String.
bool is_made_of_inputs(const Node* node) {
  return node->op == Op::new_array || node->op == Op::block_to_proc || node->op == Op::copy_literal ||
         node->op == Op::new_char;
}

struct Candidate {
  Node* node;
  bool escapes = false;
  std::vector<Place> places;  // Those that anything touches. Their values are numbered from first_field.
  std::vector<Place> loaded;
  size_t first_field = 0;
  Candidate* previous = nullptr;  // The nearest removed one that is always made before it.
  Snapshot* latest = nullptr;
  const Node* described_at = nullptr;

  size_t field_of(Place place) {
    size_t index = std::ranges::find(places, place) - places.begin();
    if (index == places.size()) places.push_back(place);
    return first_field + index;
  }
  [[nodiscard]] bool is_opaque() const { return is_made_of_inputs(node); }
};

bool is_load(const Node* node) { return node->op == Op::load || node->op == Op::load_fixed; }

class AllocationRemover {
 public:
  explicit AllocationRemover(Graph& graph) : graph_(graph), candidate_of_(graph.node_count()) {}

  void run() {
    find_escapes();
    for (Candidate& each : candidates_) {
      if (each.escapes) candidate_of_[each.node->id] = nullptr;
      each.node->is_removed = !each.escapes;
    }
    if (std::ranges::all_of(candidates_, &Candidate::escapes)) return;
    last_made_.resize(graph_.blocks.size());
    fields_at_end_.resize(graph_.blocks.size());
    loop_phis_.resize(graph_.blocks.size());
    for (BasicBlock* block : graph_.blocks) rewrite(block);
    graph_.apply_replacements();
  }

 private:
  struct Containment {
    Candidate* inner;
    Candidate* outer;
    Place place;
  };

  Candidate* candidate(const Node* node) const {
    return node->id < candidate_of_.size() ? candidate_of_[node->id] : nullptr;
  }

  void note_use(const Node* user, size_t position, Candidate* used) {
    if (user->op == Op::claim && position == 0) return;
    if (position == 0 && !used->is_opaque() && (is_load(user) || user->op == Op::store || names_shape(user->test))) {
      used->field_of(names_shape(user->test) ? shape_place : user->place());
      if (is_load(user)) used->loaded.push_back(user->place());
      return;
    }
    Candidate* outer = user->op == Op::store ? candidate(user->inputs[0]) : candidate(user);
    if (outer && outer->is_opaque() != (user->op == Op::store)) {
      containments_.push_back({used, outer, user->op == Op::store ? user->place() : Place{}});
    } else {
      used->escapes = true;
    }
  }

  void find_escapes() {
    for (const BasicBlock* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        if ((!node->is_allocation() && !is_made_of_inputs(node)) || node->is_pinned) continue;
        candidate_of_[node->id] = &candidates_.emplace_back(Candidate{node});
      }
    }
    for (const BasicBlock* block : graph_.blocks) {
      for (const auto* list : {&block->phis, &block->nodes}) {
        for (const Node* node : *list) {
          for (size_t position = 0; position < node->inputs.size(); position++) {
            if (Candidate* used = candidate(node->inputs[position])) note_use(node, position, used);
          }
        }
      }
    }
    for (bool has_spread = true; std::exchange(has_spread, false);) {
      for (auto [inner, outer, place] : containments_) {
        // Any other kind of field may become a phi, which would be a use.
        bool stays_inside =
            !outer->escapes && place.kind == Place::Kind::fixed && std::ranges::count(outer->loaded, place) == 0;
        if (!inner->escapes && !stays_inside) inner->escapes = has_spread = true;
      }
    }
  }

  Node* initial_value(const Node* allocation, Place place) {
    if (!place.holds_integer()) return graph_.boolean(false);
    if (place == shape_place) return graph_.shape_id(std::bit_cast<Cell>(allocation->immediate).shape_id);
    uint64_t header = static_cast<uint64_t>(allocation->immediate) >> (place.offset * 8);
    return graph_.fixnum(static_cast<int64_t>(header & ((uint64_t{1} << place.byte_count() * 8) - 1)));
  }

  Snapshot* snapshot_of(Candidate& object) {
    Snapshot now{object.node, {}};
    if (object.is_opaque()) {
      for (Node* input : object.node->inputs) now.fields.emplace_back(Place{}, resolved(input));
    }
    for (size_t index = 0; index < object.places.size(); index++) {
      now.fields.emplace_back(object.places[index], fields_[object.first_field + index]);
    }
    if (!object.latest || object.latest->fields != now.fields) object.latest = graph_.new_snapshot(std::move(now));
    return object.latest;
  }

  void describe_objects(Node* node) {
    size_t next = node->snapshots.size();
    std::vector<Candidate*> found;
    auto note = [&](Node* value) {
      Candidate* object = candidate(resolved(value));
      if (object && std::exchange(object->described_at, node) != node) found.push_back(object);
    };
    node->for_each_exit_value(note);
    for (size_t index = 0; index < found.size(); index++) {
      node->snapshots.push_back(snapshot_of(*found[index]));
      for (auto& field : node->snapshots[next++]->fields) note(field.second);
    }
  }

  // False if the node is no longer needed.
  bool rewrite(Node* node) {
    for (Node*& input : node->inputs) input = resolved(input);
    if (Candidate* made = candidate(node)) {
      made->previous = std::exchange(last_made_[node->block->index], made);
      made->first_field = fields_.size();
      for (Place place : made->places) fields_.push_back(initial_value(node, place));
      return false;
    }
    if (node->state) describe_objects(node);
    Candidate* object = node->inputs.empty() ? nullptr : candidate(node->inputs[0]);
    if (!object) return true;
    if (node->op == Op::claim) return false;
    if (names_shape(node->test)) {
      // Only `freeze` makes an object frozen after its allocation, and that is a call.
      int64_t frozen_bit = node->test == Test::has_layout ? object->node->immediate & 1 : 0;
      node->inputs = {fields_[object->field_of(shape_place)], graph_.shape_id(node->immediate | frozen_bit)};
      node->test = Test::equal;
      node->immediate = 0;
      return true;
    }
    Node*& field = fields_[object->field_of(node->place())];
    if (is_load(node)) {
      node->replacement = field;
    } else {
      field = node->inputs[1];
    }
    return false;
  }

  static Type phi_type(Place place) { return place.holds_integer() ? types::fixnum : types::any; }

  void join(BasicBlock* block) {
    for (Candidate* object = last_made_[block->index]; object; object = object->previous) {
      for (size_t index = 0; index < object->places.size(); index++) {
        size_t field = object->first_field + index;
        auto differs = [&](const BasicBlock* from) { return fields_at_end_[from->index][field] != fields_[field]; };
        if (std::ranges::none_of(block->predecessors, differs)) continue;
        std::vector<Node*> values;
        for (const BasicBlock* from : block->predecessors) values.push_back(fields_at_end_[from->index][field]);
        fields_[field] = graph_.new_phi(block, phi_type(object->places[index]), std::move(values));
      }
    }
  }

  void open_loop(BasicBlock* header) {
    auto& phis = loop_phis_[header->index];
    for (size_t index = header->index; index <= header->predecessors[1]->index; index++) {
      for (const Node* node : graph_.blocks[index]->nodes) {
        Candidate* object = node->op == Op::store ? candidate(node->inputs[0]) : nullptr;
        if (!object || object->node->block->index >= header->index || !node->block->is_in_loop(header)) continue;
        size_t field = object->field_of(node->place());
        if (std::ranges::count(phis, field, &std::pair<size_t, Node*>::first) != 0) continue;
        fields_[field] = graph_.new_phi(header, phi_type(node->place()), {fields_[field], fields_[field]});
        phis.emplace_back(field, fields_[field]);
      }
    }
  }

  // A block has the fields of only those objects that are made on every path to it. Other branches reuse their numbers.
  void inherit_fields(const BasicBlock* block) {
    last_made_[block->index] = last_made_[block->dominator->index];
    fields_ = fields_at_end_[block->predecessors[0]->index];
    fields_.resize(fields_at_end_[block->dominator->index].size());
  }

  void rewrite(BasicBlock* block) {
    if (block->dominator) inherit_fields(block);
    if (block->is_loop_header()) {
      open_loop(block);
    } else if (block->predecessors.size() > 1) {
      join(block);
    }
    std::erase_if(block->nodes, [&](Node* node) { return !rewrite(node); });
    if (block->successors.size() == 1 && block->successors[0]->index <= block->index) {
      for (auto [field, phi] : loop_phis_[block->successors[0]->index]) phi->inputs[1] = fields_[field];
    }
    fields_at_end_[block->index] = fields_;
  }

  Graph& graph_;
  std::deque<Candidate> candidates_;
  std::vector<Candidate*> candidate_of_;
  std::vector<Candidate*> last_made_;  // By block.
  std::vector<Containment> containments_;
  std::vector<Node*> fields_;
  std::vector<std::vector<Node*>> fields_at_end_;
  std::vector<std::vector<std::pair<size_t, Node*>>> loop_phis_;
};

}  // namespace

void remove_allocations(Graph& graph) { AllocationRemover(graph).run(); }

}  // namespace shinku::jit
