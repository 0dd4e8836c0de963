/* A gallery's rows, person by person, and the bounded sample of them that it is tuned on. */
#pragma once

#include "data/data.h"
#include "face/gallery/space.h"

typedef struct person_rows {
    int32_t label;
    const size_t *rows;
    size_t count;
} person_rows;

typedef struct person_list {
    person_rows *items;
    size_t count;
} person_list;

/* The classes that have rows. In scratch. */
FSP_MUST_USE fsp_status people_of(fsp_run *run, const fsp_data *data, person_list *all);

/* One of a person's rows, tried against everyone as if it were new. */
typedef struct trial {
    size_t row, person;
} trial;

typedef struct gallery_sample {
    person_list people;
    trial *trials; /* person by person */
    size_t count;
} gallery_sample;

/* Everyone and every row of a small gallery. Of a large one, an even spread that ends with the
 * newest person and each person's newest row. In scratch. */
FSP_MUST_USE fsp_status gallery_sample_of(fsp_run *run, person_list all, gallery_sample *sample);

/* Writes the sum of each person's vectors, not yet whitened. */
FSP_MUST_USE fsp_status people_sums(fsp_run *run, const space *where, vector_rows source,
                                    person_list listed, float_matrix sums);
/* Makes the sums templates, and writes their offsets. */
FSP_MUST_USE fsp_status people_finish_templates(fsp_run *run, const space *where,
                                                person_list listed, float_matrix sums,
                                                float *offsets);
