# frozen_string_literal: true

module Shinku
  class Packer
    # Which parts of a program's folder the working folder lies over. docs/packing.md has the rules.
    class Writable
      RAILS_FOLDERS = %w[log storage tmp tmp/pids].freeze
      # New files here would be loaded as code.
      RAILS_CODE = %r{\A(?:app|bin|lib|vendor|config/(?!credentials/)[^/]+|db/[^/]*migrate)/}n
      RAILS_DUMP = %r{\Adb/[^/]*(?:schema\.rb|structure\.sql|schema_cache\.\w+)\z}n

      def initialize(root, folders, is_rails)
        @is_rails = is_rails
        @folders = folders.map { relative(_1, root) }
      end

      def mark(archive)
        [*@folders, *(RAILS_FOLDERS if @is_rails)].each { archive.add_empty_folder("#{APP}/#{_1}".chomp("/")) }
        archive.entries.each do |entry|
          path = "#{entry.path}#{"/" if entry.folder?}".delete_prefix!("#{APP}/")
          entry.mode |= Archive::WRITABLE if path && writable?(path.b, entry)
        end
      end

      private

      def relative(folder, root)
        path = File.absolute_path(folder, root)
        inner = "#{path.chomp("/")}/".delete_prefix!("#{root.chomp("/")}/")
        raise Error, "--pack-writable=#{folder} is not in #{root}" unless inner
        raise Error, "--pack-writable=#{folder} is a file: name its folder" if File.file?(path)

        inner.chomp("/")
      end

      # A folder's path ends in a slash, unless it is empty.
      def writable?(path, entry)
        is_named = @folders.any? { _1.empty? || path.start_with?("#{_1}/".b) }
        return is_named || (@is_rails && !RAILS_CODE.match?(path)) if entry.folder?
        return true if @is_rails && (RAILS_DUMP.match?(path) || Selection::RAILS_STATE.match?(path))

        is_named && !entry.code
      end
    end
  end
end
