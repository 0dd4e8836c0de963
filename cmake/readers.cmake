# The libraries that src/io reads users' files with, expat for face cascades, and nettle for the
# base64 of a report's images.

pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET libpng libturbojpeg libexif libgif expat nettle)
pkg_check_modules(TABLES REQUIRED IMPORTED_TARGET matio zlib)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(facespace_readers INTERFACE)
target_link_libraries(facespace_readers INTERFACE PkgConfig::IMAGES PkgConfig::TABLES ${CSV_LIBRARY})
