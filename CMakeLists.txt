cmake_minimum_required(VERSION 3.21)
project(facespace VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Face recognition and supervised dimensionality reduction")

include(CMakeDependentOption)
option(FACESPACE_CODECS "Read PNG, JPEG and the other image formats besides PNM, and write PNG" ON)
cmake_dependent_option(FACESPACE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} FACESPACE_CODECS OFF)
cmake_dependent_option(FACESPACE_INSTALL "Install the command, the libraries and their files"
                       ${PROJECT_IS_TOP_LEVEL} "NOT SKBUILD" OFF)
option(FACESPACE_WERROR "Treat compiler warnings as errors" OFF)
option(FACESPACE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FACESPACE_FUZZ "Build the fuzzers, with clang and both sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE)
# A short loop can be a fifth slower where the linker happens to lay it across two cache lines.
add_compile_options($<$<C_COMPILER_ID:GNU>:-falign-loops=64>)
# Without contraction, results do not depend on whether the processor can fuse a multiply and add.
add_compile_options(-ffp-contract=off -fno-math-errno -fopenmp-simd
                    -Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    $<$<BOOL:${FACESPACE_WERROR}>:-Werror>)
# A parent project that names no build type still gets a fast library.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
if(FACESPACE_SANITIZE OR FACESPACE_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g -O2)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
include(cmake/library.cmake)
if(PROJECT_IS_TOP_LEVEL OR FACESPACE_TESTS OR FACESPACE_INSTALL)
  include(cmake/programs.cmake)
endif()
include(cmake/python.cmake)
if(FACESPACE_INSTALL)
  include(cmake/install.cmake)
endif()
if(FACESPACE_TESTS)
  include(cmake/tests.cmake)
  include(cmake/fuzz.cmake)
endif()
