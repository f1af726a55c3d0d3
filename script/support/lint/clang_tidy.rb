# frozen_string_literal: true

require "digest"
require "fileutils"
require "json"
require "open3"
require_relative "../project"
require_relative "../workers"
require_relative "folder_order"

module Lint
  # Runs clang-tidy on the files that the build compiles, skipping those that have passed in the same state.
  #
  # A file's state is the tool's version and settings, the flags, and the contents of the file and of every project
  # header that it reaches. No path of the checkout is part of it, so checkouts share the cache.
  class ClangTidy
    PROGRAM = "clang-tidy-16"
    # The rest are g++'s warnings and optimisations. NDEBUG is left out so that assertions are checked too.
    MEANINGFUL_FLAG = /\A(-I|-isystem|-std=|-D(?!NDEBUG)|-fno-exceptions|-fno-rtti)/

    def initialize
      @settings = IO.popen([PROGRAM, "--version"], &:read)[/version \S+/] + File.read(".clang-tidy")
      @includes = {}
    end

    def check(files)
      flags = flags_by_file.slice(*files)
      pending = flags.map { |file, its_flags| [file, its_flags, stamp_of(file, its_flags)] }
                     .reject { |_, _, stamp| File.exist?(stamp) }
      FileUtils.mkdir_p(Project.cache("clang-tidy"))
      Workers.map(pending) { check_file(*_1) }.all?
    end

    private

    def check_file(file, flags, stamp)
      output, status = Open3.capture2e(PROGRAM, "--quiet", file, "--", *flags, "-w")
      status.success? ? FileUtils.touch(stamp) : print(output.gsub(/^\d+ warnings? .*generated\.\n/, ""))
      status.success?
    end

    # Configuring again makes the list of files current.
    def flags_by_file
      system("cmake", "--preset", "release", out: File::NULL) or abort "script/lint: CMake failed"
      flags_for_arm64.merge(flags_in(Project.build_folder))
    end

    # Only a cross build, if there is one, compiles that back end.
    def flags_for_arm64
      folder = File.join(Project::ROOT, "build-arm64")
      return {} unless File.exist?("#{folder}/compile_commands.json")

      flags_in(folder).transform_values { [*_1, "--target=aarch64-linux-gnu"] }
    end

    def flags_in(folder)
      JSON.parse(File.read("#{folder}/compile_commands.json")).to_h do |entry|
        flags = entry["command"].gsub("-isystem ", "-isystem").shellsplit.grep(MEANINGFUL_FLAG)
        [File.realdirpath(entry["file"]).delete_prefix("#{Project::ROOT}/"), flags]
      end
    end

    def stamp_of(file, flags)
      contents = reachable_from(file).map { [_1, Digest::SHA256.file(_1).hexdigest] }
      state = [@settings, flags.map { _1.sub(Project::ROOT, "") }, contents]
      Project.cache("clang-tidy", Digest::SHA256.hexdigest(state.join("\0")))
    end

    def reachable_from(file)
      files = [file]
      files.each { files.concat(includes_of(_1) - files) } # Goes on through what it appends.
    end

    def includes_of(file)
      @includes[file] ||= File.binread(file).scan(FolderOrder::INCLUDE).flatten.uniq.filter_map do |header|
        [File.dirname(file), "src", "include"].map { File.join(_1, header) }.find { File.file?(_1) }
      end
    end
  end
end
