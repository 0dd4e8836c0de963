# The command, the example and the program that draws synthetic faces.

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(facespace ${command_sources})
target_include_directories(facespace PRIVATE cli)
target_link_libraries(facespace PRIVATE facespace_static PkgConfig::CORE m)

add_executable(classify_example examples/classify.c)
target_link_libraries(classify_example PRIVATE facespace_shared)

file(GLOB drawing_sources CONFIGURE_DEPENDS tools/synthetic*.c)
add_executable(draw_faces tools/draw_faces.c ${drawing_sources})
target_include_directories(draw_faces PRIVATE src)
target_link_libraries(draw_faces PRIVATE facespace_static facespace_dependencies)
