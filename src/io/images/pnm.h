/* What a stream must know of a PNM image before it has all of it. */
#pragma once

#include "io/images/image.h"

typedef struct pnm_extent {
    size_t size;     /* of the header and the binary samples; 0 without a sound header */
    size_t maximum;  /* of a sample */
    bool needs_more; /* the header is sound as far as it goes */
} pnm_extent;

pnm_extent pnm_extent_of(byte_span start);
