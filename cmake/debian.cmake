# The package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
# Without the component of facespace-mpi, which would make every user install MPI.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The facespace authors")
set(CPACK_PACKAGE_DESCRIPTION "A command and a C library that train, evaluate and apply face recognisers,
feature selectors, projections and classifiers, on images and on wide tables.
The face networks also need OpenVINO: 'facespace models' prints the line that installs it.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# No linker sees these: the face cascades, and libraries that are loaded at first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS opencv-data)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4 (>= 7.85), ca-certificates")
if(FACESPACE_CODECS AND FACESPACE_HEIF_FOUND)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libheif1 (>= 1.13)")
endif()

# The licences of the libraries inside the command ask for their notices to go with it.
set(CPACK_FACESPACE_EMBEDDED libopenblas-serial-dev)
if(FACESPACE_CODECS)
  list(APPEND CPACK_FACESPACE_EMBEDDED fonts-dejavu-core)
endif()
get_target_property(command_libraries facespace LINK_LIBRARIES)
if(MATIO_ARCHIVE IN_LIST command_libraries)
  list(APPEND CPACK_FACESPACE_EMBEDDED libmatio-dev libhdf5-dev)
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian_layout.cmake)
include(CPack)
