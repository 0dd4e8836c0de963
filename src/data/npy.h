/* The header of NumPy's .npy format, which the values follow. */
#pragma once

#include "base/run.h"

enum { NPY_PREFIX_SIZE = 12, NPY_MOST_DIMENSIONS = 4, NPY_TEXT_SIZE = 192 };

typedef struct npy_header {
    char kind;          /* 'f' real, 'i' signed, 'u' unsigned, 'b' boolean, 'S' or 'U' text */
    size_t item_size;   /* in bytes */
    bool swapped;       /* the byte order is not this machine's */
    bool fortran_order; /* the first index varies fastest */
    size_t dimensions;
    size_t shape[NPY_MOST_DIMENSIONS];
} npy_header;

typedef struct npy_text {
    char bytes[NPY_TEXT_SIZE];
    size_t size; /* a multiple of 64 */
} npy_text;

npy_text npy_format(const npy_header *header);

/* The size of the whole header, from the first NPY_PREFIX_SIZE bytes of a file. */
FSP_MUST_USE fsp_status npy_header_size(fsp_run *run, const void *prefix, size_t *size);
/* Parses the header at the start of `size` bytes. Refuses an array of anything but numbers or
 * text, or of more than LIMIT_VALUES. Uses scratch. */
FSP_MUST_USE fsp_status npy_parse(fsp_run *run, const void *bytes, size_t size, npy_header *header);
size_t npy_count(const npy_header *header);
