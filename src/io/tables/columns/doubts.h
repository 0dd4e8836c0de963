/* What the user must settle about a table, gathered so that one refusal lists it all. */
#pragma once

#include "base/text.h"

typedef struct doubts {
    text_builder text;
    size_t count, listed;
} doubts;

PRINTF_LIKE(3) FSP_MUST_USE fsp_status doubt(fsp_run *run, doubts *list, const char *format, ...);
/* Fails if there are any. */
FSP_MUST_USE fsp_status doubts_refuse(fsp_run *run, const doubts *list);
