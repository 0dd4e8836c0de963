/* Looking at the files that a test has had written. */
#pragma once

#include "support/support.h"

/* With a zero after the content. `size` may be NULL. */
char *file_content(const char *path, size_t *size);
unsigned file_mode(const char *path);
/* In the test's folder, hidden ones included. */
size_t temporary_file_count(void);
/* Makes writes past `size` bytes fail, as on a full disk; SIZE_MAX lifts that. */
void limit_file_size(size_t size);
