/* The settings in which candidates differ, read from their pipelines' text. */
#pragma once

#include "base/run.h"

#include <jansson.h>

/* A stage's parameter or, with an empty key, the choice of that stage. */
typedef struct setting {
    size_t slot;
    const char *stage, *key;
    const char **values; /* one per candidate; NULL where it has no such setting */
} setting;

enum { MOST_SETTINGS = 64 }; /* later ones are not read */

typedef struct setting_list {
    setting items[MOST_SETTINGS];
    size_t count, candidates;
} setting_list;

/* In scratch. */
FSP_MUST_USE fsp_status settings_read(fsp_run *run, const json_t *candidates, setting_list *list);
/* A candidate's settings as text, but for `omitted`, which may be NULL. In scratch. */
FSP_MUST_USE fsp_status settings_name(fsp_run *run, const setting_list *list, size_t candidate,
                                      const setting *omitted, const char **name);
/* NaN unless the value is a number. */
double setting_number(const setting *one, size_t candidate);
