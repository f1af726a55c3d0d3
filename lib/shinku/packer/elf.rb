# frozen_string_literal: true

module Shinku
  class Packer
    # The little that packing must know of a 64-bit executable or shared library.
    class Elf
      MAGIC = "\x7fELF\x02\x01".b.freeze
      Segment = Struct.new(:type, :offset, :address, :bytes)
      LOADED = 1
      DYNAMIC = 2
      NEEDED = 1
      STRINGS = 5

      def self.elf?(bytes) = bytes.start_with?(MAGIC)

      def initialize(bytes)
        @bytes = bytes
        table, row_bytes, count = bytes.unpack("@32Q<@54S<S<")
        @segments = Array.new(count) { Segment.new(*bytes.unpack("L<x4Q<Q<x8Q<", offset: table + (_1 * row_bytes))) }
      end

      # The sections lie after all that is loaded. The header says where they are, and how many.
      def without_symbols
        loaded = @bytes.byteslice(0, @segments.map { _1.offset + _1.bytes }.max)
        loaded.bytesplice(40, 8, "\0" * 8).bytesplice(60, 4, "\0" * 4)
      end

      def needed_libraries
        dynamic = @segments.find { _1.type == DYNAMIC } or return []
        tags = @bytes.byteslice(dynamic.offset, dynamic.bytes).unpack("Q<*").each_slice(2).to_a
        strings = offset_of(tags.assoc(STRINGS).last)
        tags.filter_map { |tag, value| @bytes.unpack1("Z*", offset: strings + value) if tag == NEEDED }
      end

      # The newest version of the C library that it names, as numbers.
      def glibc_version = @bytes.scan(/\0GLIBC_([\d.]+)(?=\0)/n).map { _1.first.split(".").map(&:to_i) }.max

      private

      def offset_of(address)
        segment = @segments.find { _1.type == LOADED && (_1.address..._1.address + _1.bytes).cover?(address) }
        address - segment.address + segment.offset
      end
    end
  end
end
