# cmake -DOUTPUT=FILE -P hash_files.cmake FILE...
# Writes one hash of the contents of all the files.
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 4 ${last})
  file(SHA256 "${CMAKE_ARGV${index}}" hash)
  string(SHA256 all "${all}${hash}")
endforeach()
file(WRITE "${OUTPUT}" "${all}")
