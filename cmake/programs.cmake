# The command, the example and the program that draws synthetic faces.

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(facespace ${command_sources})
target_include_directories(facespace PRIVATE cli)
target_link_libraries(facespace PRIVATE facespace_static)

# The shared HDF5 behind libmatio loads some thirty network libraries, which doubles the time that
# the command takes to start. Debian also has these as archives.
option(FACESPACE_QUICK_START "Link matio, HDF5 and LAPACKE into the command, if possible" ON)
find_library(MATIO_ARCHIVE libmatio.a)
find_library(HDF5_ARCHIVE libhdf5_serial.a)
find_library(LAPACKE_ARCHIVE liblapacke.a)
find_library(SZIP_LIBRARY sz)
if(FACESPACE_QUICK_START AND MATIO_ARCHIVE AND HDF5_ARCHIVE AND LAPACKE_ARCHIVE AND SZIP_LIBRARY)
  target_link_libraries(facespace PRIVATE
                        ${MATIO_ARCHIVE} ${HDF5_ARCHIVE} ${LAPACKE_ARCHIVE} ${SZIP_LIBRARY})
  target_link_options(facespace PRIVATE -Wl,--as-needed)
endif()
target_link_libraries(facespace PRIVATE facespace_dependencies)

add_executable(classify_example examples/classify.c)
target_link_libraries(classify_example PRIVATE facespace_shared)

file(GLOB drawing_sources CONFIGURE_DEPENDS tools/synthetic*.c)
add_executable(draw_faces tools/draw_faces.c ${drawing_sources})
target_include_directories(draw_faces PRIVATE src)
target_link_libraries(draw_faces PRIVATE facespace_static facespace_dependencies)
