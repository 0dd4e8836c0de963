# The libraries that src/io reads users' files with, expat for face cascades, and nettle for the
# base64 of a report's images.

pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET libpng libturbojpeg libexif libgif
                  libtiff-4>=4.5 libwebp libwebpdemux stb expat nettle)
pkg_check_modules(HEIF libheif>=1.13)
pkg_check_modules(TABLES REQUIRED IMPORTED_TARGET matio zlib libutf8proc)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(facespace_readers INTERFACE)
target_link_libraries(facespace_readers INTERFACE PkgConfig::IMAGES PkgConfig::TABLES ${CSV_LIBRARY})
if(HEIF_FOUND)
  target_link_libraries(facespace_readers INTERFACE ${CMAKE_DL_LIBS})
  set_property(SOURCE src/io/images/heif.c PROPERTY INCLUDE_DIRECTORIES ${HEIF_INCLUDE_DIRS})
  set_property(SOURCE src/io/images/heif.c tests/io/test_images.c
               APPEND PROPERTY COMPILE_DEFINITIONS FSP_HAVE_HEIF)
endif()
