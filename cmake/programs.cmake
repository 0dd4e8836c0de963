# The command, the example, and the programs that print the man page and draw synthetic faces.

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(facespace_commands OBJECT ${command_sources})
target_include_directories(facespace_commands PUBLIC cli include)
target_link_libraries(facespace_commands PRIVATE facespace_dependencies)
add_executable(facespace cli/main.c)
set(command_programs facespace)

cmake_dependent_option(FACESPACE_MPI "Build facespace-mpi, if MPI is found" ON
                       "NOT SKBUILD;NOT CMAKE_CROSSCOMPILING" OFF)
if(FACESPACE_MPI)
  find_package(MPI 3 COMPONENTS C QUIET)
  if(MPI_C_FOUND)
    file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.c)
    add_executable(facespace-mpi ${mpi_sources})
    target_link_libraries(facespace-mpi PRIVATE MPI::MPI_C)
    list(APPEND command_programs facespace-mpi)
  else()
    message(STATUS "No facespace-mpi: MPI was not found")
  endif()
endif()

# The shared HDF5 behind libmatio loads some thirty network libraries, which doubles the time that
# the command takes to start. Debian also has these as archives.
option(FACESPACE_QUICK_START "Link matio and HDF5 into the command, if possible" ON)
find_library(MATIO_ARCHIVE libmatio.a)
find_library(HDF5_ARCHIVE libhdf5_serial.a)
find_library(SZIP_LIBRARY sz)
foreach(program ${command_programs})
  target_link_libraries(${program} PRIVATE facespace_commands facespace_static)
  if(FACESPACE_QUICK_START AND MATIO_ARCHIVE AND HDF5_ARCHIVE AND SZIP_LIBRARY)
    target_link_libraries(${program} PRIVATE ${MATIO_ARCHIVE} ${HDF5_ARCHIVE} ${SZIP_LIBRARY})
    target_link_options(${program} PRIVATE -Wl,--as-needed)
    # HDF5 1.14 names its driver for Amazon S3, which needs those libraries. We read only local files.
    target_link_options(${program} PRIVATE LINKER:--defsym=H5FD_ros3_init=H5FD_sec2_init)
  endif()
  target_link_libraries(${program} PRIVATE facespace_dependencies)
endforeach()

add_executable(facespace_man_page EXCLUDE_FROM_ALL tools/man_page.c)
target_link_libraries(facespace_man_page PRIVATE
                      facespace_commands facespace_static facespace_dependencies)

add_executable(classify_example examples/classify.c)
target_link_libraries(classify_example PRIVATE facespace_shared)

file(GLOB drawing_sources CONFIGURE_DEPENDS tools/synthetic*.c)
add_executable(draw_faces tools/draw_faces.c ${drawing_sources})
target_include_directories(draw_faces PRIVATE src)
target_link_libraries(draw_faces PRIVATE facespace_static facespace_dependencies)
