/* What a reader did, as a note for programs and as words in the summary. */
#pragma once

#include "data/data.h"

/* The note's column and reason are copied. `words` may be NULL. */
FSP_MUST_USE fsp_status notes_add(fsp_run *run, data_note note, const char *words, fsp_data *data);
