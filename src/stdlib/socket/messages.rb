# frozen_string_literal: true

# Sending and receiving.
class BasicSocket
  def send(message, flags, destination = nil)
    message = Primitive.to_str(message)
    destination = Primitive.address_argument(destination) unless destination.nil?
    result = Primitive.socket_send(self, message, Primitive.c_int(flags), destination, nil)
    Primitive.check_call(result, destination ? "sendto(2)" : "send(2)")
  end

  def recv(length, flags = nil, buffer = nil) = Primitive.receive_data(self, length, flags, buffer)&.first

  def recv_nonblock(length, flags = 0, buffer = nil, exception: true)
    Primitive.receive_data_now(self, length, flags, buffer, exception) { |data, _| data }
  end

  def sendmsg(message, flags = 0, destination = nil, *controls)
    arguments = Primitive.message_arguments(self, message, flags, destination, controls)
    Primitive.check_call(Primitive.socket_send(self, *arguments), "sendmsg(2)")
  end

  def sendmsg_nonblock(message, flags = 0, destination = nil, *controls, exception: true)
    Primitive.boolean_argument(exception, :exception)
    message, flags, *rest = Primitive.message_arguments(self, message, flags, destination, controls)
    result = Primitive.socket_send_once(self, message, flags | Socket::MSG_DONTWAIT, *rest)
    return Primitive.would_block(IO::WRITABLE, "sendmsg(2)", exception) if Primitive.failed_with?(result, Errno::EAGAIN)

    Primitive.check_call(result, "sendmsg(2)")
  end

  def recvmsg(length = nil, flags = 0, control_length = nil, scm_rights: false)
    Primitive.receive_message(self, length, Primitive.c_int(flags || 0), control_length, scm_rights) do |*arguments|
      Primitive.when_ready(self, IO::READABLE) { Primitive.socket_receive_once(self, *arguments) }
    end
  end

  def recvmsg_nonblock(length = nil, flags = 0, control_length = nil, scm_rights: false, exception: true)
    Primitive.boolean_argument(exception, :exception)
    flags = Primitive.c_int(flags || 0) | Socket::MSG_DONTWAIT
    Primitive.receive_message(self, length, flags, control_length, scm_rights) do |*arguments|
      result = Primitive.socket_receive_once(self, *arguments)
      return Primitive.would_block(IO::READABLE, "recvmsg(2)", exception) if Primitive.failed_with?(result, Errno::EAGAIN)

      result
    end
  end

  # Unlike IO's, these two leave the descriptor's own setting alone.
  def read_nonblock(length, buffer = nil, exception: true)
    length = Primitive.read_length(length)
    buffer = Primitive.read_buffer(buffer)
    Primitive.boolean_argument(exception, :exception)
    if length == 0 || Primitive.io_buffered_count(Primitive.io_check_readable(self)) > 0
      return Primitive.io_read_once(self, length, buffer)
    end

    result = Primitive.socket_receive_once(self, length, Socket::MSG_DONTWAIT, 0)
    return Primitive.would_block(IO::READABLE, "read", exception) if Primitive.failed_with?(result, Errno::EAGAIN)

    data = Primitive.check_call(result)[0]
    data = Primitive.fill_buffer(buffer, data) if buffer
    data.empty? ? (Primitive.raise_eof if exception) : data
  end

  def write_nonblock(object, exception: true)
    text = Primitive.to_s(object)
    Primitive.boolean_argument(exception, :exception)
    Primitive.io_flush(Primitive.io_check_writable(self))
    result = Primitive.socket_send_once(self, text, Socket::MSG_DONTWAIT, nil, nil)
    return Primitive.would_block(IO::WRITABLE, "write", exception) if Primitive.failed_with?(result, Errno::EAGAIN)

    Primitive.check_call(result)
  end
end

def Primitive.socket_send(socket, message, flags, destination, controls)
  Primitive.when_ready(socket, IO::WRITABLE) { Primitive.socket_send_once(socket, message, flags, destination, controls) }
end

def Primitive.check_unbuffered(socket, function)
  Primitive.io_descriptor(socket)
  Primitive.raise(IOError, "#{function} for buffered IO") if Primitive.io_buffered_count(socket) > 0
end

def Primitive.receive_length(length)
  length = Primitive.c_int(length)
  length < 0 ? Primitive.raise(ArgumentError, "negative string size (or size too big)") : length
end

# A message of no bytes is the end, unless it is a datagram.
def Primitive.end_of_stream?(socket, data)
  data.empty? && Primitive.socket_setting(socket, Socket::SO_TYPE) != Socket::SOCK_DGRAM
end

def Primitive.received_data(socket, result, buffer)
  Primitive.check_call(result, "recvfrom(2)")
  result[0] = Primitive.fill_buffer(buffer, result[0]) if buffer
  result unless Primitive.end_of_stream?(socket, result[0])
end

