# Builds the population of dlib's network into the library, as the bytes after its .npy header.

set(population_file ${PROJECT_SOURCE_DIR}/src/face/gallery/dlib_population.npy)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${population_file})
file(READ ${population_file} bytes OFFSET 128 HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(CONFIGURE OUTPUT generated/dlib_population.inc CONTENT "\"${bytes}\"\n")
set_source_files_properties(src/face/gallery/population.c PROPERTIES
                            INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
