# frozen_string_literal: true

module Shinku
  module Debugger
    # The files of the program.
    module Source
      @start_folder = Dir.pwd
      @real_paths = {}

      class << self
        # The main script's path may be relative, and the program may have changed folder since.
        def real_path(path)
          @real_paths[path] ||= File.realpath(path, @start_folder)
        rescue SystemCallError
          @real_paths[path] = path
        end

        # None if it is not there or has been compiled.
        def lines(path)
          text = File.read(real_path(path), encoding: "UTF-8")
          text.include?("\0") ? [] : text.scrub.lines(chomp: true)
        rescue SystemCallError
          []
        end
      end
    end
  end
end
