/* The words and punctuation of the pipeline language, and errors that point at their place. */
#pragma once

#include "base/text.h"

typedef struct scanner {
    fsp_run *run;
    const char *text;
    const char *next;
    const char *place; /* the start of the last thing read or looked for */
} scanner;

/* Consumes `symbol` if it comes next. */
bool scan_symbol(scanner *in, const char *symbol);
bool scan_end(scanner *in);
FSP_MUST_USE fsp_status scan_expect(scanner *in, const char *symbol, const char *expected);
/* A name or a number, in scratch. */
FSP_MUST_USE fsp_status scan_word(scanner *in, const char *expected, const char **word);

/* Adds to the run's message the text around in->place and a caret under it. */
void scan_point(const scanner *in);
