# frozen_string_literal: true

# The folders of $LOAD_PATH as real paths, and an index of them that spares `require` most of its system calls.
#
# Only folders of installed libraries are listed, as those stay as they are. Any other is always looked into.

# The real paths, and a table that folders_that_may_hold fills. Both last for as long as they are right.
def Primitive.load_path_expansion
  source, expansion = Primitive.get_ivar(Kernel, :load_path_expansion)
  return expansion if source == $LOAD_PATH

  source = $LOAD_PATH.map { |entry| Primitive.kind_of?(entry, String) ? entry.freeze : entry }
  folders = source.map { |entry| Primitive.real_folder(File.expand_path(entry)) }
  expansion = [folders, {}] unless expansion && expansion[0] == folders
  is_fixed = source.all? { |entry| Primitive.kind_of?(entry, String) && entry.start_with?("/") }
  Primitive.set_ivar(Kernel, :load_path_expansion, [is_fixed && source, expansion])
  expansion
end

def Primitive.expanded_load_path = Primitive.load_path_expansion[0]

def Primitive.installed_folder?(path) = path.include?("/gems/") || path.end_with?("/lib/stdlib", "/lib/shinku")

def Primitive.real_folder(path)
  return Primitive.real_path(path) unless Primitive.installed_folder?(path)

  Primitive.table_of(Kernel, :real_folders)[path] ||= Primitive.real_path(path)
end

# It judges by the first part of the name.
def Primitive.folders_that_may_hold(name)
  folders, index = Primitive.load_path_expansion
  first = name.b.partition("/")[0]
  index[first] ||= folders.select { |folder| !(names = Primitive.installed_names(folder)) || names.key?(first) }
end

# A Hash with the names in the folder as keys, or nil if they may change.
def Primitive.installed_names(folder)
  listings = Primitive.table_of(Kernel, :folder_listings)
  listings.fetch(folder) do
    listings[folder] = (Primitive.list_settled_folder(folder) if Primitive.installed_folder?(folder))
  end
end
