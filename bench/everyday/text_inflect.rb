N = 80000
def underscore(s) = s.gsub("::", "/").gsub(/([A-Z]+)([A-Z][a-z])/, '\1_\2').gsub(/([a-z\d])([A-Z])/, '\1_\2').tr("-", "_").downcase
def camelize(s) = s.split("/").map { _1.split("_").map(&:capitalize).join }.join("::")
p N.times.sum { |i| u = underscore("Admin::HTTPRequestLog#{i}Item"); camelize(u).swapcase.size + u.squeeze("t").delete("aeiou").count("a-m") + u.sub(/item\z/, "items").delete_prefix("admin/").succ.partition("_")[2].size }
