# frozen_string_literal: true

# The value of a socket's option.
class Socket
  class Option
    class << self
      def int(family, level, name, number) = new(family, level, name, [Primitive.c_int(number)].pack("i"))
      def byte(family, level, name, number) = new(family, level, name, [Primitive.c_int(number)].pack("C"))
      def bool(family, level, name, flag) = int(family, level, name, flag ? 1 : 0)
      def ipv4_multicast_loop(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_LOOP, number)
      def ipv4_multicast_ttl(number) = int(AF_INET, IPPROTO_IP, IP_MULTICAST_TTL, number)

      def linger(lingers, seconds)
        lingers = lingers ? 1 : 0 if !lingers || Primitive.same?(lingers, true)
        new(AF_UNSPEC, SOL_SOCKET, SO_LINGER, [Primitive.c_int(lingers), Primitive.c_int(seconds)].pack("ii"))
      end
    end

    def initialize(family, level, name, data)
      @family = Primitive.socket_family(family)
      @level = Primitive.socket_level(@family, level)
      @name = Primitive.socket_option_name(@family, @level, name)
      @data = Primitive.to_str(data)
    end

    def family = @family
    def level = @level
    def optname = @name
    def data = @data
    alias to_s data

    def unpack(template) = @data.unpack(template)
    def int = Primitive.sized_data(@data, "int", 4).unpack1("i")
    def byte = Primitive.sized_data(@data, "char", 1).unpack1("c")
    def bool = (@data.bytesize == 1 ? byte : int) != 0
    def ipv4_multicast_loop = Primitive.multicast_option(self, IP_MULTICAST_LOOP, "loop")
    def ipv4_multicast_ttl = Primitive.multicast_option(self, IP_MULTICAST_TTL, "ttl")

    def linger
      Primitive.raise(TypeError, "linger socket option expected") unless @level == SOL_SOCKET && @name == SO_LINGER
      lingers, seconds = Primitive.sized_data(@data, "struct linger", 8).unpack("ii")
      [lingers.between?(0, 1) ? lingers == 1 : lingers, seconds]
    end

    def inspect
      family, level, name = Primitive.describe_socket_item(@family, @level, @name, "SO_", "level", "optname")
      value = Primitive.describe_option(level, name, @data) || @data.dump
      "#<#{Primitive.class_of(self)}: #{family} #{level} #{name} #{value}>"
    end
  end
end

def Primitive.sized_data(data, type, size)
  return data if data.bytesize == size

  Primitive.raise(TypeError, "size differ.  expected as sizeof(#{type})=#{size} but #{data.bytesize}")
end

def Primitive.multicast_option(option, name, label)
  return option.int if [option.family, option.level, option.optname] == [Socket::AF_INET, Socket::IPPROTO_IP, name]

  Primitive.raise(TypeError, "ipv4_multicast_#{label} socket option expected")
end

def Primitive.describe_interface(index) = Primitive.interface_name(index) || "ifindex:#{index}"

# nil unless the option is known and the data has its size.
def Primitive.describe_option(level, name, data)
  number = data.unpack1("i")
  case [level, name, data.bytesize]
  in ["SOCKET", "ERROR", 4] then "#{Primitive.errno_text(number)} (#{number})"
  in ["SOCKET", "TYPE", 4] then Primitive.socket_constant_name(number, "SOCK_") || number
  in ["SOCKET", "LINGER", 8] then "#{{ 0 => "off", 1 => "on" }[number] || "on(#{number})"} #{data.unpack1("x4i")}sec"
  in ["SOCKET", "RCVTIMEO" | "SNDTIMEO", 16] then Kernel.format("%d.%06dsec", *data.unpack("qq"))
  in ["SOCKET", "PEERCRED", 12] then Kernel.format("pid=%d euid=%d egid=%d (ucred)", *data.unpack("I3"))
  in ["IP", "MULTICAST_IF", 4] then Primitive.show_ip_bytes(data)
  in ["IP", "ADD_MEMBERSHIP" | "DROP_MEMBERSHIP" | "MULTICAST_IF", 8 | 12]
    group, interface, index = data.unpack("a4a4i")
    [Primitive.show_ip_bytes(group), Primitive.show_ip_bytes(interface),
     *(index && Primitive.describe_interface(index))]
      .join(" ")
  in ["IPV6", "MULTICAST_IF", 4] then number == 0 ? "0" : Primitive.describe_interface(number)
  in ["IPV6", "JOIN_GROUP" | "LEAVE_GROUP", 20]
    "#{Primitive.show_ip_bytes(data.byteslice(0, 16))} #{Primitive.describe_interface(data.unpack1("x16I"))}"
  in ["TCP", "INFO", 104..] then Primitive.describe_tcp_info(data)
  in ["SOCKET" | "IP" | "IPV6" | "TCP" | "UDP", /\A[A-Z]/, 4] then number
  else nil
  end
end

def Primitive.describe_tcp_info(data)
  state, congestion, retransmits, probes, backoff, options, scales, _, *counts = data.unpack("C8L24")
  states = %w[0 ESTABLISHED SYN_SENT SYN_RECV FIN_WAIT1 FIN_WAIT2 TIME_WAIT CLOSE CLOSE_WAIT LAST_ACK LISTEN CLOSING]
  flags = %w[TIMESTAMPS SACK WSCALE ECN ECN_SEEN SYN_DATA].select.with_index { |_, bit| options[bit] == 1 }
  fields = { state: states[state] || state, ca_state: %w[Open Disorder CWR Recovery Loss][congestion] || congestion,
             retransmits:, probes:, backoff:, options: "#{options}#{"<#{flags.join(",")}>" unless flags.empty?}" }
  fields.update(snd_wscale: scales & 15, rcv_wscale: scales >> 4) if flags.include?("WSCALE")
  %i[rto ato snd_mss rcv_mss unacked sacked lost retrans fackets last_data_sent last_ack_sent last_data_recv
     last_ack_recv pmtu rcv_ssthresh rtt rttvar snd_ssthresh snd_cwnd advmss reordering rcv_rtt rcv_space
     total_retrans].zip(counts) do |name, count|
    fields[name] = case name
                   when /to\z|rtt/ then Kernel.format("%d.%06ds", *count.divmod(1_000_000))
                   when /\Alast/ then Kernel.format("%d.%03ds", *count.divmod(1000))
                   else count
                   end
  end
  text = fields.map { |name, value| "#{name}=#{value}" }.join(" ")
  data.bytesize > 104 ? "#{text} (#{data.bytesize - 104} bytes too long)" : text
end
