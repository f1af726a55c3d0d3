// Taking a C method's arguments apart.
#include "capi/frame.h"
#include "runtime/calls/block.h"
#include "runtime/calls/builtin.h"
#include "runtime/values/array.h"
#include "runtime/values/hash.h"
#include "text/ascii.h"

using namespace shinku;
using namespace shinku::capi;

namespace {

// "21*1:&" is two required, one optional, the rest, one trailing, the keywords and the block.
struct Signature {
  int leading, optional;
  bool has_rest;
  int trailing;
  bool has_keywords, has_block;
};

Signature parse_signature(const char* format) {
  const char* at = format;
  auto digit = [&] { return ascii::is_digit(*at) ? *at++ - '0' : 0; };
  auto sign = [&](char wanted) { return *at == wanted && *at++; };
  Signature signature{digit(), digit(), sign('*'), digit(), sign(':'), sign('&')};
  if (*at != '\0') rb_fatal("bad scan arg format: %s", format);
  return signature;
}

int scan(int mode, int argc, const VALUE* argv, const char* format, va_list targets) {
  Signature signature = parse_signature(format);
  Value keywords = nil;
  bool takes_last = mode != RB_SCAN_ARGS_PASS_CALLED_KEYWORDS || invocation().has_keywords;
  if (signature.has_keywords && takes_last && argc > 0 && argv[argc - 1].is<Hash>())
    keywords = copy_hash(argv[--argc].as<Hash>());
  int required = signature.leading + signature.trailing;
  int most = signature.has_rest ? UNLIMITED_ARGUMENTS : required + signature.optional;
  if (argc < required || (!signature.has_rest && argc > most)) rb_error_arity(argc, required, most);

  auto store = [&](Value value) {
    if (VALUE* target = va_arg(targets, VALUE*)) *target = value;
  };
  const VALUE* trailing = argv + argc - signature.trailing;
  for (int count = signature.leading + signature.optional; count > 0; count--) store(argv < trailing ? *argv++ : nil);
  if (signature.has_rest) store(new_array(values_of(trailing - argv, argv)));
  for (Value value : values_of(signature.trailing, trailing)) store(value);
  if (signature.has_keywords) store(keywords);
  if (signature.has_block) store(proc_or_nil(invocation().block));
  return argc;
}

}  // namespace

int rb_keyword_given_p() { return invocation().has_keywords; }

int rb_scan_args(int argc, const VALUE* argv, const char* format, ...) {
  va_list targets;
  va_start(targets, format);
  int count = scan(RB_SCAN_ARGS_PASS_CALLED_KEYWORDS, argc, argv, format, targets);
  va_end(targets);
  return count;
}

int rb_scan_args_kw(int keywords, int argc, const VALUE* argv, const char* format, ...) {
  va_list targets;
  va_start(targets, format);
  int count = scan(keywords, argc, argv, format, targets);
  va_end(targets);
  return count;
}

// A negative `optional` is -1 - count, and allows other keywords. With `values`, those found are taken out of the Hash.
int rb_get_kwargs(VALUE keywords, const ID* names, int required, int optional, VALUE* values) {
  Hash* given = keywords.is_nil() ? new_hash() : values ? as_hash(keywords) : copy_hash(as_hash(keywords));
  Array* missing = nullptr;
  int found = 0;
  for (int index = 0; index < required + (optional < 0 ? -1 - optional : optional); index++) {
    Symbol name = names[index];
    Value value = given->find_identical(name);
    if (values) values[index] = value;
    if (!value.is_undefined()) {
      given->remove_identical(name);
      found++;
    } else if (index < required) {
      (missing ? missing : missing = new_array())->push(name);
    }
  }
  if (missing) propagate(raise_keyword_error("missing", missing));
  if (optional >= 0) ok(take_keywords(given, {}, nullptr));
  return found;
}

// Returns the entries whose keys are Symbols, and leaves the others. Either may be false for none.
VALUE rb_extract_keywords(VALUE* hash) {
  Hash* whole = as_hash(*hash);
  Hash* parts[2] = {nullptr, whole->size() == 0 ? whole : nullptr};
  for (auto [key, value] : *whole) {
    Hash*& part = parts[key.is_symbol()];
    if (!part) part = new_hash();
    ok(part->store(key, value));
  }
  *hash = parts[0];
  return parts[1];
}

int rb_opts_exception_p(VALUE keywords, int fallback) {
  ID name = "exception"_sym;
  VALUE value;
  if (rb_get_kwargs(keywords, &name, 0, 1, &value) == 0) return fallback;
  if (value.is_true() || value.is_false()) return value.is_true();
  fail(classes.argument_error, "expected true or false as exception: ", rb_inspect(value));
}
