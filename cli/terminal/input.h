/* Standard input that may be silent for long, as a camera's is. */
#pragma once

#include "facespace.h"

/* Waits for some bytes, and reads what is there; `count` is 0 at the end. It stops waiting at
 * Ctrl-C, and when nobody reads standard output any more. It prints its own errors. */
FSP_MUST_USE fsp_status input_read(void *bytes, size_t capacity, size_t *count);
