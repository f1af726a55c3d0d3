// The three ways in which an object gets to another Ractor: made shareable, copied or moved.
#include <utility>

#include "core/io/stream.h"
#include "core/method/method_object.h"
#include "core/module/copy.h"
#include "core/ractor/isolate.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/threads/ractor.h"
#include "runtime/threads/shareable.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

namespace {

Status prepare_opaque(Value object) {
  if (auto* proc = object.try_as<Proc>()) return make_proc_shareable(proc);
  auto* method = object.try_as<MethodObject>();
  if (method && is_shareable(method->receiver)) return success;
  return raise(ractor_classes.error, "can not make shareable object for ", TRY(inspect(object)),
               method ? " because it refers unshareable objects" : "");
}

Value make_shareable(Value root) {
  if (is_known_shareable(root)) return root;
  Hash* seen = new_identity_hash();
  for (Array* pending = array_of(root); pending->size() > 0;) {
    Value object = pending->pop();
    if (!seen->find_identical(object).is_undefined()) continue;
    seen->store_identical(object, object);
    if (is_opaque(object)) TRY(prepare_opaque(object));
    if (!object.is_frozen()) TRY(call(object, "freeze"_sym));
    if (!object.is_frozen()) return raise(ractor_classes.error, "#freeze does not freeze object correctly");
    add_parts(object, pending);
  }
  for (Hash::Pair pair : *seen) mark_shareable(pair.key.as_cell());
  return root;
}

// Whether a clone of it would have something in common with it that is not shareable.
bool has_hidden_ties(Value object) {
  if (!is_opaque(object) || object.is<Stream>()) return false;
  if (!object.is_native()) return true;
  Hold lock;
  Hold hold(object.as_cell());
  Tracer tracer;
  native_type_of(object.as_cell())->trace(object.as_cell(), tracer);
  while (!tracer.is_empty()) {
    uintptr_t entry = tracer.pop();
    if ((entry & Tracer::tags) != 0 || !is_known_shareable(Value::from_bits(entry))) return true;
  }
  return false;
}

// The descriptor and what was read ahead go along, and the original is closed.
Result<Stream*> take_over(Stream* original) {
  Hold hold(original);
  if (original->descriptor >= 0) TRY(original->flush());
  Stream* stream = Stream::create(class_of(original));
  if (original->writer) stream->writer.set(stream, TRY(take_over(original->writer)));
  original->writer.set(original, nullptr);
  stream->descriptor = std::exchange(original->descriptor, -1);
  stream->mode = original->mode;
  stream->external = original->external;
  stream->internal = original->internal;
  stream->conversion_flags = original->conversion_flags;
  stream->decoder = std::move(original->decoder);
  stream->encoder = std::move(original->encoder);
  stream->decoded.append(original->decoded.bytes());
  stream->line_number = original->line_number;
  stream->timeout_seconds = original->timeout_seconds;
  stream->input.append(original->input.bytes());
  copy_ivars(original, stream);
  return stream;
}

// Makes a second object for each unshareable one that the first reaches.
class Transfer {
 public:
  explicit Transfer(bool moves) : moves_(moves) {}

  Value run(Value root) {
    Value result = TRY(counterpart(root));
    if (!moves_) return result;
    for (Hash::Pair pair : *counterparts_) give_up(pair.key);
    return result;
  }

 private:
  Value counterpart(Value object) {
    if (is_shareable(object)) return object;
    if (Value known = counterparts_->find_identical(object); !known.is_undefined()) return known;
    TRY(check_stack());
    Value made = TRY(moves_ ? begin_move(object) : begin_copy(object));
    counterparts_->store_identical(object, made);
    TRY(replace_parts(made));
    return made;
  }

  static Value begin_copy(Value object) {
    Value copy = TRY(clone_object(object));
    return has_hidden_ties(object) ? raise(ractor_classes.error, "can not copy ", class_of(object), " object.") : copy;
  }

