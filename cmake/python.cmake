# facespace._native, the Python package's extension, with the library linked in. In a build folder,
# python/ is the whole package, for PYTHONPATH.

option(FACESPACE_PYTHON "Build the Python package" OFF)
if(NOT FACESPACE_PYTHON)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB extension_sources CONFIGURE_DEPENDS python/src/*.c)
Python_add_library(facespace_python MODULE ${extension_sources})
set(package ${PROJECT_BINARY_DIR}/python/facespace)
set_target_properties(facespace_python PROPERTIES
                      OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(facespace_python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_link_libraries(facespace_python PRIVATE facespace_static)
target_link_options(facespace_python PRIVATE -Wl,--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS facespace_python DESTINATION facespace COMPONENT python)
else()
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/facespace
       python/facespace/*)
  foreach(module ${modules})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/facespace/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
