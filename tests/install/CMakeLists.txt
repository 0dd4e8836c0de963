# A user's project, which check.sh copies out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(user C)

find_package(facespace 0.2 REQUIRED)
foreach(library facespace static)
  add_executable(with_${library} classify.c)
  target_link_libraries(with_${library} PRIVATE facespace::${library})
endforeach()
