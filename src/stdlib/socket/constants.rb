# frozen_string_literal: true

# The library's classes and constants, and the names that may stand for those constants in arguments.
class SocketError < StandardError; end
class BasicSocket < IO; end

class Socket < BasicSocket
  module Constants; end

  class ResolutionError < SocketError
    def error_code = @error_code
  end

  @numbers = Primitive.socket_constants
  @numbers.each { |name, number| Constants.const_set(name, const_set(name, number)) }
end

# Takes a number, or the name of a constant with or without one of the prefixes.
def Primitive.socket_number(value, role, *prefixes)
  return value if Primitive.fixnum?(value) && value.bit_length < 32

  name = Primitive.kind_of?(value, Symbol) ? value.name : Primitive.try_convert(value, String, :to_str)
  return Primitive.c_int(value) unless name

  numbers = Primitive.get_ivar(Socket, :numbers)
  prefixes.each do |prefix|
    number = numbers[name.start_with?(prefix) ? name : "#{prefix}#{name}"]
    return number if number
  end
  Primitive.raise(SocketError, "unknown #{role}: #{name}")
end

# The whole name of the first constant with this prefix and number, or nil.
def Primitive.socket_constant_name(number, prefix)
  Primitive.get_ivar(Socket, :numbers).each do |name, other|
    return name.dup if other == number && name.start_with?(prefix)
  end
  nil
end

def Primitive.short_socket_constant_name(number, prefix)
  Primitive.socket_constant_name(number, prefix)&.delete_prefix(prefix)
end

def Primitive.socket_family(value) = Primitive.socket_number(value, "socket domain", "AF_", "PF_")
def Primitive.socket_type(value) = Primitive.socket_number(value, "socket type", "SOCK_")
def Primitive.ip_family?(family) = family == Socket::AF_INET || family == Socket::AF_INET6

def Primitive.socket_level(family, value)
  return Primitive.socket_number(value, "protocol level", "IPPROTO_", "SOL_") if Primitive.ip_family?(family)

  level = Primitive.socket_number(value, "protocol level", "SOL_")
  return level if level == Socket::SOL_SOCKET
  return level unless Primitive.kind_of?(value, Symbol) || Primitive.kind_of?(value, String)

  Primitive.raise(SocketError, "unknown protocol level: #{value}")
end

# The protocol whose constants name the options and control messages of a level, as messages spell it. nil if none does.
def Primitive.level_protocol(family, level)
  return unless Primitive.ip_family?(family)

  case level
  when Socket::IPPROTO_IP then "IP"
  when Socket::IPPROTO_IPV6 then "IPv6"
  when Socket::IPPROTO_TCP then "TCP"
  when Socket::IPPROTO_UDP then "UDP"
  end
end

def Primitive.socket_option_name(family, level, value)
  Primitive.number_at_level(family, level, value, "socket", "SO_", "level option name")
end

def Primitive.control_message_type(family, level, value)
  Primitive.number_at_level(family, level, value, "UNIX", "SCM_", "control message")
end

# The label and the prefix are those of SOL_SOCKET. Other levels go by their protocol.
def Primitive.number_at_level(family, level, value, label, prefix, kind)
  unless level == Socket::SOL_SOCKET
    label = Primitive.level_protocol(family, level)
    return Primitive.c_int(value) unless label

    prefix = "#{label.upcase}_"
  end
  Primitive.socket_number(value, "#{label} #{kind}", prefix)
end

# How `inspect` shows the family, the level and the name of an option or a control message.
def Primitive.describe_socket_item(family, level, number, socket_prefix, level_label, number_label)
  protocol = Primitive.level_protocol(family, level)
  prefix = level == Socket::SOL_SOCKET ? socket_prefix : protocol && "#{protocol.upcase}_"
  level_name = if level == Socket::SOL_SOCKET then "SOCKET"
               elsif Primitive.ip_family?(family) then Primitive.short_socket_constant_name(level, "IPPROTO_")
               end
  [Primitive.short_socket_constant_name(family, "AF_") || "family:#{family}", level_name || "#{level_label}:#{level}",
   (prefix && Primitive.short_socket_constant_name(number, prefix)) || "#{number_label}:#{number}"]
end
