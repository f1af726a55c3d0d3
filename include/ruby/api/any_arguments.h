/* What C++ needs to pass functions: older code casts them to ANYARGS, and an overloaded one is chosen by its arity. */
#pragma once

#ifdef __cplusplus
extern "C++" {

typedef VALUE (*shinku_any_callback)(ANYARGS);

template <class Function, class Result>
Function shinku_retype(Result (*given)(ANYARGS)) {
  return reinterpret_cast<Function>(reinterpret_cast<shinku_any_function>(given));
}

template <int Arity, class... Arguments>
struct shinku_method_type : shinku_method_type<Arity - 1, VALUE, Arguments...> {};
template <class... Arguments>
struct shinku_method_type<0, Arguments...> {
  typedef VALUE (*type)(VALUE, Arguments...);
};
template <>
struct shinku_method_type<-1> {
  typedef VALUE (*type)(int, VALUE*, VALUE);
};
template <>
struct shinku_method_type<-2> : shinku_method_type<1> {};

template <int Arity>
shinku_method_function shinku_method(typename shinku_method_type<Arity>::type function) {
  return reinterpret_cast<shinku_method_function>(reinterpret_cast<shinku_any_function>(function));
}
template <int Arity, class Function>
shinku_method_function shinku_method(Function function) {
  return (shinku_method_function)(shinku_any_function)function;
}

inline VALUE rb_rescue(shinku_any_callback body, VALUE argument, shinku_any_callback handler, VALUE handler_argument) {
  return rb_rescue(shinku_retype<VALUE (*)(VALUE)>(body), argument, shinku_retype<VALUE (*)(VALUE, VALUE)>(handler),
                   handler_argument);
}
inline VALUE rb_ensure(shinku_any_callback body, VALUE argument, shinku_any_callback cleanup, VALUE cleanup_argument) {
  return rb_ensure(shinku_retype<VALUE (*)(VALUE)>(body), argument, shinku_retype<VALUE (*)(VALUE)>(cleanup),
                   cleanup_argument);
}
inline VALUE rb_catch(const char* tag, shinku_any_callback body, VALUE data) {
  return rb_catch(tag, shinku_retype<rb_block_call_func_t>(body), data);
}
inline VALUE rb_proc_new(shinku_any_callback body, VALUE data) {
  return rb_proc_new(shinku_retype<rb_block_call_func_t>(body), data);
}
/* As a template, it leaves a null block to the function itself. */
template <class Result>
VALUE rb_block_call(VALUE receiver, ID name, int argc, const VALUE* argv, Result (*block)(ANYARGS), VALUE data) {
  return rb_block_call(receiver, name, argc, argv, shinku_retype<rb_block_call_func_t>(block), data);
}
inline VALUE rb_thread_create(shinku_any_callback body, void* data) {
  return rb_thread_create(shinku_retype<VALUE (*)(void*)>(body), data);
}
inline void rb_hash_foreach(VALUE hash, int (*visit)(ANYARGS), VALUE data) {
  rb_hash_foreach(hash, shinku_retype<int (*)(VALUE, VALUE, VALUE)>(visit), data);
}
}
#endif
