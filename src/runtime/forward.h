// The runtime's types by name alone.
#pragma once

namespace shinku {

class Tracer;
struct Array;
struct Bignum;
struct Block;
struct CallRecord;
struct Context;
struct Cref;
struct Env;
struct Frame;
struct Function;
struct FunctionImage;
struct Hash;
struct Method;
struct Module;
struct Object;
struct Proc;
struct String;
struct Unit;
struct UnitImage;
struct ValueBuffer;
struct Watchpoint;

}  // namespace shinku
