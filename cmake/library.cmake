# libfacespace, compiled once and linked as both a shared and a static library.

find_package(OpenMP REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET openblas lapacke jansson libzip)
include(cmake/readers.cmake)

add_library(facespace_dependencies INTERFACE)
target_link_libraries(facespace_dependencies INTERFACE
                      PkgConfig::CORE facespace_readers OpenMP::OpenMP_C m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
set(avx2_sources ${sources})
list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  add_compile_definitions(FSP_HAVE_AVX2)
else()
  list(REMOVE_ITEM sources ${avx2_sources})
endif()

include(cmake/experiments.cmake)
add_library(facespace_objects OBJECT ${sources})
target_include_directories(facespace_objects PRIVATE include src)
target_compile_definitions(facespace_objects PRIVATE FSP_VERSION="${PROJECT_VERSION}")
target_link_libraries(facespace_objects PRIVATE facespace_dependencies)

foreach(kind shared static)
  string(TOUPPER ${kind} KIND)
  add_library(facespace_${kind} ${KIND} $<TARGET_OBJECTS:facespace_objects>)
  set_target_properties(facespace_${kind} PROPERTIES OUTPUT_NAME facespace)
  target_include_directories(facespace_${kind} PUBLIC include)
  target_link_libraries(facespace_${kind} PRIVATE facespace_dependencies)
endforeach()
set_target_properties(facespace_shared PROPERTIES
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
