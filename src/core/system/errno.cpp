// The classes in Errno: one for each error number, under every name that the number has.
#include <cstring>

#include "core/encoding/encoding.h"
#include "core/system/system_call.h"
#include "runtime/modules/variables.h"

namespace shinku {

// The first name of a number names its class.
static constexpr NamedNumber error_names[] = {{"NOERROR", 0},
                                              SAME_NAME(EPERM),
                                              SAME_NAME(ENOENT),
                                              SAME_NAME(ESRCH),
                                              SAME_NAME(EINTR),
                                              SAME_NAME(EIO),
                                              SAME_NAME(ENXIO),
                                              SAME_NAME(E2BIG),
                                              SAME_NAME(ENOEXEC),
                                              SAME_NAME(EBADF),
                                              SAME_NAME(ECHILD),
                                              SAME_NAME(EAGAIN),
                                              SAME_NAME(EWOULDBLOCK),
                                              SAME_NAME(ENOMEM),
                                              SAME_NAME(EACCES),
                                              SAME_NAME(EFAULT),
                                              SAME_NAME(ENOTBLK),
                                              SAME_NAME(EBUSY),
                                              SAME_NAME(EEXIST),
                                              SAME_NAME(EXDEV),
                                              SAME_NAME(ENODEV),
                                              SAME_NAME(ENOTDIR),
                                              SAME_NAME(EISDIR),
                                              SAME_NAME(EINVAL),
                                              SAME_NAME(ENFILE),
                                              SAME_NAME(EMFILE),
                                              SAME_NAME(ENOTTY),
                                              SAME_NAME(ETXTBSY),
                                              SAME_NAME(EFBIG),
                                              SAME_NAME(ENOSPC),
                                              SAME_NAME(ESPIPE),
                                              SAME_NAME(EROFS),
                                              SAME_NAME(EMLINK),
                                              SAME_NAME(EPIPE),
                                              SAME_NAME(EDOM),
                                              SAME_NAME(ERANGE),
                                              SAME_NAME(EDEADLK),
                                              SAME_NAME(EDEADLOCK),
                                              SAME_NAME(ENAMETOOLONG),
                                              SAME_NAME(ENOLCK),
                                              SAME_NAME(ENOSYS),
                                              SAME_NAME(ENOTEMPTY),
                                              SAME_NAME(ELOOP),
                                              SAME_NAME(ENOMSG),
                                              SAME_NAME(EIDRM),
                                              SAME_NAME(ECHRNG),
                                              SAME_NAME(EL2NSYNC),
                                              SAME_NAME(EL3HLT),
                                              SAME_NAME(EL3RST),
                                              SAME_NAME(ELNRNG),
                                              SAME_NAME(EUNATCH),
                                              SAME_NAME(ENOCSI),
                                              SAME_NAME(EL2HLT),
                                              SAME_NAME(EBADE),
                                              SAME_NAME(EBADR),
                                              SAME_NAME(EXFULL),
                                              SAME_NAME(ENOANO),
                                              SAME_NAME(EBADRQC),
                                              SAME_NAME(EBADSLT),
                                              SAME_NAME(EBFONT),
                                              SAME_NAME(ENOSTR),
                                              SAME_NAME(ENODATA),
                                              SAME_NAME(ETIME),
                                              SAME_NAME(ENOSR),
                                              SAME_NAME(ENONET),
                                              SAME_NAME(ENOPKG),
                                              SAME_NAME(EREMOTE),
                                              SAME_NAME(ENOLINK),
                                              SAME_NAME(EADV),
                                              SAME_NAME(ESRMNT),
                                              SAME_NAME(ECOMM),
                                              SAME_NAME(EPROTO),
                                              SAME_NAME(EMULTIHOP),
                                              SAME_NAME(EDOTDOT),
                                              SAME_NAME(EBADMSG),
                                              SAME_NAME(EOVERFLOW),
                                              SAME_NAME(ENOTUNIQ),
                                              SAME_NAME(EBADFD),
                                              SAME_NAME(EREMCHG),
                                              SAME_NAME(ELIBACC),
                                              SAME_NAME(ELIBBAD),
                                              SAME_NAME(ELIBSCN),
                                              SAME_NAME(ELIBMAX),
                                              SAME_NAME(ELIBEXEC),
                                              SAME_NAME(EILSEQ),
                                              SAME_NAME(ERESTART),
                                              SAME_NAME(ESTRPIPE),
                                              SAME_NAME(EUSERS),
                                              SAME_NAME(ENOTSOCK),
                                              SAME_NAME(EDESTADDRREQ),
                                              SAME_NAME(EMSGSIZE),
                                              SAME_NAME(EPROTOTYPE),
                                              SAME_NAME(ENOPROTOOPT),
                                              SAME_NAME(EPROTONOSUPPORT),
                                              SAME_NAME(ESOCKTNOSUPPORT),
                                              SAME_NAME(ENOTSUP),
                                              SAME_NAME(EOPNOTSUPP),
                                              SAME_NAME(EPFNOSUPPORT),
                                              SAME_NAME(EAFNOSUPPORT),
                                              SAME_NAME(EADDRINUSE),
                                              SAME_NAME(EADDRNOTAVAIL),
                                              SAME_NAME(ENETDOWN),
                                              SAME_NAME(ENETUNREACH),
                                              SAME_NAME(ENETRESET),
                                              SAME_NAME(ECONNABORTED),
                                              SAME_NAME(ECONNRESET),
                                              SAME_NAME(ENOBUFS),
                                              SAME_NAME(EISCONN),
                                              SAME_NAME(ENOTCONN),
                                              SAME_NAME(ESHUTDOWN),
                                              SAME_NAME(ETOOMANYREFS),
                                              SAME_NAME(ETIMEDOUT),
                                              SAME_NAME(ECONNREFUSED),
                                              SAME_NAME(EHOSTDOWN),
                                              SAME_NAME(EHOSTUNREACH),
                                              SAME_NAME(EALREADY),
                                              SAME_NAME(EINPROGRESS),
                                              SAME_NAME(ESTALE),
                                              SAME_NAME(EUCLEAN),
                                              SAME_NAME(ENOTNAM),
                                              SAME_NAME(ENAVAIL),
                                              SAME_NAME(EISNAM),
                                              SAME_NAME(EREMOTEIO),
                                              SAME_NAME(EDQUOT),
                                              SAME_NAME(ENOMEDIUM),
                                              SAME_NAME(EMEDIUMTYPE),
                                              SAME_NAME(ECANCELED),
                                              SAME_NAME(ENOKEY),
                                              SAME_NAME(EKEYEXPIRED),
                                              SAME_NAME(EKEYREVOKED),
                                              SAME_NAME(EKEYREJECTED),
                                              SAME_NAME(EOWNERDEAD),
                                              SAME_NAME(ENOTRECOVERABLE),
                                              SAME_NAME(ERFKILL),
                                              SAME_NAME(EHWPOISON)};

// Errors of other systems, which programs name in rescue clauses.
static constexpr const char* foreign_error_names[] = {
    "EAUTH",        "EBADARCH",      "EBADEXEC",     "EBADMACHO", "EBADRPC", "ECAPMODE",     "EDEVERR",     "EDOOFUS",
    "EFTYPE",       "EIPSEC",        "ELAST",        "ENEEDAUTH", "ENOATTR", "ENOPOLICY",    "ENOTCAPABLE", "EPROCLIM",
    "EPROCUNAVAIL", "EPROGMISMATCH", "EPROGUNAVAIL", "EPWROFF",   "EQFULL",  "ERPCMISMATCH", "ESHLIBVERS"};

static Module* error_classes[EHWPOISON + 1];

static Value errno_class(ToInt number) {
  return Value::cell_or_nil(static_cast<size_t>(number) < std::size(error_classes) ? error_classes[number] : nullptr);
}

static Value errno_text(ToInt number) { return new_string(strerror(static_cast<int>(number)), locale_encoding()); }

BUILTINS {
  for (auto [name, number] : error_names) {
    Module*& klass = error_classes[number];
    if (klass) {
      define_constant(classes.errno_module, name, klass);
      continue;
    }
    klass = define_class(classes.errno_module, name, classes.system_call_error);
    add_root(&klass);
    define_constant(klass, "Errno", Value::fixnum(number));
  }
  for (const char* name : foreign_error_names) define_constant(classes.errno_module, name, error_classes[0]);
  define_primitive("errno_class", errno_class);
  define_primitive("errno_text", errno_text);
}

}  // namespace shinku
