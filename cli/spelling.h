/* The known word that a mistyped one was probably meant to be. */
#pragma once

#include <stddef.h>

typedef struct spelling {
    const char *typed;
    size_t length;
    const char *nearest; /* NULL while nothing is close */
    size_t edits;        /* a word must need fewer than these to become the nearest */
} spelling;

spelling spelling_of(const char *typed, size_t length);
void spelling_consider(spelling *guess, const char *word);
