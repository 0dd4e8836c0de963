/* What the shells' completion scripts ask, as `facespace --complete WORD... START`. */
#pragma once

#include "facespace.h"

/* Prints the ways to finish the last word, one a line with a tab and a description, or nothing
 * where a file's name belongs. `words` follow the program's name. */
FSP_MUST_USE fsp_status completion_print(int count, char **words);
