/* How alike two faces are, from -1 to 1. */
#pragma once

#include "kernels/correlation.h"
#include "pipeline/fit/chain.h"

/* Every parameter is written out, as the prior for the threshold was measured with these. */
#define PORTRAIT_PIPELINE                                                                          \
    "resize(width=48, height=48) | illumination(method=log, offset=0.02) | "                       \
    "sift(orientations=8, sigma=1.6, step=2, softness=3, threshold=0.75)"

enum {
    GRID_CELLS = 24, /* along each side */
    DIRECTIONS = 2 * PATCH_PAIRS,
    GRID_SIZE = GRID_CELLS * GRID_CELLS * DIRECTIONS,
    GRID_MARGIN = PATCH_SHIFTS / 2,
    GRID_LINES = GRID_CELLS + 2 * GRID_MARGIN,
    PATCHES_ACROSS = GRID_CELLS / 2 / PATCH_CELLS,
    PATCHES = PATCHES_ACROSS * PATCHES_ACROSS,
    SKETCH_SIZE = GRID_SIZE / 4,
    PATCH_LENGTH = 8192,
    SKETCH_LENGTH = PATCHES_ACROSS * PATCH_LENGTH,
    MOST_NUISANCES = 32,
    MOST_COHORT = 12,
};

/* Every second cell of every second line, patch by patch, and each patch of equal length. */
typedef struct sketch {
    int16_t values[SKETCH_SIZE];
    /* Set by nuisance_measure. */
    float nuisances[MOST_NUISANCES], offset, inverse_length;
} sketch;

typedef struct portrait {
    sketch plain, mirrored;
    int16_t grid[GRID_LINES * PATCH_GRID_LINE]; /* as the kernel has it, in a margin of zeros */
    float inverse_lengths[PATCHES][PATCH_SHIFTS * PATCH_LANES];
    float cohort_matches[MOST_COHORT]; /* set by cohort_measure */
} portrait;

/* Draws one per crop. */
FSP_MUST_USE fsp_status portraits_draw(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                                       portrait *portraits);

/* The quick measure: the cosine of the sketches, as they are or with the nuisances discounted. */
double portrait_likeness(const portrait *probe, const portrait *known, bool discounted);
/* The search for the patches of one face in another, mirrored or not. */
double portrait_search(const portrait *sought, const portrait *face);
/* The careful measure, of a probe with a person's portraits; -1 if there are none but itself. */
double portrait_match(const portrait *probe, const portrait *person, size_t count, bool discounted);

/* Keeps the items with the highest scores, best first. Start from a zeroed list. */
enum { MOST_LEADERS = 4 };
typedef struct leaders {
    size_t count, items[MOST_LEADERS];
    double scores[MOST_LEADERS];
} leaders;
void leaders_offer(leaders *list, size_t item, double score);
