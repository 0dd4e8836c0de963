# The libraries that src/io reads users' files with, expat for face cascades, nettle for the base64
# of a report's images, and stb for BMP and for the lettering of annotated photos. libbz2 and
# libcurl serve the download of the networks; libcurl is loaded then, and not linked.

pkg_check_modules(FACESPACE_READERS REQUIRED IMPORTED_TARGET matio zlib libutf8proc expat nettle
                  libisal)
# expat 2.9 deprecates the functions that tell a position, and Debian 12 lacks their successors.
set_property(SOURCE src/face/detect/cascade/xml.c src/io/tables/formats/xlsx/package.c
             PROPERTY COMPILE_OPTIONS -Wno-deprecated-declarations)
find_library(FACESPACE_CSV_LIBRARY csv REQUIRED)
find_library(FACESPACE_BZIP2_LIBRARY bz2 REQUIRED)
pkg_check_modules(FACESPACE_CURL REQUIRED libcurl>=7.85)
set_property(SOURCE src/io/download.c PROPERTY INCLUDE_DIRECTORIES ${FACESPACE_CURL_INCLUDE_DIRS})
pkg_check_modules(FACESPACE_HDF5 REQUIRED hdf5>=1.10)
set_property(SOURCE src/io/tables/arrays/h5ad.c src/io/tables/arrays/hdf5_file.c
             src/io/tables/arrays/hdf5_guard.c
             tests/io/test_h5ad.c tests/fuzz/fuzz_h5ad.c
             PROPERTY INCLUDE_DIRECTORIES ${FACESPACE_HDF5_INCLUDE_DIRS})

add_library(facespace_readers INTERFACE)
target_link_libraries(facespace_readers INTERFACE PkgConfig::FACESPACE_READERS ${FACESPACE_HDF5_LINK_LIBRARIES}
                      ${FACESPACE_CSV_LIBRARY} ${FACESPACE_BZIP2_LIBRARY} ${CMAKE_DL_LIBS})
if(NOT FACESPACE_CODECS)
  set_property(SOURCE src/io/images/formats.c src/io/images/image.c src/io/images/encode.c
               src/face/annotate/lettering.c APPEND PROPERTY COMPILE_DEFINITIONS FSP_WITHOUT_CODECS)
  return()
endif()

pkg_check_modules(FACESPACE_IMAGES REQUIRED IMPORTED_TARGET libpng libjpeg libturbojpeg libexif
                  libgif libtiff-4>=4.5 libwebp libwebpdemux stb)
target_link_libraries(facespace_readers INTERFACE PkgConfig::FACESPACE_IMAGES)
find_file(FACESPACE_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu
          NO_CMAKE_FIND_ROOT_PATH REQUIRED DOC "The TrueType font of captions, which is built in")
set_property(SOURCE src/face/annotate/lettering.c
             PROPERTY COMPILE_DEFINITIONS FSP_FONT_FILE="${FACESPACE_FONT}")
pkg_check_modules(FACESPACE_HEIF libheif>=1.13)
if(FACESPACE_HEIF_FOUND)
  set_property(SOURCE src/io/images/heif.c
               PROPERTY INCLUDE_DIRECTORIES ${FACESPACE_HEIF_INCLUDE_DIRS})
  set_property(SOURCE src/io/images/heif.c tests/io/test_images.c
               APPEND PROPERTY COMPILE_DEFINITIONS FSP_HAVE_HEIF)
endif()