  // It calls none of the program's methods.
  static Value begin_move(Value object) {
    Value successor = TRY(same_contents(object));
    if (!object.is<Stream>()) copy_ivars(object.as_cell(), successor.as_cell());
    copy_singleton_class(object.as_cell(), successor.as_cell());
    if (object.is_frozen()) successor.as_cell()->freeze();
    return successor;
  }

  static Value same_contents(Value object) {
    if (auto* stream = object.try_as<Stream>()) return TRY(take_over(stream));
    auto is_a = [object](Module* klass) { return is_kind_of(object, klass); };
    // A NameError would take its receiver along.
    if (is_opaque(object) || is_a(classes.unbound_method) || is_a(classes.time) || is_a(classes.set) ||
        is_a(classes.name_error)) {
      return raise(ractor_classes.error, "can not move ", class_of(object), " object.");
    }
    if (object.is_native()) return clone_object(object);
    Value made = TRY(allocate_instance(class_of(object)));
    if (object.is<String>()) made.as<String>()->replace(object.as<String>());
    if (object.is<Array>()) made.as<Array>()->append(object.as<Array>()->elements());
    if (auto* hash = object.try_as<Hash>()) {
      made.as<Hash>()->replace(hash);
      made.as<Hash>()->fallback.set(made.as_cell(), hash->fallback);
      made.as_cell()->flags = hash->flags;
    }
    return made;
  }

  Status replace_parts(Value object) {
    for (Value name : part_variables_of(object)->elements()) {
      set_ivar(object.as_cell(), name.as_symbol(), TRY(counterpart(get_ivar_or_nil(object, name.as_symbol()))));
    }
    if (auto* array = object.try_as<Array>()) {
      for (size_t index = 0; index < array->size(); index++) array->store(index, TRY(counterpart(array->at(index))));
    }
    return object.is<Hash>() ? replace_pairs(object.as<Hash>()) : success;
  }

  Status replace_pairs(Hash* hash) {
    Hold hold(hash);
    hash->fallback.set(hash, TRY(counterpart(hash->fallback)));
    Hash* pairs = copy_hash(hash);
    hash->clear();
    for (auto [key, value] : *pairs) {
      Value new_key = TRY(counterpart(key));
      TRY(hash->store(new_key, TRY(counterpart(value))));
    }
    return success;
  }

  // It keeps its cell type and layout, since running code may count on those, but nothing of its contents.
  static void give_up(Value object) {
    claim(object.as_cell(), Access::write);
    if (object.is<String>()) object.as<String>()->resize(0);
    if (object.is<Array>()) object.as<Array>()->resize(0);
    if (auto* hash = object.try_as<Hash>()) {
      hash->clear();
      hash->set_flag(Hash::default_proc_flag, false);
      hash->fallback.set(hash, Value::nil());
    }
    for (Value name : part_variables_of(object)->elements()) set_ivar(object.as_cell(), name.as_symbol(), Value::nil());
    change_class(object.as_cell(), ractor_classes.moved_object);
    object.as_cell()->freeze();
    mark_shareable(object.as_cell());
  }

  bool moves_;
  Hash* counterparts_ = new_identity_hash();
};

Value transfer(Value object, Value moves) {
  return is_known_shareable(object) ? object : Transfer(moves.is_truthy()).run(object);
}

Value make_shareable_copy(Value object) { return make_shareable(TRY(transfer(object, Value::nil()))); }

Value ensure_shareable(Value object, Value constant_name) {
  if (is_shareable(object)) return object;
  return raise(ractor_classes.isolation_error, "cannot assign unshareable object to ", constant_name);
}

Value declare_shareable(Value object) {
  mark_shareable(object.as_cell());
  return object;
}

}  // namespace

BUILTINS {
  define_primitive(
      "shareable?", +[](Value object) { return Value::boolean(is_shareable(object)); });
  define_primitive(
      "opaque?", +[](Value object) { return Value::boolean(is_opaque(object)); });
  define_primitive("make_shareable", make_shareable);
  define_primitive("make_shareable_copy", make_shareable_copy);
  define_primitive("declare_shareable", declare_shareable);
  define_primitive("transfer_to_ractor", transfer);
  define_primitive("syntax_ensure_shareable", ensure_shareable);
}

}  // namespace shinku
