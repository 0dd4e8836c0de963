/* Adds each training image moved right, left, down and up. A large training set shows such moves
 * by itself, and gets no copies.
 *
 * As with `mirror`, test images pass through unchanged. */
#include "methods/image/copies.h"
#include "pipeline/interface/stage.h"

enum { DIRECTIONS = 4 };

typedef struct shift_params {
    size_t pixels, max_rows;
} shift_params;

static const param entries[] = {
    {PARAM(shift_params, pixels, PARAM_COUNT), .default_text = "2", .min = 1, .max = 1000,
     .help = "How far the copies are moved"},
    {PARAM(shift_params, max_rows, PARAM_COUNT), .default_text = "4000", .min = 1,
     .help = "Add no copies if the training set would grow past this"},
    {0},
};

static size_t copies(const void *params, const fsp_data *train)
{
    const shift_params *shift = params;
    return train->rows * (1 + DIRECTIONS) <= shift->max_rows ? DIRECTIONS : 0;
}

static fsp_status add_rows(fsp_run *run, const void *params, const fsp_data *train,
                           fsp_data *output)
{
    ptrdiff_t pixels = (ptrdiff_t)((const shift_params *)params)->pixels;
    const rearrangement moves[DIRECTIONS] = {
        {.right = pixels}, {.right = -pixels}, {.down = pixels}, {.down = -pixels}};
    return add_rearranged(run, train, moves, output);
}

const fsp_stage shift_stage = {
    .name = "shift",
    .summary = "Add four slightly moved copies of each training image",
    .role = STAGE_PREPARE,
    .needs = FSP_NEEDS_IMAGES,
    .params = &(const param_table){sizeof(shift_params), entries},
    .copies = copies,
    .add_rows = add_rows,
};
