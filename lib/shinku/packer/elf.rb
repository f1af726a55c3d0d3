# frozen_string_literal: true

module Shinku
  class Packer
    # The little that packing must know of a 64-bit executable or shared library.
    class Elf
      RUNNING = "/proc/self/exe"
      MAGIC = "\x7fELF\x02\x01".b.freeze
      Segment = Struct.new(:type, :offset, :address, :bytes)
      LOADED = 1
      DYNAMIC = 2
      NOTE = 4
      BUILD_ID = 3
      NEEDED = 1
      STRINGS = 5
      SYMBOL_SIZE = 11
      SONAME = 14
      SEARCH_PATHS = [15, 29].freeze

      # Nil unless the file is one, and whole.
      def self.read(path)
        new(File.binread(path)).tap(&:needed_libraries) if File.binread(path, MAGIC.size) == MAGIC
      rescue ArgumentError, NoMethodError, RangeError, TypeError
        nil
      end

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

      def needed_libraries = strings(NEEDED)
      def search_path = SEARCH_PATHS.flat_map { strings(_1) }.flat_map { _1.split(":") }
      def soname = strings(SONAME).first

      # Its bytes, or nil if there is no room. The loader needs neither the build's id nor the size of a symbol, so the
      # name takes the place of the first, and its tag that of the second.
      def with_soname(name)
        note = @segments.find { _1.type == NOTE && _1.bytes > name.bytesize && build_id?(_1) }
        index = tags.index { _1.first == SONAME } || tags.index { _1.first == SYMBOL_SIZE }
        return unless note && index

        tag = [SONAME, note.address - tags.assoc(STRINGS).last].pack("q<2")
        @bytes.dup.bytesplice(note.offset, name.bytesize + 1, "#{name}\0".b)
              .bytesplice(dynamic.offset + (index * tag.size), tag.size, tag)
      end

      # The newest version of the C library that it names, as numbers.
      def glibc_version = @bytes.scan(/\0GLIBC_([\d.]+)(?=\0)/n).map { _1.first.split(".").map(&:to_i) }.max

      private

      def dynamic = @segments.find { _1.type == DYNAMIC }
      def build_id?(note) = @bytes.unpack1("x8L<", offset: note.offset) == BUILD_ID

      def tags
        @tags ||= dynamic ? @bytes.byteslice(dynamic.offset, dynamic.bytes).unpack("Q<*").each_slice(2).to_a : []
      end

      def strings(wanted)
        tags.filter_map do |tag, value|
          next unless tag == wanted

          @bytes.unpack1("Z*", offset: offset_of(tags.assoc(STRINGS).last) + value).force_encoding(Encoding::UTF_8)
        end
      end

      def offset_of(address)
        segment = @segments.find { _1.type == LOADED && (_1.address..._1.address + _1.bytes).cover?(address) }
        address - segment.address + segment.offset
      end
    end
  end
end
