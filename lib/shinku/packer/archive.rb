# frozen_string_literal: true

module Shinku
  class Packer
    # The files of a packed program, in the form that src/system/packed_files.cpp reads.
    class Archive
      MARK = "<shinku's packed files>\0".b.freeze
      PAGE_BYTES = 1 << 16
      ALIGNMENT = 16
      ROW_BYTES = 64
      FILE = 0o100444
      FOLDER = 0o40555
      WRITABLE = 0o200

      # It has a text, or else a source, which is the path of a file. The text of a folder is an Array of names.
      Entry = Struct.new(:path, :mode, :modified, :source, :text, :code) do
        def folder? = mode.allbits?(FOLDER)

        def read
          return File.binread(source) unless text

          folder? ? listing : text.b
        end

        def listing = text.sort.map { "#{_1}\0" }.join
      end

      def initialize
        @entries = {}
      end

      def entries = @entries.values
      def files = entries.reject(&:folder?)
      def add_text(path, text, mode = FILE) = add(Entry.new(path, mode, 0, nil, text))
      def add_empty_folder(path) = folder(path)

      def add_file(path, source)
        status = File.stat(source)
        add(Entry.new(path, FILE | (status.mode.anybits?(0o100) ? 0o111 : 0), status.mtime.to_i, source))
      end

      # The block says which to leave out. Links are followed, except to a folder that they lie in.
      def add_folder(path, source, above = [], &)
        return if above.include?(real = File.realpath(source))

        folder(path)
        Dir.children(source, encoding: Encoding::UTF_8).sort.each do |name|
          child = "#{source}/#{name}"
          next if yield child

          add_folder("#{path}/#{name}", child, [*above, real], &) if File.directory?(child)
          add_file("#{path}/#{name}", child) if File.file?(child)
        end
      end

      # The table comes first, with the paths beside it so that a search touches few pages.
      def write(file, machine, progress)
        entries = @entries.values.sort_by { _1.path.b }
        start = align(machine.bytesize, PAGE_BYTES)
        file.pos = start + (entries.size * ROW_BYTES)
        rows = entries.to_h { [_1.path, append(file, _1.path, start, 1)] }
        progress.each("Writing", entries) do |entry|
          places = [entry.read, entry.code || ""].flat_map { append(file, _1, start) }
          rows[entry.path].push(*places, entry.mode, entry.modified)
        end
        file.truncate(file.pos)
        file.pwrite(rows.values.flatten.pack("q<*"), start)
        file.pwrite(locate(machine, [start, file.pos - start, entries.size]), 0)
      end

      private

      def add(entry)
        is_listed = @entries.key?(entry.path) || entry.path == ROOT
        above = folder(File.dirname(entry.path)) unless is_listed
        raise Error, "#{above.source} must be a folder" if above && !above.folder?

        above&.text&.push(File.basename(entry.path).b)
        @entries[entry.path] = entry
      end

      def folder(path) = @entries[path] || add(Entry.new(path, FOLDER, 0, nil, %w[. ..]))
      def align(number, unit) = number.ceildiv(unit) * unit

      # Returns its offset and size.
      def append(file, bytes, start, alignment = ALIGNMENT)
        file.write("\0" * (-file.pos % alignment))
        [file.pos - start, file.write(bytes)]
      end

      def locate(machine, numbers)
        at = machine.byteindex(MARK) or raise Error, "#{RbConfig.ruby} has no place for packed files"
        machine.bytesplice(at + MARK.bytesize, 8 * numbers.size, numbers.pack("q<*"))
      end
    end
  end
end
