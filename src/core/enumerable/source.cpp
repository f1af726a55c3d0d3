// What is known of an Enumerable's `each`, so that loops over it can do without splats, or without calling it at all.
#include <algorithm>

#include "core/method/method_object.h"
#include "core/regexp/searcher.h"
#include "core/regexp/source.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/call.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"

namespace shinku {

// The class that the method comes from, or null unless it is the core library's own of that name.
static Module* core_owner(Value receiver, Symbol name) {
  Method* method = find_method(dispatch_class_of(receiver), name);
  if (!method || !method->is_core() || method->visibility != Visibility::public_method) return nullptr;
  return method->original_name == name ? method->defined_in.get() : nullptr;
}

template <class T>
static bool is_among(T wanted, std::initializer_list<T> all) {
  return std::ranges::find(all, wanted) != all.end();
}

// What is known of how a method yields.
struct Yielding {
  int count = 0;  // Of values at a time, or zero if that is not known.
  bool ignores_answers = false;
};

static Yielding yielding_of(Value receiver, Symbol name, int depth = 0) {
  constexpr int deepest_chain = 100;
  Module* owner = core_owner(receiver, name);
  if (!owner) return {};
  if (name == "each"_sym && owner == classes.enumerator) {
    if (get_ivar_or_nil(receiver, "stage"_sym).is_truthy()) return {1, true};
    Value method = get_ivar_or_nil(receiver, "method"_sym);
    if (!method.is_symbol() || get_ivar_or_nil(receiver, "generator"_sym).is_truthy() || depth > deepest_chain)
      return {};
    return yielding_of(get_ivar_or_nil(receiver, "receiver"_sym), method.as_symbol(), depth + 1);
  }
  if (is_among(owner, {classes.array, classes.range, classes.set, classes.integer, classes.string})) {
    if (name == "each"_sym || owner == classes.integer || text_of(name).starts_with("each_")) return {1, true};
    return {!is_among(name, {"sort"_sym, "sort!"_sym, "min"_sym, "max"_sym, "minmax"_sym, "zip"_sym}), false};
  }
  if (name == "each"_sym) return {owner == classes.hash || owner == classes.struct_class, true};
  if (is_among(name, {"each_with_index"_sym, "with_index"_sym})) return {2, false};
  if (is_among(name, {"each_slice"_sym, "each_cons"_sym})) {
    return {1, depth <= deepest_chain && yielding_of(receiver, "each"_sym, depth + 1).ignores_answers};
  }
  return {is_among(name, {"each_key"_sym, "each_value"_sym, "step"_sym}), true};
}

static Value yield_count(Value source) { return Value::fixnum(yielding_of(source, "each"_sym).count); }

static Value is_plain_source(Value source) {
  Yielding yielding = yielding_of(source, "each"_sym);
  return Value::boolean(yielding.count == 1 && yielding.ignores_answers);
}

static Value is_plain_array(Value source) {
  return Value::boolean(source.is<Array>() && core_owner(source, "each"_sym) == classes.array);
}

static Value is_plain_hash(Value source) {
  return Value::boolean(source.has_type(CellType::hash) && core_owner(source, "each"_sym) == classes.hash);
}

// If `each` only counts up through fixnums, as for `1..n` and `n.times`: the number that it stops short of.
static Value counting_limit(Value source) {
  if (auto* range = source.try_as<Range>()) {
    if (!range->begin->is_fixnum() || !range->end->is_fixnum() || range->end->as_fixnum() == fixnum_max ||
        core_owner(source, "each"_sym) != classes.range) {
      return Value::nil();
    }
    return Value::fixnum(range->end->as_fixnum() + !range->exclude_end->is_truthy());
  }
  if (dispatch_class_of(source) != classes.enumerator || get_ivar(source, "method"_sym) != "times"_sym) {
    return Value::nil();
  }
  Value count = get_ivar(source, "receiver"_sym);
  bool counts = count.is_fixnum() && !get_ivar_or_nil(source, "arguments"_sym).is_truthy() &&
                core_owner(count, "times"_sym) && core_owner(source, "each"_sym);
  return counts ? count : Value::nil();
}

static Value counting_start(Value source) { return source.is<Range>() ? source.as<Range>()->begin : Value::fixnum(0); }

// Which loop of Primitive.each_yield suits it: a name, the limit of a count, or nil if nothing is known.
static Value source_kind(Value source) {
  Module* owner = core_owner(source, "each"_sym);
  if (!owner) return Value::nil();
  if (owner == classes.array && source.is<Array>()) return "array"_sym;
  if (owner == classes.hash && source.is<Hash>()) return "hash"_sym;
  if (owner == classes.set) return "set"_sym;
  if (Value limit = counting_limit(source); !limit.is_nil()) return limit;
  int count = yielding_of(source, "each"_sym).count;
  return count == 1 ? "singles"_sym : count == 2 ? "twos"_sym : Value::nil();
}

static Value has_method(Value object, ToSymbol name) {
  return Value::boolean(find_method(dispatch_class_of(object), name) != nullptr);
}

static Value block_arity(Block* block) { return Value::fixnum(arity_of(block)); }

// How many parameters a block has that is no lambda and has only required ones. Otherwise zero.
static Value plain_parameter_count(Block* block) {
  if (!block || block->is_lambda() || !block->function()) return Value::fixnum(0);
  const ParametersImage& parameters = block->function()->image->parameters;
  bool is_plain = parameters.positional_registers() == parameters.required && parameters.keywords.size() == 0 &&
                  !parameters.has(ParametersImage::has_keyword_rest);
  return Value::fixnum(is_plain ? parameters.required : 0);
}

// Whether the block would take a pair apart, and so can be given its halves.
static Value spreads_pair(Value accepts_lambda, Block* block) {
  if (block->is_lambda()) return Value::boolean(accepts_lambda.is_truthy() && arity_of(block) > 1);
  Function* function = block->function();
  if (!function) return Value::boolean(false);
  if (function->image->parameters.required > 1) return Value::boolean(true);
  return Value::boolean(block->proc && function->is_core() && arity_of(block) > 1);  // As Enumerable#map passes.
}

static Value is_lambda(Value /*self*/, Block* block) { return Value::boolean(block && block->is_lambda()); }

// Yields one value. If that is an Array, a lambda takes it apart as any other block would.
static Value yield_spread(Value element, Block* block) {
  if (!block->is_lambda() || !block->function() || !element.is<Array>()) return yield(block, element);
  const ParametersImage& parameters = block->function()->image->parameters;
  size_t least = parameters.required + parameters.post;
  size_t named = least + parameters.optional;
  bool has_rest = parameters.has(ParametersImage::has_rest);
  if (named + has_rest < 2) return yield(block, element);
  Array* values = new_array(element.as<Array>()->elements());
  values->resize(std::max(least, has_rest ? values->size() : std::min(named, values->size())));
  return call_block(block, make_arguments(values->elements()));
}

// The name by which the core method that asks was called, of its several.
static Value called_name(Value) {
  Symbol name;
  walk_frames([&](const FrameView& view) {
    Method* method = view.context ? view.context->method.get() : nullptr;
    if (method && view.function) name = method->name;
    return !name;
  });
  return name;
}

static Value call_public(Value receiver, ToSymbol name, Value argument) {
  Value slots[] = {receiver, argument};
  return send(receiver, name, {slots, {1}}, nullptr, {.flags = 0});
}

// Reaches a private method too, and needs no __send__.
static Value call_method(Value receiver, ToSymbol name, Value arguments, Value keywords, Block* block) {
  Value slot = receiver;
  if (!arguments.is<Array>() && keywords.is_nil()) return send(receiver, name, {&slot, {0}}, block);
  Values positional = arguments.is<Array>() ? arguments.as<Array>()->elements() : Values();
  Hash* copy = keywords.is<Hash>() ? copy_hash(keywords.as<Hash>()) : nullptr;
  return send(receiver, name, make_arguments(positional, copy), block);
}

// The scope whose $~ a method sets from within its blocks, where the innermost may be that of a program's `each`: where
// this block was written, or else the caller's.
static Value scope_for_matches(Value /*self*/, Block* block) {
  return Value::cell_or_nil(block ? home_of_specials(block->env) : home_of_specials());
}

// pattern === element, with $~ set in such a scope.
static Value case_match_in(Value scope, Value pattern, Value element) {
  if (!pattern.is<Regexp>() || !has_core_method(pattern, "==="_sym)) return call(pattern, "==="_sym, element);
  String* subject = TRY(try_coerce_to_operand(element));
  Value match = subject ? TRY(search_regexp(pattern.as<Regexp>(), subject)) : Value::nil();
  set_special(scope.try_as<Env>(), Special::last_match, match);
  return match;
}

BUILTINS {
  define_primitive("scope_for_matches", scope_for_matches);
  define_primitive("case_match_in", case_match_in);
  define_primitive("yield_count", yield_count);
  define_primitive("plain_source?", is_plain_source);
  define_primitive("plain_array?", is_plain_array);
  define_primitive("plain_hash?", is_plain_hash);
  define_primitive("source_kind", source_kind);
  define_primitive("counting_limit", counting_limit);
  define_primitive("counting_start", counting_start);
  define_primitive("has_method?", has_method);
  define_primitive("block_arity", block_arity);
  define_primitive("plain_parameter_count", plain_parameter_count);
  define_primitive("lambda_given?", is_lambda, {Intrinsic::lambda_given});
  define_primitive("yield_spread", yield_spread);
  define_primitive("spreads_pair?", spreads_pair, {Intrinsic::spreads_pair});
  define_primitive("called_name", called_name);
  define_primitive("call_public", call_public);
  define_primitive("call_method", call_method);
}

}  // namespace shinku
