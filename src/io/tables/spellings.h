/* Unicode has several ways to write one name: an accent as part of its letter or after it, letters
 * of full width, spaces that do not break. */
#pragma once

#include "base/run.h"

bool is_utf8(const char *text);

typedef enum text_form {
    FORM_SHOWN,    /* NFC, which looks as the text did */
    FORM_COMPARED, /* NFKC, without invisible characters; raised and lowered ones stay apart */
    FORM_CASELESS
} text_form;

/* Without spaces around it. The result points into the text or lives in scratch. */
FSP_MUST_USE fsp_status spelling_in_form(fsp_run *run, const char *text, text_form form,
                                         const char **result);

/* As match_names, but a name that is not there as it stands is sought in its other spellings. */
FSP_MUST_USE fsp_status spellings_match(fsp_run *run, const char *const *wanted,
                                        size_t wanted_count, const char *const *names, size_t count,
                                        int32_t **indices);

/* Replaces the names that are other spellings of known ones. Either list may be NULL. */
FSP_MUST_USE fsp_status spellings_adopt(fsp_run *run, const char *const *known, size_t known_count,
                                        arena *owner, const char *const **names, size_t count);
