# OpenVINO is loaded at run time, so a build needs only to know where to look for it.

file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/openvino.txt openvino_version REGEX "^openvino==")
string(REPLACE "openvino==" "" openvino_version ${openvino_version})

# A wheel is built in a temporary folder, where anyone might later put a library.
if(NOT SKBUILD)
  set(scripts_openvino ${PROJECT_SOURCE_DIR}/build/openvino)
endif()
set(FACESPACE_OPENVINO "${scripts_openvino}" CACHE PATH
    "The folder of libopenvino_c.so, unless the environment variable of this name is set")
set_property(SOURCE src/face/networks/openvino.c PROPERTY COMPILE_DEFINITIONS
             OPENVINO_FOLDER="${FACESPACE_OPENVINO}" OPENVINO_VERSION="${openvino_version}")
target_link_libraries(facespace_dependencies INTERFACE ${CMAKE_DL_LIBS})
