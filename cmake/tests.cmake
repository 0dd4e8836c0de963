# Every tests/**/test_*.c is a cmocka program, and every test_*.sh drives the command.

enable_testing()
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# The test programs share one copy of OpenBLAS, which would add 25 MB to each.
add_library(test_blas SHARED src/linalg/blas_setup.c)
target_include_directories(test_blas PRIVATE src)
target_link_libraries(test_blas PRIVATE -Wl,--whole-archive ${FACESPACE_BLAS_ARCHIVE}
                      -Wl,--no-whole-archive facespace_blas m)

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.c tools/synthetic*.c)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC src tests tools)
target_link_libraries(test_support PUBLIC -Wl,--push-state,--no-as-needed test_blas -Wl,--pop-state
                      facespace_static facespace_dependencies PkgConfig::CMOCKA)
# Lets a test make the library's allocations fail.
target_link_options(test_support PUBLIC -Wl,--wrap=posix_memalign)

file(GLOB_RECURSE programs CONFIGURE_DEPENDS tests/test_*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

target_link_libraries(test_kernels PRIVATE kernels_emulated)

# In a cross build, the scripts get a folder of wrappers that start each program in the emulator.
set(program_folder ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(program_folder ${PROJECT_BINARY_DIR}/emulated)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program facespace draw_faces classify_example)
    file(GENERATE OUTPUT ${program_folder}/${program}
         CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${program}>' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS tests/test_*.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME ${name} COMMAND bash ${script} ${program_folder})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
