/* The gallery's portraits, person by person, and what varies among one person's photos. */
#pragma once

#include "face/strangers_match.h"

typedef struct lineup {
    size_t people;
    size_t *first; /* person p has the portraits from first[p] to before first[p + 1] */
    portrait *portraits;
    size_t cohort_size;
    const int32_t *cohort_people;
    portrait *cohort;
} lineup;

/* In scratch. If `wanted` is not NULL, only the people that it marks get portraits. */
FSP_MUST_USE fsp_status lineup_draw(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                                    const bool *wanted, lineup *made);

static inline size_t lineup_photos(const lineup *known, size_t person)
{
    return known->first[person + 1] - known->first[person];
}

/* Gives the lineup a cohort of these rows of the crops, and measures its portraits against it. */
FSP_MUST_USE fsp_status lineup_add_cohort(fsp_run *run, const chain *descriptor,
                                          const fsp_data *crops, const int32_t *rows, size_t count,
                                          lineup *known);
void cohort_measure(const lineup *known, portrait *face);

/* The match with a person, corrected by the cohort. That leaves out the person and `absent`. */
double lineup_match(const lineup *known, size_t person, const portrait *probe, size_t absent,
                    bool discounted);

/* A nuisance table has rows of SKETCH_SIZE: the mean sketch, then a row for each direction. */
enum { NUISANCE_ROWS = 1 + MOST_NUISANCES, NUISANCE_FOLDS = 5, NO_FOLD = NUISANCE_FOLDS };

/* Learns from everyone but the people whose number modulo NUISANCE_FOLDS is `held_out`. */
FSP_MUST_USE fsp_status nuisance_fit(fsp_run *run, const lineup *known, size_t held_out,
                                     float *table);
/* Prepares portraits for discounted comparisons. */
FSP_MUST_USE fsp_status nuisance_measure(fsp_run *run, const float *table, portrait *portraits,
                                         size_t count);
