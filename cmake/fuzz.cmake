# Every tests/fuzz/fuzz_*.c is a libFuzzer target. Without FACESPACE_FUZZ they are only compiled.

file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)
add_library(fuzz_support OBJECT tests/fuzz/support.c tests/fuzz/pack.c tests/fuzz/mutate.c)
target_include_directories(fuzz_support PUBLIC src tests)
target_link_libraries(fuzz_support PUBLIC facespace_static facespace_dependencies)

if(NOT FACESPACE_FUZZ)
  target_sources(fuzz_support PRIVATE ${fuzz_sources})
  return()
endif()

target_compile_options(facespace_objects PRIVATE -fsanitize=fuzzer-no-link -O1)
# Tracing every comparison would make the hot loops far slower, and they parse nothing.
file(GLOB hot_sources src/kernels/*.c src/methods/image/*.c src/data/resize.c)
set_property(SOURCE ${hot_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -Wl,--wrap=posix_memalign)
endforeach()
