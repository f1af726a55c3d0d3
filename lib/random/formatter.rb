# frozen_string_literal: true

class Random
  # Random text, for any object that has `bytes` or `gen_random`.
  module Formatter
    ALPHANUMERIC = [*"A".."Z", *"a".."z", *"0".."9"].each(&:freeze).freeze

    def random_bytes(count = nil) = gen_random(count ? count.to_int : 16)
    def hex(count = nil) = random_bytes(count).unpack1("H*")
    def base64(count = nil) = [random_bytes(count)].pack("m0")
    def alphanumeric(count = nil, chars: ALPHANUMERIC) = choose(chars, count || 16)

    def urlsafe_base64(count = nil, padding = nil)
      text = base64(count).tr("+/", "-_")
      padding ? text : text.delete("=")
    end

    def uuid = format_uuid(random_bytes(16), 4)
    alias uuid_v4 uuid

    # The time in milliseconds comes first. Its fraction can take the place of up to 12 random bits.
    def uuid_v7(extra_timestamp_bits: 0)
      extra_bits = Integer(extra_timestamp_bits)
      raise ArgumentError, "extra_timestamp_bits must be in 0..12" unless extra_bits.between?(0, 12)

      milliseconds, nanoseconds = Process.clock_gettime(Process::CLOCK_REALTIME, :nanosecond).divmod(1_000_000)
      noise, tail = random_bytes(10).unpack("na*")
      random_mask = 0xFFF >> extra_bits
      fraction = ((nanoseconds * 0x1000 / 1_000_000) & ~random_mask) | (noise & random_mask)
      format_uuid([(milliseconds << 16) | fraction, tail].pack("Q>a*"), 7)
    end

    private

    def gen_random(count) = bytes(count)

    def format_uuid(bytes, version)
      bytes.setbyte(6, (bytes.getbyte(6) & 0x0F) | (version << 4))
      bytes.setbyte(8, (bytes.getbyte(8) & 0x3F) | 0x80)
      bytes.unpack("H8H4H4H4H12").join("-")
    end

    # Each random number of up to 32 bits gives several choices, as its digits in the base of the source's size.
    def choose(source, count)
      raise ArgumentError, "invalid size: #{count.inspect}" unless count.is_a?(Numeric)

      base = source.size
      raise ArgumentError, "no characters to choose from" if base == 0
      return source[0].to_s * count if base == 1

      per_draw = 1
      per_draw += 1 while base**(per_draw + 1) <= 2**32
      result = +""
      count.step(1, -per_draw) do |missing|
        number = random_number(base**per_draw)
        [missing, per_draw].min.times do
          number, index = number.divmod(base)
          result << source[index].to_s
        end
      end
      result
    end
  end
end
