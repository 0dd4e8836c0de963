# A private copy of OpenBLAS without threads; src/linalg/blas_setup.c says why.

find_library(FACESPACE_BLAS_ARCHIVE NAMES openblas-serial/libopenblas.a libopenblas.a REQUIRED
             DOC "A static OpenBLAS with LAPACK, built with USE_THREAD=0")
find_path(FACESPACE_BLAS_HEADERS openblas_config.h PATH_SUFFIXES openblas-serial openblas REQUIRED)
set(blas_wrapping --wrap=blas_memory_alloc --wrap=blas_memory_free)
list(TRANSFORM blas_wrapping PREPEND LINKER: OUTPUT_VARIABLE blas_link_options)

add_library(facespace_blas INTERFACE)
target_include_directories(facespace_blas SYSTEM INTERFACE ${FACESPACE_BLAS_HEADERS})
target_link_libraries(facespace_blas INTERFACE ${FACESPACE_BLAS_ARCHIVE} -l:libgfortran.so.5)
# The pool's threads outlive any call, so their code must never be unloaded.
target_link_options(facespace_blas INTERFACE ${blas_link_options} LINKER:-z,nodelete)
