#include "runtime/errors/warnings.h"

#include "runtime/boot.h"
#include "runtime/calls/builtin.h"
#include "runtime/calls/function.h"
#include "runtime/threads/ractor.h"
#include "runtime/values/string.h"

namespace shinku {

WarningSettings warning_settings;

bool is_warning_enabled(WarningLevel level) {
  if (is_booting || verbosity().is_nil()) return false;
  switch (level) {
    case WarningLevel::always: return true;
    case WarningLevel::verbose: return verbosity().is_true();
    case WarningLevel::deprecated: return warning_settings.deprecated;
    case WarningLevel::experimental: return warning_settings.experimental;
    case WarningLevel::performance: return warning_settings.performance;
  }
  return false;
}

static Value category_of(WarningLevel level) {
  switch (level) {
    case WarningLevel::deprecated: return "deprecated"_sym;
    case WarningLevel::experimental: return "experimental"_sym;
    case WarningLevel::performance: return "performance"_sym;
    default: return Value::nil();
  }
}

Status warn_at(WarningLevel level, String* path, int32_t line, Message message) {
  if (!is_warning_enabled(level)) return success;
  String* place = path ? format_message({path, ":", line, ": "}) : new_string();
  String* text = format_message({place, "warning: ", format_message(message), "\n"});
  TRY(call_primitive("emit_warning"_sym, text, category_of(level)));
  return success;
}

Status warn(WarningLevel level, Message message) {
  if (!is_warning_enabled(level)) return success;
  FrameView frame = user_frame();
  if (!frame.function) return warn_at(level, nullptr, 0, message);
  return warn_at(level, frame.function->unit->path, frame.line(), message);
}

}  // namespace shinku
