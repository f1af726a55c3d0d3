# frozen_string_literal: true

# An exception as Marshal writes it: its variables and its details in the order that it got them, under CRuby's names.

def Primitive.marshal_detail_names(exception)
  names = { name: :name, args: :args, private_call: :private_call?, key: :key, matchee: :matchee, errno: :errno,
            status: :status, result: :result, tag: :tag, value: :value, signo: :signo, path: :@path,
            exit_value: :@exit_value, reason: :@reason, error_bytes: :error_bytes, readagain_bytes: :readagain_bytes,
            incomplete_input: :incomplete_input, source_encoding: :source_encoding,
            destination_encoding: :destination_encoding }
  # The receiver of a failed call is often something that cannot be written.
  names[:receiver] = :receiver if Primitive.kind_of?(exception, KeyError)
  names[:error_bytes] = :error_char if Primitive.kind_of?(exception, Encoding::UndefinedConversionError)
  names.delete(:path) unless Primitive.kind_of?(exception, ScriptError)
  Primitive.kind_of?(exception, LocalJumpError) ? names : names.except(:exit_value, :reason)
end

# One that is the cause of another always has a cause of its own, if only nil.
def Primitive.marshal_exception_fields(exception, variables, is_cause)
  backtrace = Primitive.backtrace_of(exception)
  details = Primitive.marshal_detail_names(exception)
  fields = []
  # Only what a program sets may come before the message.
  early = variables.take_while { it != :message }.select { it.start_with?("@") && variables.include?(:message) }
  (early | [:message] | variables).each do |name|
    value = Primitive.get_ivar(exception, name)
    next fields << :mesg << value << :bt << backtrace if name == :message

    written = name.start_with?("@") ? name : details[name]
    fields << written << value if written
  end
  cause = Primitive.get_ivar(exception, :cause)
  fields << :cause << cause if cause
  locations = Primitive.marshal_locations(exception, backtrace)
  fields << :bt_locations << locations if locations
  is_cause && !cause ? fields << :cause << nil : fields
end

def Primitive.marshal_locations(exception, backtrace)
  lines = exception.backtrace_locations&.map(&:to_s)
  lines && lines == backtrace ? backtrace : lines
end

def Primitive.marshal_restore_exception(exception, fields)
  Primitive.set_ivar(exception, :message, fields[:mesg])
  exception.set_backtrace(fields[:bt]) if fields[:bt]
  Primitive.marshal_detail_names(exception).each do |name, written|
    if Primitive.has_ivar?(exception, written) && written.start_with?("@")
      Primitive.set_ivar(exception, name, Primitive.get_ivar(exception, written))
    elsif fields.key?(written)
      Primitive.set_ivar(exception, name, fields[written])
    end
  end
  Primitive.marshal_restore_cause(exception, fields[:cause]) if Primitive.kind_of?(fields[:cause], Exception)
end

def Primitive.marshal_restore_cause(exception, cause)
  link = cause
  link = Primitive.get_ivar(link, :cause) while link && !Primitive.same?(link, exception)
  Primitive.raise(ArgumentError, "circular causes") if link
  Primitive.set_ivar(exception, :cause, cause)
end
