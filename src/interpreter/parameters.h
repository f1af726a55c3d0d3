// The rules for matching arguments to parameters. The interpreter applies them to values as a call runs, and the JIT
// to nodes as it compiles one. Each brings a binder, which holds the arguments and fills the registers in order:
//
//   positional()              the arguments that are not keywords, as a span
//   has_keywords()            whether any are left that no parameter has taken
//   pass_keywords_as_hash()   makes them the last positional argument
//   spread_lone_array()       replaces the one positional argument by its elements, if it has any
//   put(value), put_array(span), put_other_keywords()
//                             fill the next register
//   put_keyword(name)         the same, if that keyword was given; it says whether
//   fail(error)               hears why the call is wrong
//
// The two that change the arguments return false to end the binding.
#pragma once

#include <algorithm>

#include "runtime/calls/function.h"

namespace shinku {

enum class BindingError : uint8_t { wrong_count, keywords_refused, missing_keyword, unknown_keyword };

// Whether a block with these parameters takes a lone Array apart.
inline bool spreads_lone_array(const ParametersImage& parameters) {
  int required = parameters.required + parameters.post;
  return required + parameters.optional > 1 ||
         (required == 1 && parameters.has(ParametersImage::has_rest | ParametersImage::trailing_comma));
}

inline bool accepts_count(const ParametersImage& parameters, size_t count) {
  size_t least = parameters.required + parameters.post;
  return count >= least && (count <= least + parameters.optional || parameters.has(ParametersImage::has_rest));
}

template <class Binder>
void bind_positional(const ParametersImage& parameters, Binder& binder) {
  auto given = binder.positional();
  auto take = [&](size_t count, size_t available, Value filler) {
    size_t taken = std::min(count, available);
    for (size_t index = 0; index < taken; index++) binder.put(given[index]);
    for (size_t index = taken; index < count; index++) binder.put(filler);
    given = given.subspan(taken);
  };
  auto spare = [&] { return given.size() - std::min<size_t>(given.size(), parameters.post); };
  take(parameters.required, given.size(), Value::nil());
  take(parameters.optional, spare(), Value::undefined());
  if (parameters.has(ParametersImage::has_rest)) {
    binder.put_array(given.first(spare()));
    given = given.subspan(spare());
  }
  take(parameters.post, given.size(), Value::nil());
}

template <class Binder>
bool refuse_call(Binder& binder, BindingError error) {
  binder.fail(error);
  return false;
}

template <class Binder>
bool bind_keywords(Function* function, Binder& binder) {
  const ParametersImage& parameters = function->image->parameters;
  bool lacks_one = false;
  for (const KeywordImage& keyword : parameters.keywords) {
    Result<bool> is_given = binder.put_keyword(function->unit->symbol(keyword.name));
    if (is_given.failed) return false;
    if (is_given.value) continue;
    binder.put(Value::undefined());
    lacks_one |= keyword.required != 0;
  }
  if (lacks_one) return refuse_call(binder, BindingError::missing_keyword);
  if (!parameters.has(ParametersImage::has_keyword_rest))
    return !binder.has_keywords() || refuse_call(binder, BindingError::unknown_keyword);
  // Nothing but a call can see those of `...`, so they need no empty Hash.
  if (parameters.has(ParametersImage::forwards_all) && !binder.has_keywords()) {
    binder.put(Value::nil());
  } else {
    binder.put_other_keywords();
  }
  return true;
}

// False if the call is wrong, or the binder has ended it. is_proc is for a block that is no lambda.
template <class Binder>
bool bind_parameters(Function* function, bool is_proc, Binder& binder) {
  const ParametersImage& parameters = function->image->parameters;
  bool takes_keywords = parameters.keywords.size() > 0 || parameters.has(ParametersImage::has_keyword_rest);
  if (binder.has_keywords()) {
    if (parameters.has(ParametersImage::refuses_keywords)) return refuse_call(binder, BindingError::keywords_refused);
    if (!takes_keywords && !binder.pass_keywords_as_hash()) return false;
  } else if (is_proc && binder.positional().size() == 1 && spreads_lone_array(parameters)) {
    if (!binder.spread_lone_array()) return false;
  }
  if (!is_proc && !accepts_count(parameters, binder.positional().size()))
    return refuse_call(binder, BindingError::wrong_count);
  bind_positional(parameters, binder);
  return !takes_keywords || bind_keywords(function, binder);
}

}  // namespace shinku
