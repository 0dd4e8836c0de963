/* The library has a copy of OpenBLAS to itself, built without threads. So it starts no second pool,
 * and shares no setting with the host's BLAS. */
#pragma once

#include <stdbool.h>

/* The size that OpenBLAS assumes, with its margin. A test compares it with OpenBLAS's own. */
enum { BLAS_BUFFER_BYTES = (128 << 20) + (64 << 10) };

/* Its build and the kernel in use. */
const char *blas_description(void);

/* Makes sure of one work buffer, after which no call of BLAS can fail or hang for want of memory.
 */
bool blas_reserve_buffer(void);
