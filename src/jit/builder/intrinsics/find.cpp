// Finding a builtin's intrinsic, and those of the methods that pass their arguments on.
#include <algorithm>

#include "jit/builder/intrinsics/intrinsic.h"

namespace shinku::jit {

namespace {

// By the id of each name.
const std::unordered_multimap<uint32_t, const Intrinsic*>& intrinsics() {
  static auto* by_name = new std::unordered_multimap<uint32_t, const Intrinsic*>;
  if (!by_name->empty()) return *by_name;
  for (auto table : {number_intrinsics, collection_intrinsics, object_intrinsics, syntax_intrinsics}) {
    for (const Intrinsic& each : table) {
      for (size_t start = 0, end = 0; start < each.names.size(); start = end + 1) {
        end = std::min(each.names.find(' ', start), each.names.size());
        by_name->emplace(intern(each.names.substr(start, end - start)).id, &each);
      }
    }
  }
  return *by_name;
}

Case find_intrinsic(Builder& builder, const Module* owner, Method* method, const Call& call) {
  if (call.keywords) return {};
  for (auto [entry, end] = intrinsics().equal_range(method->original_name.id); entry != end; entry++) {
    const Intrinsic& each = *entry->second;
    if ((each.owner ? classes.*each.owner : nullptr) != owner || each.argument_count != call.arguments.size()) continue;
    if (call.block != builder.no_block() && !each.takes_block) return {};
    if (each.changes_receiver && (call.shape_id == 0 || (call.shape_id & 1) != 0)) return {};
    return [&builder, &call, method, &each] {
      if (each.changes_receiver) builder.claim_receiver(call, Access::write);
      return each.build(builder, {call, method});
    };
  }
  return {};
}

Case intrinsic_for_new(Builder& b, const Call& call) {
  Module* metaclass = shape_at(call.shape_id).klass;
  auto* klass = metaclass->is_singleton() ? metaclass->attached->try_as<Module>() : nullptr;
  bool is_plain = klass && klass->allocator == allocate_object && klass->instance_shape_id != 0;
  if (!is_plain && klass != classes.array) return {};
  uint32_t shape_id = is_plain ? klass->instance_shape_id : shapes::array;
  CallRecord* initialize = b.lookup(shape_id, "initialize"_sym);
  // What is left of `new` could not start again once the object exists.
  bool is_direct =
      initialize && (initialize->method->kind == MethodKind::ruby || initialize->method->kind == MethodKind::builtin);
  if (!is_direct) return {};
  return [=, &b, &call] {
    Call initialization = call;
    initialization.shape_id = shape_id;
    initialization.receiver = initialization.replacement =
        is_plain ? b.allocate(header_bits(klass->instance_type, shape_id),
                              sizeof(Object) + klass->instance_slots * sizeof(Value))
                 : b.make_array({});
    b.invoke(initialize->method, initialization);
    return initialization.receiver;
  };
}

Case call_by_name(Builder& b, uint32_t shape_id, Symbol name, Call call, bool must_be_public) {
  CallRecord* record = shape_id != 0 ? b.lookup(shape_id, name) : nullptr;
  // Unlike `send`, `public_send` has a frame, which only an attribute's reader cannot see.
  if (!record || (must_be_public && (!record->is_public || record->method->kind != MethodKind::attr_reader))) return {};
  return [&b, record, call = std::move(call)] { return b.invoke(record->method, call); };
}

Case intrinsic_for_send(Builder& b, const Call& call, bool must_be_public) {
  if (call.arguments.size() <= (call.keywords ? call.keywords->size() : 0)) return {};
  if (!call.arguments[0]->is_constant() || call.arguments[0]->type != types::symbol) return {};
  Call sent = call;
  sent.arguments.erase(sent.arguments.begin());
  return call_by_name(b, call.shape_id, value_of(call.arguments[0]).as_symbol(), sent, must_be_public);
}

Case intrinsic_for_not_equal(Builder& b, const Call& call) {
  CallRecord* equal = call.shape_id != 0 && !call.keywords ? b.lookup(call.shape_id, "=="_sym) : nullptr;
  if (!equal || equal->method->kind != MethodKind::builtin) return {};
  Case compare = find_intrinsic(b, equal->method->defined_in, equal->method, call);
  if (!compare) return {};
  return [&b, compare] {
    Node* is_equal = compare();
    return is_equal ? b.test(!has_type(is_equal, types::truthy)) : nullptr;
  };
}

Case intrinsic_for_proc_call(Builder& b, const Call& call) {
  return [&b, &call] {
    Node* block = call.receiver->op == Op::block_to_proc ? call.receiver->inputs[0]
                                                         : b.fixed_field(call.receiver, places::proc_block);
    b.require(!has_type(block, types::false_value));
    return b.invoke_block(block, call);
  };
}

}  // namespace

Case intrinsic_for(Builder& builder, Method* method, const Call& call) {
  Module* owner = method->defined_in;
  Symbol name = method->original_name;
  if (!method->is_core() || !owner) return {};
  // A module function has a copy in the singleton class.
  if (owner->is_singleton() && owner->attached.get() == classes.math) owner = classes.math;
  if (call.replacement) return name == "initialize"_sym ? find_intrinsic(builder, owner, method, call) : Case();
  if (method->entry == call_proc) return intrinsic_for_proc_call(builder, call);
  if (owner == classes.class_class && name == "new"_sym)
    return call.shape_id != 0 ? intrinsic_for_new(builder, call) : Case();
  if ((owner == classes.kernel && name == "send"_sym) || (owner == classes.basic_object && name == "__send__"_sym))
    return intrinsic_for_send(builder, call, false);
  if (owner == classes.kernel && name == "public_send"_sym) return intrinsic_for_send(builder, call, true);
  if (owner == classes.basic_object && name == "!="_sym) return intrinsic_for_not_equal(builder, call);
  return find_intrinsic(builder, owner, method, call);
}

Case intrinsic_for_primitive(Builder& builder, Method* primitive, const Call& call) {
  return find_intrinsic(builder, nullptr, primitive, call);
}

}  // namespace shinku::jit
