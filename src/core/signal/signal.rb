# frozen_string_literal: true

# Traps, and the exceptions that signals raise where there is none.
module Signal
  module_function

  def list = Primitive.signal_numbers
  def signame(number) = Primitive.signal_table.key(Primitive.c_int(number))
  def trap(signal, command = Primitive.undefined, &block) = Primitive.trap(signal, command, block)
end

module Kernel
  module_function

  def trap(signal, command = Primitive.undefined, &block) = Primitive.trap(signal, command, block)
end

module Process
  module_function

  def kill(signal, process, *others)
    if Primitive.kind_of?(signal, Integer)
      number = Primitive.c_int(signal)
    else
      name = Primitive.signal_name_argument(signal)
      number = name.start_with?("-") ? -Primitive.signal_named(name[1..]) : Primitive.signal_named(name)
    end
    others.unshift(process).each do |id|
      Primitive.check_call(Primitive.send_signal(number < 0 ? -Primitive.c_int(id) : Primitive.c_int(id), number.abs))
    end.size
  end
end

class SignalException
  def initialize(*arguments)
    number = Primitive.try_convert(arguments[0], Integer, :to_int)
    Primitive.check_argument_count(arguments, 1, number || arguments.empty? ? 2 : 1)
    if number
      Primitive.raise(ArgumentError, "invalid signal number (#{number})") unless number.between?(0, 65)
      name = arguments.fetch(1) { "SIG#{Signal.signame(number) || number}" }
    else
      number = Primitive.signal_named(name = Primitive.signal_name_argument(arguments[0]))
      name = "SIG#{name.delete_prefix("SIG")}"
    end
    @signo = number
    super(name)
  end

  def signo = @signo
  def signm = message
end

class Interrupt
  def initialize(message = "Interrupt") = super(Primitive.signal_named("INT"), message)
end

def Primitive.signal_table
  Primitive.get_ivar(Signal, :numbers) || Primitive.set_ivar(Signal, :numbers, Primitive.signal_numbers.freeze)
end

def Primitive.signal_name_argument(signal)
  name = Primitive.kind_of?(signal, Symbol) ? signal.name : Primitive.try_convert(signal, String, :to_str)
  name || Primitive.raise(ArgumentError, "bad signal type #{Primitive.class_of(signal)}")
end

def Primitive.signal_named(name)
  Primitive.raise(ArgumentError, "negative signal name: #{name}") if name.start_with?("-")
  name = name.delete_prefix("SIG")
  Primitive.signal_table[name] || Primitive.raise(ArgumentError, "unsupported signal 'SIG#{name}'")
end

def Primitive.trappable_signal(signal)
  if Primitive.kind_of?(signal, Integer)
    Primitive.raise(ArgumentError, "invalid signal number (#{signal})") unless signal.between?(0, 64)
  else
    signal = Primitive.signal_named(Primitive.signal_name_argument(signal))
  end
  name = Signal.signame(signal)
  Primitive.raise(ArgumentError, "can't trap reserved signal: SIG#{name}") if %w[SEGV BUS ILL FPE VTALRM].include?(name)
  signal
end

def Primitive.trap_action(command)
  case Primitive.kind_of?(command, Symbol) ? command.name : command
  when nil, "", "SIG_IGN", "IGNORE" then :ignore
  when "SIG_DFL", "DEFAULT" then :default
  when "SYSTEM_DEFAULT" then :system_default
  when "EXIT" then :exit
  else :trap
  end
end

def Primitive.trap(signal, command, block)
  number = Primitive.trappable_signal(signal)
  if Primitive.undefined?(command)
    command = block || Primitive.raise(ArgumentError, "tried to create Proc object without a block")
  end
  action = Primitive.trap_action(command)
  earlier = number == 0 ? :default : Primitive.set_signal_action(number, action == :exit ? :trap : action)
  Primitive.check_call(earlier, "SIG#{Signal.signame(number) || number}")
  traps = Primitive.table_of(Signal, :traps)
  result = traps.fetch(number) { earlier&.name&.upcase }
  traps[number] = action == :trap || command.nil? ? command : action.name.upcase
  result
end

def Primitive.run_trap(command, number)
  Primitive.kind_of?(command, String) ? TOPLEVEL_BINDING.eval(command) : command.call(number)
end

def Primitive.handle_signal(number)
  command = Primitive.table_of(Signal, :traps).fetch(number, "DEFAULT")
  case Primitive.trap_action(command)
  when :trap then Primitive.run_trap(command, number)
  when :exit then Primitive.exit(true)
  when :default
    error = Signal.signame(number) == "INT" ? Interrupt.new("") : SignalException.new(number)
    Primitive.thread_interrupt(Primitive.main_thread, error)
  end
end

def Primitive.take_exit_trap
  command = Primitive.get_ivar(Signal, :traps)&.delete(0)
  -> { Primitive.run_trap(command, 0) } if command && Primitive.trap_action(command) == :trap
end
