# frozen_string_literal: true

# The training file: --train adds to it, and --native takes code from it.

def Primitive.tell_about_training(path, message) = $stderr.write("shinku: #{path} #{message}\n")

def Primitive.refuse_training(path, message)
  Primitive.tell_about_training(path, message)
  Primitive.exit(1)
end

def Primitive.with_training_file(path, verb)
  yield
rescue SystemCallError => e
  Primitive.refuse_training(path, "cannot be #{verb}: #{Primitive.errno_text(e.errno)}")
end

# False if it is from another build. It ends the program if the bytes are no whole training.
def Primitive.check_training(path, bytes)
  case Primitive.training_problem(bytes)
  when nil then true
  when :other_build then false
  when :foreign then Primitive.refuse_training(path, "is not a training file from shinku --train")
  when :truncated then Primitive.refuse_training(path, "is truncated: delete it, and train again")
  else Primitive.refuse_training(path, "is corrupted: delete it, and train again")
  end
end

def Primitive.start_training(path)
  Primitive.with_training_file(path, "written") do
    Primitive.refuse_training(path, "is not a regular file") if File.exist?(path) && !File.file?(path)
    bytes = File.open(path, File::RDWR | File::CREAT, binmode: true, &:read)
    unless bytes.empty? || Primitive.check_training(path, bytes)
      Primitive.tell_about_training(path, "was trained with another build of Shinku, so this training starts afresh")
    end
    Primitive.set_ivar(Kernel, :training, [File.realpath(path), Process.pid])
  end
  Primitive.start_learning
end

# The file is replaced as a whole, so a lock counts only if the path still leads to what was locked.
def Primitive.with_locked_training(path)
  is_done = false
  until is_done
    File.open(path, File::RDWR | File::CREAT, binmode: true) do |file|
      file.flock(File::LOCK_EX)
      yield file if (is_done = File.identical?(path, file))
    end
  end
end

def Primitive.finish_training
  path, first_pid = Primitive.get_ivar(Kernel, :training)
  return unless path && (Primitive.learned? || Process.pid == first_pid)

  Primitive.set_ivar(Kernel, :training, nil)
  draft = "#{path}.#{Process.pid}.tmp"
  Primitive.with_training_file(path, "written") do
    Primitive.with_locked_training(path) do |file|
      earlier = file.read
      earlier = "" unless earlier.empty? || Primitive.check_training(path, earlier)
      File.binwrite(draft, Primitive.finish_learning(earlier), perm: file.stat.mode)
      File.rename(draft, path)
    ensure
      File.delete(draft) if File.exist?(draft)
    end
  end
end

def Primitive.warn_of_stale_training(path, sources, script)
  changed = sources.filter_map do |source, hash|
    source if File.file?(source) && Primitive.hash_of_source(File.binread(source)) != hash
  end
  script_hash = Primitive.hash_of_source(File.binread(script))
  if changed.empty? && sources.none? { |_, hash| hash == script_hash }
    changed << script
    has_namesake = sources.any? { |source, _| File.basename(source) == File.basename(script) }
    return Primitive.tell_about_training(path, "was trained on another program, not on #{script}") unless has_namesake
  end
  return if changed.empty?

  files = changed.size == 1 ? "#{changed[0]} has" : "#{changed[0]} and #{changed.size - 1} more files have"
  Primitive.tell_about_training(path, "is stale: #{files} changed since. Train again to get native code for that")
end

# The bytes of a training, or an empty String if this build cannot use it.
def Primitive.read_training(path)
  bytes = Primitive.with_training_file(path, "read") { File.binread(path) }
  return bytes if Primitive.check_training(path, bytes)

  Primitive.tell_about_training(path, "was trained with another build of Shinku, and is passed over. Train again")
  ""
end

def Primitive.use_training(path)
  bytes = Primitive.read_training(path)
  Primitive.add_native_code(bytes) unless bytes.empty?
end

# For --compile and --pack to store with the script.
def Primitive.native_code_for(path, script)
  bytes = Primitive.read_training(path)
  return bytes if bytes.empty?

  Primitive.warn_of_stale_training(path, Primitive.trained_sources(bytes), script)
  Primitive.native_code_in(bytes)
end
