# frozen_string_literal: true

# Runs one target of targets.rb for script/fuzz: run.rb FOLDER TARGET [LIBFUZZER_FLAG or FILE...]
require_relative "targets"

folder, name, *flags = ARGV
$VERBOSE = nil
Fuzz.add_bytecode_target(folder, ENV.fetch("SHINKU_CACHE_DIR"))
target = Fuzz::TARGETS.fetch(name) { abort "the targets are #{Fuzz::TARGETS.keys.join(", ")}" }
target.seeds.each_with_index { |seed, index| File.binwrite("#{folder}/corpus/seed-#{index}", seed) }
flags << "#{folder}/corpus" if flags.all? { _1.start_with?("-") }
%w[ALRM INT TERM].each { trap(_1, "SYSTEM_DEFAULT") } # libFuzzer takes only the signals that have no handler.
fuzz("-max_len=#{[256, *target.seeds.map(&:bytesize)].max}", "-timeout=10", "-detect_leaks=0", *flags) do |bytes|
  target.try(bytes)
rescue Exception => e
  $stderr.puts e.full_message # rubocop:disable Style/StderrPuts
  raise
end
