/* How alike two faces are, from -1 to 1. */
#pragma once

#include "pipeline/chain.h"

/* Every parameter is written out, as the prior for the threshold was measured with these. */
#define PORTRAIT_PIPELINE                                                                          \
    "resize(width=48, height=48) | illumination(method=log, offset=0.02) | "                       \
    "sift(orientations=8, sigma=1.6, step=2, softness=1, threshold=0.75)"

enum {
    GRID_CELLS = 24, /* along each side */
    DIRECTIONS = 8,
    GRID_SIZE = GRID_CELLS * GRID_CELLS * DIRECTIONS,
    GRID_REACH = 2, /* in cells, of both the local mean and a patch's search */
    GRID_PADDED = GRID_CELLS + 2 * GRID_REACH,
    PATCH_SHIFTS = (2 * GRID_REACH + 1) * (2 * GRID_REACH + 1),
    PATCHES_ACROSS = 3,
    PATCHES = PATCHES_ACROSS * PATCHES_ACROSS,
    SKETCH_SIZE = GRID_SIZE / 4,
    PATCH_LENGTH = 8192,
    SKETCH_LENGTH = PATCHES_ACROSS * PATCH_LENGTH,
    MOST_NUISANCES = 32,
};

/* Every second cell of every second line, patch by patch, and each patch of equal length. */
typedef struct sketch {
    int16_t values[SKETCH_SIZE];
    /* Set by nuisance_measure. */
    float nuisances[MOST_NUISANCES], offset, inverse_length;
} sketch;

typedef struct portrait {
    sketch plain, mirrored;
    /* A line's even cells come before its odd ones, so that a patch's line is contiguous. */
    int16_t grid[GRID_PADDED][2][GRID_PADDED / 2 * DIRECTIONS];
    float inverse_lengths[PATCHES][PATCH_SHIFTS];
} portrait;

/* Draws one per crop. */
FSP_MUST_USE fsp_status portraits_draw(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                                       portrait *portraits);

/* The quick measure: the cosine of the sketches, as they are or with the nuisances discounted. */
double portrait_likeness(const portrait *probe, const portrait *known, bool discounted);
/* The careful one, of a probe with a person's portraits; -1 if there are none but itself. */
double portrait_match(const portrait *probe, const portrait *person, size_t count, bool discounted);

/* Keeps the items with the highest scores, best first. Start from a zeroed list. */
enum { MOST_LEADERS = 4 };
typedef struct leaders {
    size_t count, items[MOST_LEADERS];
    double scores[MOST_LEADERS];
} leaders;
void leaders_offer(leaders *list, size_t item, double score);
