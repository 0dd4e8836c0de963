# What `cmake --install` puts in place. The tree may be moved afterwards.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Plain flags, so that users of the shared library need no other library's development files.
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader_flags)
set(static_flags ${FACESPACE_CORE_LDFLAGS} ${FACESPACE_READERS_LDFLAGS}
    ${FACESPACE_HDF5_LDFLAGS} ${FACESPACE_CSV_LIBRARY}
    ${FACESPACE_BZIP2_LIBRARY} ${loader_flags})
if(FACESPACE_CODECS)
  list(APPEND static_flags ${FACESPACE_IMAGES_LDFLAGS})
endif()
list(APPEND static_flags -l:libgfortran.so.5 -pthread -lm)
target_link_libraries(facespace_archive INTERFACE "$<INSTALL_INTERFACE:${static_flags}>")

install(TARGETS facespace)
if(TARGET facespace-mpi)
  install(TARGETS facespace-mpi COMPONENT mpi OPTIONAL)
endif()
install(TARGETS facespace_shared facespace_archive EXPORT facespace
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/facespace.h TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/facespace RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/facespace)
install(EXPORT facespace NAMESPACE facespace:: FILE facespace-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(facespace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/facespace-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_flags " " static_flags)
configure_file(packaging/facespace.pc.in facespace.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/facespace.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES packaging/completion.bash RENAME facespace
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/completion.fish RENAME facespace.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES packaging/completion.zsh RENAME _facespace
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No man page: printing it needs CMAKE_CROSSCOMPILING_EMULATOR")
else()
  add_custom_command(OUTPUT facespace.1 COMMAND facespace_man_page > facespace.1
                     DEPENDS facespace_man_page)
  add_custom_target(facespace_manual ALL DEPENDS facespace.1)
  install(FILES ${PROJECT_BINARY_DIR}/facespace.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian.cmake)
endif()
