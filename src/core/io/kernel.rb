# frozen_string_literal: true

# Kernel's functions for input and output. `puts`, `print` and `p` are in write.cpp.
module Kernel
  def display(port = $stdout)
    port.write(self)
    nil
  end

  private def pp(*objects)
    Kernel.require "pp"
    Kernel.pp(*objects)
  end
  alias pp pp # The library replaces it, and an aliased method is replaced without a warning.

  module_function

  def printf(*arguments)
    return if arguments.empty?

    Primitive.io_printf(Primitive.kind_of?(arguments[0], String) ? $stdout : arguments.shift, arguments)
  end

  def putc(object) = Primitive.same?(self, $stdout) ? Primitive.io_putc(self, object) : $stdout.putc(object)

  def gets(first = Primitive.undefined, second = Primitive.undefined, chomp: false, **)
    line = Primitive.line_from(ARGF, first, second, chomp)
    Primitive.set_last_line(line)
    line
  end

  def readline(*, **)
    line = ARGF.readline(*, **)
    Primitive.set_last_line(line)
    line
  end

  def readlines(*, **) = ARGF.readlines(*, **)
  def select(*) = IO.select(*)

  def open(*arguments, **, &)
    unless !arguments.empty? && Primitive.responds_to?(arguments[0], :to_open)
      Primitive.check_argument_count(arguments, 1, 3)
      return File.open(Primitive.path(arguments.shift), *arguments, **, &)
    end
    io = arguments.shift.to_open(*arguments, **)
    defined?(yield) ? Primitive.io_yield_and_close(io, &) : io
  end
end
