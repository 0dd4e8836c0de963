# Builds every experiments/NAME.json into the library, as the rows of a table in C.

file(GLOB experiment_files CONFIGURE_DEPENDS experiments/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${experiment_files})
set(experiment_rows "")
foreach(path ${experiment_files})
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND experiment_rows "{\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/experiments.inc CONTENT "${experiment_rows}")
set_source_files_properties(src/eval/experiments/open.c PROPERTIES
                            INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
