/* A portrait is a dense SIFT descriptor less its local mean, which takes away much of the lighting
 * and of what all faces share. It is cut into 4 x 4 patches. Each patch of one face looks for its
 * best cosine near its place in the other, which forgives small turns of the head. The match is the
 * mean over the patches, mirrored if that is better, and averaged over both directions. */
#include "face/strangers_match.h"

#include "base/parallel.h"
#include "kernels/kernels.h"

#include <string.h>

enum {
    WINDOW = 5, /* of the local mean, in cells */
    LINE_SIZE = GRID_CELLS * DIRECTIONS,
    PATCH_SIZE = PATCH_CELLS * PATCH_CELLS * DIRECTIONS,
    GRID_UNIT = 2048, /* with PATCH_LENGTH, keeps every sum within 32 bits */
};

/* ---- Drawing ---- */

/* Cells on the border stand in for those beyond it. */
static size_t neighbour(size_t cell, size_t tap)
{
    return min_size(max_size(cell + tap, WINDOW / 2) - WINDOW / 2, GRID_CELLS - 1);
}

/* Also gives the squared length of each cell, laid out like the grid. */
static void subtract_local_mean(const double *descriptor, portrait *face,
                                int32_t (*energies)[PATCH_GRID_WIDTH])
{
    int16_t cells[GRID_SIZE];
    for (size_t j = 0; j < GRID_SIZE; j++) {
        float value = (float)descriptor[j] * GRID_UNIT;
        value = value > 0 ? value : 0;
        cells[j] = (int16_t)(value < GRID_UNIT ? value : GRID_UNIT);
    }
    memset(face->grid, 0, sizeof face->grid);
    for (size_t y = 0; y < GRID_CELLS; y++) {
        uint16_t columns[LINE_SIZE] = {0};
        for (size_t tap = 0; tap < WINDOW; tap++)
            for (size_t j = 0; j < LINE_SIZE; j++)
                columns[j] += (uint16_t)cells[neighbour(y, tap) * LINE_SIZE + j];
        for (size_t x = 0; x < GRID_CELLS; x++) {
            uint16_t sums[DIRECTIONS] = {0};
            for (size_t tap = 0; tap < WINDOW; tap++)
#pragma omp simd
                for (size_t k = 0; k < DIRECTIONS; k++)
                    sums[k] += columns[neighbour(x, tap) * DIRECTIONS + k];
            int16_t cell[DIRECTIONS];
            int32_t energy = 0;
#pragma omp simd reduction(+ : energy)
            for (size_t k = 0; k < DIRECTIONS; k++) {
                cell[k] = (int16_t)(cells[y * LINE_SIZE + x * DIRECTIONS + k] -
                                    sums[k] / (WINDOW * WINDOW));
                energy += cell[k] * cell[k];
            }
            energies[y + GRID_MARGIN][x + GRID_MARGIN] = energy;
            int16_t *place =
                face->grid + (y + GRID_MARGIN) * PATCH_GRID_LINE + 2 * (x + GRID_MARGIN);
            for (size_t pair = 0; pair < PATCH_PAIRS; pair++)
                memcpy(place + pair * PATCH_PLANE, cell + 2 * pair, 2 * sizeof *cell);
        }
    }
}

static size_t patch_top(size_t patch)
{
    return patch / PATCHES_ACROSS * 2 * PATCH_CELLS;
}

static size_t patch_left(size_t patch)
{
    return patch % PATCHES_ACROSS * 2 * PATCH_CELLS;
}

static const int16_t *patch_corner(const portrait *face, size_t patch)
{
    return face->grid + patch_top(patch) * PATCH_GRID_LINE + 2 * patch_left(patch);
}

static void measure_patches(int32_t (*energies)[PATCH_GRID_WIDTH], portrait *face)
{
    for (size_t patch = 0; patch < PATCHES; patch++)
        for (size_t down = 0; down < PATCH_SHIFTS; down++) {
            float *lanes = face->inverse_lengths[patch] + down * PATCH_LANES;
#pragma omp simd
            for (size_t across = 0; across < PATCH_LANES; across++) {
                int32_t energy = 1; /* a flat patch is all zeros, so any length will do */
                for (size_t y = 0; y < PATCH_CELLS; y++)
                    for (size_t x = 0; x < PATCH_CELLS; x++)
                        energy += energies[patch_top(patch) + down + 2 * y]
                                          [patch_left(patch) + across + 2 * x];
                lanes[across] = 1 / sqrtf((float)energy);
            }
            lanes[PATCH_SHIFTS] = 0;
        }
}

static void copy_patch(const portrait *face, size_t patch, size_t across, int16_t *copy)
{
    const size_t down = GRID_MARGIN;
    const int16_t *values = patch_corner(face, patch) + down * PATCH_GRID_LINE + 2 * across;
    float factor = PATCH_LENGTH * face->inverse_lengths[patch][down * PATCH_LANES + across];
    for (size_t pair = 0; pair < PATCH_SIZE / 2; pair++)
        memcpy(copy + 2 * pair, values + patch_offset(pair), 2 * sizeof *copy);
    for (size_t j = 0; j < PATCH_SIZE; j++)
        copy[j] = (int16_t)(factor * (float)copy[j]);
}

