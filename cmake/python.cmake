# The Python package's extension, facespace._native. In a build folder, python/ is the whole package,
# for PYTHONPATH. A wheel also holds the command, and the one library that the two share.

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

if(SKBUILD)
  # src/base/package.c knows the package by this name. scripts/wheel carries libcurl along only if
  # it is linked.
  set_target_properties(facespace_shared PROPERTIES PREFIX "" OUTPUT_NAME _native.library)
  set_property(TARGET facespace_shared PROPERTY SOVERSION)
  target_link_libraries(facespace_shared PRIVATE -Wl,--push-state,--no-as-needed
                        ${FACESPACE_CURL_LINK_LIBRARIES} -Wl,--pop-state)

  add_executable(facespace_packaged cli/main.c)
  set_target_properties(facespace_packaged PROPERTIES OUTPUT_NAME facespace-command)
  target_link_libraries(facespace_packaged PRIVATE
                        facespace_commands facespace_shared facespace_dependencies)
  target_link_libraries(facespace_python PRIVATE facespace_shared)
  set_target_properties(facespace_packaged facespace_python PROPERTIES INSTALL_RPATH $ORIGIN)

  install(TARGETS facespace_shared facespace_packaged facespace_python
          DESTINATION facespace COMPONENT python)
  install(FILES packaging/_facespace_command.py DESTINATION . COMPONENT python)
  install(FILES /usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml
          DESTINATION facespace COMPONENT python OPTIONAL)
else()
  target_link_libraries(facespace_python PRIVATE facespace_static)
  target_link_options(facespace_python PRIVATE -Wl,--exclude-libs,ALL)
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/facespace
       python/facespace/*)
  foreach(module ${modules})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/facespace/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
