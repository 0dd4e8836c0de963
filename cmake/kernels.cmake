# Each family of kernels is one source, compiled once for every instruction set.

file(GLOB kernel_sources CONFIGURE_DEPENDS src/kernels/*.c)
list(FILTER kernel_sources EXCLUDE REGEX "/kernels\\.c$")

# add_kernel_build(NAME VECTOR_BYTES [FLAG]...)
function(add_kernel_build name vector_bytes)
  add_library(kernels_${name} OBJECT EXCLUDE_FROM_ALL ${kernel_sources})
  target_include_directories(kernels_${name} PRIVATE include src)
  target_compile_definitions(kernels_${name} PRIVATE KERNEL_BUILD=${name} VECTOR_BYTES=${vector_bytes})
  target_compile_options(kernels_${name} PRIVATE -fopenmp-simd -fno-lto ${ARGN})
  set_target_properties(kernels_${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  if(NOT name STREQUAL portable) # clang-tidy reads each source once
    set_target_properties(kernels_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

add_kernel_build(portable 16) # SSE2 or NEON
set(kernel_builds kernels_portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernel_build(avx2 32 -mavx2 -mfma)
  add_kernel_build(avx512 64 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
  list(APPEND kernel_builds kernels_avx2 kernels_avx512)
endif()
list(TRANSFORM kernel_builds REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE kernel_objects)

# For the test alone: the vectors of AVX-512, in instructions that every processor has.
add_kernel_build(emulated 64 -O1 -Wno-psabi)