/* A mirror reverses the cells of a line, and turns the angle a into pi - a. */
static void mirror_patch(const int16_t *source, int16_t *target)
{
    for (size_t cell = 0; cell < PATCH_SIZE / DIRECTIONS; cell++) {
        size_t opposite = cell + PATCH_CELLS - 1 - 2 * (cell % PATCH_CELLS);
        for (size_t k = 0; k < DIRECTIONS; k++)
            target[cell * DIRECTIONS + k] =
                source[opposite * DIRECTIONS + (DIRECTIONS + DIRECTIONS / 2 - k) % DIRECTIONS];
    }
}

static void draw_sketches(portrait *face)
{
    for (size_t patch = 0; patch < PATCHES; patch++) {
        copy_patch(face, patch, GRID_MARGIN, face->plain.values + patch * PATCH_SIZE);
        /* The mirror image's even cells are this one's odd cells. */
        int16_t odd[PATCH_SIZE];
        size_t opposite = patch + PATCHES_ACROSS - 1 - 2 * (patch % PATCHES_ACROSS);
        copy_patch(face, opposite, GRID_MARGIN + 1, odd);
        mirror_patch(odd, face->mirrored.values + patch * PATCH_SIZE);
    }
}

typedef struct drawing {
    const chain *descriptor;
    const fsp_data *crops;
    portrait *portraits;
} drawing;

static fsp_status draw_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const drawing *job = shared;
    fsp_data crops = data_slice(job->crops, begin, end - begin), described;
    double *buffer;
    TRY_SCRATCH(run, buffer, GRID_SIZE);
    FSP_TRY(chain_apply(run, job->descriptor, job->descriptor->length, &crops, NULL, &described));
    for (size_t i = begin; i < end; i++) {
        int32_t energies[GRID_LINES][PATCH_GRID_WIDTH] = {0};
        subtract_local_mean(data_row(&described, i - begin, buffer), &job->portraits[i], energies);
        measure_patches(energies, &job->portraits[i]);
        draw_sketches(&job->portraits[i]);
    }
    return FSP_OK;
}

fsp_status portraits_draw(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                          portrait *portraits)
{
    const size_t rows_in_cache = 4;
    drawing job = {descriptor, crops, portraits};
    return parallel_for(run, crops->rows, rows_in_cache, draw_rows, &job);
}

/* ---- Comparing ---- */

static float sketch_cosine(const sketch *a, const sketch *b, bool discounted)
{
    int32_t sum = 0;
    for (size_t j = 0; j < SKETCH_SIZE; j++)
        sum += a->values[j] * b->values[j];
    float product = (float)sum / SKETCH_LENGTH / SKETCH_LENGTH;
    if (!discounted)
        return product;
    float shared = a->offset + b->offset;
#pragma omp simd reduction(+ : shared)
    for (size_t k = 0; k < MOST_NUISANCES; k++)
        shared += a->nuisances[k] * b->nuisances[k];
    return (product - shared) * a->inverse_length * b->inverse_length;
}

double portrait_likeness(const portrait *probe, const portrait *known, bool discounted)
{
    float better = fmaxf(sketch_cosine(&probe->plain, &known->plain, discounted),
                         sketch_cosine(&probe->mirrored, &known->plain, discounted));
    return fminf(fmaxf(better, -1), 1);
}

static float search_patches(const sketch *sought, const portrait *face)
{
    float sum = 0;
    for (size_t patch = 0; patch < PATCHES; patch++)
        sum += kernels()->correlation->best_shift(sought->values + patch * PATCH_SIZE,
                                                  patch_corner(face, patch),
                                                  face->inverse_lengths[patch]);
    return sum / PATCHES / PATCH_LENGTH;
}

double portrait_search(const portrait *sought, const portrait *face)
{
    return fmaxf(search_patches(&sought->plain, face), search_patches(&sought->mirrored, face));
}

double portrait_match(const portrait *probe, const portrait *person, size_t count, bool discounted)
{
    leaders likest = {0};
    for (size_t i = 0; i < count; i++)
        if (&person[i] != probe)
            leaders_offer(&likest, i, portrait_likeness(probe, &person[i], discounted));
    double best = -1;
    for (size_t i = 0; i < likest.count; i++) {
        const portrait *known = &person[likest.items[i]];
        best = fmax(best, (portrait_search(probe, known) + portrait_search(known, probe)) / 2);
    }
    return discounted && likest.count ? (best + likest.scores[0]) / 2 : best;
}

void leaders_offer(leaders *list, size_t item, double score)
{
    if (list->count < MOST_LEADERS)
        list->count++;
    else if (score <= list->scores[MOST_LEADERS - 1])
        return;
    size_t place = list->count - 1;
    for (; place > 0 && score > list->scores[place - 1]; place--) {
        list->items[place] = list->items[place - 1];
        list->scores[place] = list->scores[place - 1];
    }
    list->items[place] = item;
    list->scores[place] = score;
}