# [data, address], or nil at the end.
def Primitive.receive_data(socket, length, flags, buffer)
  flags = Primitive.c_int(flags || 0)
  length = Primitive.receive_length(length)
  buffer = Primitive.read_buffer(buffer)
  Primitive.check_unbuffered(socket, "recv")
  result = Primitive.when_ready(socket, IO::READABLE) { Primitive.socket_receive_once(socket, length, flags, 0) }
  Primitive.received_data(socket, result, buffer)
end

# Yields the data and the address, if there are any.
def Primitive.receive_data_now(socket, length, flags, buffer, exception)
  flags = Primitive.c_int(flags || 0) | Socket::MSG_DONTWAIT
  length = Primitive.receive_length(length)
  buffer = Primitive.read_buffer(buffer)
  Primitive.boolean_argument(exception, :exception)
  Primitive.check_unbuffered(socket, "recvfrom")
  result = Primitive.socket_receive_once(socket, length, flags, 0)
  return Primitive.would_block(IO::READABLE, "recvfrom(2)", exception) if Primitive.failed_with?(result, Errno::EAGAIN)

  yield result if Primitive.received_data(socket, result, buffer)
end

def Primitive.message_arguments(socket, message, flags, destination, controls)
  family = Primitive.family_of_socket(socket)
  message = Primitive.to_str(message)
  packed = controls.map { |control| Primitive.pack_control(*Primitive.control_parts(family, control)) }.join
  [message, Primitive.c_int(flags || 0), destination.nil? ? nil : Primitive.address_argument(destination), packed]
end

def Primitive.control_parts(family, control)
  parts = Primitive.try_convert(control, Array, :to_ary) || [control.level, control.type, control.data]
  Primitive.raise(ArgumentError, "an element of controls should be 3-elements array") unless parts.size == 3
  level = Primitive.socket_level(family, parts[0])
  [level, Primitive.control_message_type(family, level, parts[1]), Primitive.to_str(parts[2])]
end

# A header of 16 bytes, then the data, padded to a multiple of 8.
def Primitive.pack_control(level, type, data)
  [16 + data.bytesize, level, type, data].pack("Jiia#{(data.bytesize + 7) & -8}")
end

# Rows of [level, type, data].
def Primitive.unpack_controls(bytes)
  controls = []
  offset = 0
  while offset + 16 <= bytes.bytesize
    size, level, type = bytes.unpack("Jii", offset:)
    break if size < 16

    controls << [level, type, bytes.byteslice(offset + 16, size - 16)]
    offset += (size + 7) & -8
  end
  controls
end

def Primitive.passed_descriptors(level, type, data)
  level == Socket::SOL_SOCKET && type == Socket::SCM_RIGHTS ? data.unpack("i*") : []
end

def Primitive.discard_controls(bytes)
  Primitive.unpack_controls(bytes).each do |control|
    Primitive.passed_descriptors(*control).each { |descriptor| Primitive.posix_close(descriptor) }
  end
end

# The block makes one call. A length that is not given grows until the whole message fits.
def Primitive.receive_message(socket, length, flags, control_length, takes_rights, &)
  Primitive.check_unbuffered(socket, "recvmsg")
  length = Primitive.receive_length(length) unless length.nil?
  control_length = control_length.nil? ? 4096 : Primitive.receive_length(control_length)
  data, address, result_flags, controls =
    Primitive.check_call(yield(length || Primitive.measure_message(flags, &), flags, control_length), "recvmsg(2)")
  return if controls.empty? && Primitive.end_of_stream?(socket, data)

  takes_rights &&= flags.nobits?(Socket::MSG_PEEK)
  Primitive.discard_controls(controls) unless takes_rights
  family = Primitive.family_of_socket(socket) unless controls.empty?
  controls = Primitive.unpack_controls(controls).map { |parts| Primitive.received_control(family, parts, takes_rights) }
  [data, Primitive.addrinfo_on(socket, address), result_flags, *controls]
end

def Primitive.measure_message(flags)
  length = 4096
  # The queue of errors cannot be peeked at.
  return 65_536 if flags.anybits?(Socket::MSG_ERRQUEUE)

  peeking = flags | Socket::MSG_PEEK
  length *= 2 while Primitive.check_call(yield(length, peeking, 0), "recvmsg(2)")[2].anybits?(Socket::MSG_TRUNC)
  length
end

def Primitive.received_control(family, parts, takes_rights)
  control = Socket::AncillaryData.new(family, *parts)
  descriptors = takes_rights ? Primitive.passed_descriptors(*parts) : []
  ios = descriptors.map do |descriptor|
    is_socket = IO.for_fd(descriptor, autoclose: false).stat.socket?
    is_socket ? Primitive.new_socket(Socket, descriptor) : IO.for_fd(descriptor)
  end
  Primitive.set_ivar(control, :unix_rights, ios.freeze) unless ios.empty?
  control
end
