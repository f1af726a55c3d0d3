# frozen_string_literal: true

require "yaml"
require_relative "job"

module Testing
  # Decides which processes a run consists of: which file, on which Ruby, in which modes.
  class Plan
    MODES = {
      "default" => [],
      "no-jit" => %w[--no-jit],
      "jit-stress" => %w[--jit-stress],
      "gc-stress" => %w[--gc-stress=500 --gc-verify],
      "thread-stress" => %w[--thread-stress]
    }.freeze

    def initialize(paths)
      @paths = paths.empty? ? [test_folder] : paths.map { File.realpath(_1) }
      @skipped = {}
    end

    # The scripts' tests run on the host, so they would show nothing new.
    def leave_out_for_emulation
      YAML.load_file(test_folder("emulation.yml")).each_value do |names_by_file|
        names_by_file.each { |file, names| (@skipped[test_folder(file)] ||= []).concat(names || []) }
      end
      @files = files - files_in("script") - @skipped.select { |_, names| names.empty? }.keys
    end

    def jobs_for_shinku(bin_folder, modes)
      shinku = File.join(bin_folder, "shinku")
      behaviour_jobs = modes.flat_map { |mode| jobs_on(shinku, MODES.fetch(mode), behaviour_files) }
      return behaviour_jobs unless modes.include?("default")

      jobs_on(RbConfig.ruby, [], files_in("script")) + jit_pass_jobs(bin_folder) +
        jobs_on(shinku, [], files_in("shinku")) + behaviour_jobs
    end

    def jobs_for_other_ruby(executable, *flags) = jobs_on(executable, flags, behaviour_files)

    def needs_shinku? = files.empty? || files != files_in("script")

    private

    def test_folder(*names) = File.join(Project::ROOT, "test", *names)
    def within?(path, folder) = "#{path}/".start_with?("#{folder}/")

    def files
      @files ||= @paths.flat_map do |path|
        File.directory?(path) ? Dir.glob("**/*_test.rb", base: path).map { File.join(path, _1) } : path
      end.grep(/\.rb\z/).uniq
    end

    def files_in(name) = files.select { within?(_1, test_folder(name)) }
    def behaviour_files = files - files_in("shinku") - files_in("script")
    def jobs_on(ruby, flags, files) = files.map { Job.for_test_file(_1, ruby, flags, skipped: @skipped.fetch(_1, [])) }

    def jit_pass_jobs(bin_folder)
      program = File.join(bin_folder, "shinku-jit-test")
      folder = test_folder("jit")
      chosen = @paths.any? { within?(folder, _1) || (within?(_1, folder) && !_1.end_with?(".rb")) }
      chosen && File.executable?(program) ? [Job.new([program, folder])] : []
    end
  end
end
