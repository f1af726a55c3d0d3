# frozen_string_literal: true

# The folders of $LOAD_PATH as real paths. As on CRuby, links are followed anew whenever the Array has changed.

def Primitive.expanded_load_path
  source, folders, is_fixed = Primitive.get_ivar(Kernel, :expanded_load_path)
  unless source == $LOAD_PATH
    source = $LOAD_PATH.map { |entry| Primitive.kind_of?(entry, String) ? entry.freeze : entry }
    folders = source.map { |entry| Primitive.real_folder(entry) }
    is_fixed = source.all? { |entry| Primitive.fixed_folder?(entry) }
    Primitive.set_ivar(Kernel, :expanded_load_path, [source, folders, is_fixed])
    return folders
  end
  return folders if is_fixed

  source.zip(folders).map { |entry, folder| Primitive.fixed_folder?(entry) ? folder : Primitive.real_folder(entry) }
end

def Primitive.fixed_folder?(entry) = Primitive.kind_of?(entry, String) && entry.start_with?("/")
def Primitive.real_folder(entry) = Primitive.real_path(File.expand_path(entry))
