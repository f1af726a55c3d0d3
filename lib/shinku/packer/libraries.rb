# frozen_string_literal: true

require_relative "elf"

module Shinku
  class Packer
    # The shared libraries and programs in an archive. The system's loader cannot search a pack, so each is told here
    # which packed libraries to load first.
    class Libraries
      def initialize(archive)
        @binaries = archive.files.filter_map { |entry| Elf.read(entry.source)&.then { [entry, _1] } if entry.source }
        @binaries = @binaries.each_with_object({}.compare_by_identity) { |(entry, elf), all| all[entry] = elf }
        @by_path = @binaries.keys.flat_map { [[_1.path, _1], [File.realpath(_1.source), _1]] }.to_h
      end

      # Yields what it cannot put right.
      def link(&)
        @binaries.each_key do |entry|
          needs = needs_of(entry, [], [entry.path])
          needs.each { |name, library| rename(library, name, &) }
          entry.code = needs.map { "#{_2.path}\0" }.join
        end
      end

      # Pairs of a library that the system must have, and the name of a file that needs it.
      def system_needs
        @binaries.flat_map do |entry, elf|
          packed = needs_of(entry, [], [entry.path]).map(&:first)
          (elf.needed_libraries - packed).map { [_1, File.basename(entry.path)] }
        end
      end

      def glibc_versions = @binaries.values.filter_map(&:glibc_version)

      private

      # Pairs of a name and an entry, with each after those that it needs itself.
      def needs_of(entry, inherited, seen)
        folders = search_path_of(entry) + inherited
        @binaries[entry].needed_libraries.flat_map do |name|
          library = folders.lazy.filter_map { find(File.absolute_path(name, _1)) }.first
          next [] if !library || seen.include?(library.path)

          [*needs_of(library, folders, seen << library.path), [name, library]]
        end
      end

      def search_path_of(entry)
        origins = [entry.path, File.realpath(entry.source)].map { File.dirname(_1) }
        @binaries[entry].search_path.product(origins).map { |folder, origin| folder.gsub(/\$\{?ORIGIN\}?/) { origin } }
      end

      def find(path) = @by_path[path] || (@by_path[File.realpath(path)] if File.exist?(path))

      def rename(library, name)
        return if @binaries[library].soname == name

        bytes = @binaries[library].with_soname(name)
        return yield "#{library.source} may not be found, as its soname is not #{name}" unless bytes

        library.text = bytes
      end
    end
  end
end
