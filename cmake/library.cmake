# libfacespace, compiled once and linked as both a shared and a static library.

find_package(Threads REQUIRED)
pkg_check_modules(FACESPACE_CORE REQUIRED IMPORTED_TARGET jansson libzip)
include(cmake/blas.cmake)
include(cmake/readers.cmake)

add_library(facespace_dependencies INTERFACE)
target_link_libraries(facespace_dependencies INTERFACE
                      PkgConfig::FACESPACE_CORE facespace_readers facespace_blas Threads::Threads m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
if(NOT FACESPACE_CODECS)
  list(FILTER sources EXCLUDE REGEX "/src/io/images/(bmp|exif|gif|jpeg|png|tiff|webp)\\.c$")
endif()
include(cmake/kernels.cmake)
list(REMOVE_ITEM sources ${kernel_sources})

include(cmake/experiments.cmake)
include(cmake/population.cmake)
include(cmake/openvino.cmake)
add_library(facespace_objects OBJECT ${sources})
target_include_directories(facespace_objects PRIVATE include src)
target_compile_definitions(facespace_objects PRIVATE FSP_VERSION="${PROJECT_VERSION}")
target_link_libraries(facespace_objects PRIVATE facespace_dependencies)
set(objects $<TARGET_OBJECTS:facespace_objects> ${kernel_objects})

# For the command, the tests and the Python module. Its internal names are global.
add_library(facespace_static STATIC EXCLUDE_FROM_ALL ${objects})
set_target_properties(facespace_static PROPERTIES OUTPUT_NAME facespace_internal)

add_library(facespace_shared SHARED ${objects})
set_target_properties(facespace_shared PROPERTIES OUTPUT_NAME facespace EXPORT_NAME facespace
                      SOVERSION 1) # rises only when compiled callers break
target_link_options(facespace_shared PRIVATE
                    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map")
add_library(facespace::facespace ALIAS facespace_shared)

# The static library for users is one object, in which every name but the public ones is local.
# That takes machine code, which link-time optimisation would put off.
set_target_properties(facespace_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
if(CMAKE_C_FLAGS MATCHES -flto)
  target_compile_options(facespace_objects PRIVATE -fno-lto)
endif()
add_custom_command(OUTPUT facespace.o
  COMMAND ${CMAKE_LINKER} -r -d ${blas_wrapping} -o facespace.o ${objects} ${FACESPACE_BLAS_ARCHIVE}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=fsp_* facespace.o
  DEPENDS facespace_objects ${kernel_builds} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
add_library(facespace_archive STATIC ${PROJECT_BINARY_DIR}/facespace.o)
set_target_properties(facespace_archive PROPERTIES OUTPUT_NAME facespace EXPORT_NAME static
                      LINKER_LANGUAGE C EXCLUDE_FROM_ALL $<NOT:$<BOOL:${FACESPACE_INSTALL}>>)
add_library(facespace::static ALIAS facespace_archive)

foreach(library facespace_static facespace_shared facespace_archive)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:facespace_dependencies>)
endforeach()
