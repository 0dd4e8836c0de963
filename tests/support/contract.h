/* The settings, data and damaged states that any stage can be tried with. */
#pragma once

#include "support/support.h"

enum { MOST_SETTINGS = 64, SETTING_SIZE = 128, DAMAGES = 26 };

typedef struct settings {
    char texts[MOST_SETTINGS][SETTING_SIZE];
    size_t count;
} settings;

/* The defaults, each other value of a choice or flag, and each optional parameter given. Works
 * outside a test. */
settings settings_of(const fsp_stage *stage);
/* Those, and one of them, `text`, with each of its other numbers moved in turn. */
settings settings_near(const fsp_stage *stage, const char *text);
const step *step_of(const char *text);

/* Overlapping classes of whole numbers from 0 to 255, as reals, side x side of them in a row. For
 * a stage that needs images the rows are images, of at least 16x16. One that tries subsets of the
 * features gets four of them. */
fsp_data *stage_data(const fsp_stage *stage, size_t rows, size_t side, size_t classes,
                     uint64_t seed);
fsp_data *usual_data(const fsp_stage *stage, uint64_t seed);
fsp_data *as_bytes(const fsp_data *data);

/* Predicts or transforms, and drops the result. Allocates only through the library. */
fsp_status try_using(const fsp_model *model, const fsp_data *data);

/* A copy, as the loader would hand it to validate, in which one array is missing, resized, of
 * another type or holds extreme values. `damage` is below DAMAGES. */
fsp_state damaged_state(const fsp_state *sound, size_t array, size_t damage);
