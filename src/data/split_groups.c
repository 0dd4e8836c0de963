#include "data/split_groups.h"

#include "base/sort.h"

#include <math.h>

/* The first pass gives every group a fold, and later passes move those that fit better
 * elsewhere. */
enum { PLACING_PASSES = 3 };

/* The rows' labels, one group after another. */
static fsp_status labels_by_group(fsp_run *run, const fsp_data *data, const size_t *group_of_row,
                                  const group_table *table, int32_t **labels)
{
    size_t *next;
    TRY_SCRATCH(run, *labels, data->rows);
    TRY_SCRATCH(run, next, table->groups);
    for (size_t group = 0, start = 0; group < table->groups; start += table->sizes[group++])
        next[group] = start;
    for (size_t row = 0; row < data->rows; row++)
        (*labels)[next[group_of_row[row]]++] = data->labels[row];
    return FSP_OK;
}

fsp_status group_table_make(fsp_run *run, const fsp_data *data, const size_t *group_of_row,
                            size_t groups, group_table *table)
{
    size_t *sizes, *start, *class_rows, *class_groups, *share_after, present;
    class_share *shares;
    int32_t *labels;
    FSP_TRY(data_class_sizes(run, data, &class_rows, &present));
    TRY_SCRATCH_ZEROS(run, sizes, groups);
    TRY_SCRATCH_ZEROS(run, start, groups + 1);
    TRY_SCRATCH_ZEROS(run, class_groups, data->classes);
    TRY_SCRATCH(run, shares, data->rows);
    *table = (group_table){data->rows, data->classes, groups,     present,     sizes,
                           start,      shares,        class_rows, class_groups};
    for (size_t row = 0; row < data->rows; row++)
        sizes[group_of_row[row]]++;

    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, share_after, data->classes);
    FSP_TRY(labels_by_group(run, data, group_of_row, table, &labels));
    for (size_t group = 0, count = 0; group < groups; start[++group] = count) {
        for (size_t i = 0; i < sizes[group]; i++) {
            size_t label = (size_t)*labels++;
            if (share_after[label] <= start[group]) {
                shares[count++] = (class_share){label, 0};
                share_after[label] = count;
                class_groups[label]++;
            }
            shares[share_after[label] - 1].rows++;
        }
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* Those of a group end where the next group's begin. */
static const class_share *shares_of(const group_table *table, size_t group)
{
    return table->shares + table->share_start[group];
}

bool group_is_spare(const group_table *table, size_t group)
{
    size_t classes = table->share_start[group + 1] - table->share_start[group], only_here = 0;
    for (const class_share *share = shares_of(table, group); share < shares_of(table, group + 1);
         share++)
        only_here += table->class_groups[share->label] == 1;
    return only_here == 0 || (classes > 1 && table->present - only_here >= 2);
}

/* The share of each class that each fold holds so far, and after those its share of all rows. The
 * folds are most even when the sum of the squares is least. */
typedef struct fold_loads {
    const group_table *table;
    size_t folds;
    double *loads;  /* folds x (classes + 1) */
    size_t *groups; /* in each fold */
} fold_loads;

static double part_of_class(const group_table *table, const class_share *share)
{
    return (double)share->rows / (double)table->class_rows[share->label];
}

/* `sign` is 1 to put the group in, and -1 to take it out. */
static void load_fold(const fold_loads *state, size_t fold, size_t group, int sign)
{
    const group_table *table = state->table;
    double *loads = state->loads + fold * (table->classes + 1);
    for (const class_share *share = shares_of(table, group); share < shares_of(table, group + 1);
         share++)
        loads[share->label] += sign * part_of_class(table, share);
    loads[table->classes] += sign * (double)table->sizes[group] / (double)table->rows;
    state->groups[fold] += (size_t)sign;
}

/* Where the group adds least to the squares. Of equals, the first: rounding must not decide. */
static size_t lightest_fold(const fold_loads *state, size_t group)
{
    const group_table *table = state->table;
    size_t best = 0;
    double least = INFINITY;
    for (size_t fold = 0; fold < state->folds; fold++) {
        const double *loads = state->loads + fold * (table->classes + 1);
        double cost = loads[table->classes] * (double)table->sizes[group] / (double)table->rows;
        for (const class_share *share = shares_of(table, group);
             share < shares_of(table, group + 1); share++)
            cost += loads[share->label] * part_of_class(table, share);
        if (cost < least * (1 - 1e-9)) {
            least = cost;
            best = fold;
        }
    }
    return best;
}

/* The spare groups, roughly the heaviest first, as small ones can even out what large ones leave.
 * The roughness makes repeats differ. */
static fsp_status order_spare_groups(fsp_run *run, const group_table *table, random_stream *random,
                                     ranked **order, size_t *spare)
{
    double *weights;
    TRY_SCRATCH_ZEROS(run, weights, table->groups);
    *spare = 0;
    for (size_t group = 0; group < table->groups; group++) {
        if (!group_is_spare(table, group))
            continue;
        for (const class_share *share = shares_of(table, group);
             share < shares_of(table, group + 1); share++)
            weights[group] += part_of_class(table, share);
        weights[group] *= 0.25 + random_uniform(random);
        ++*spare;
    }
    return rank_by_score(run, weights, table->groups, order);
}

fsp_status groups_hold_out_fold(fsp_run *run, const group_table *table, size_t folds, size_t fold,
                                random_stream *random, bool *held_out)
{
    ranked *order;
    size_t spare, *fold_of;
    FSP_TRY(order_spare_groups(run, table, random, &order, &spare));
    if (spare == folds) {
        held_out[order[fold].index] = true;
        return FSP_OK;
    }
    fold_loads state = {.table = table, .folds = folds};
    TRY_SCRATCH_ZEROS(run, state.loads, folds * (table->classes + 1));
    TRY_SCRATCH_ZEROS(run, state.groups, folds);
    TRY_SCRATCH(run, fold_of, spare);
    for (size_t pass = 0; pass < PLACING_PASSES; pass++) {
        for (size_t i = 0; i < spare; i++) {
            size_t group = order[i].index;
            if (pass > 0 && state.groups[fold_of[i]] == 1)
                continue;
            if (pass > 0)
                load_fold(&state, fold_of[i], group, -1);
            fold_of[i] = pass == 0 && i < folds ? i : lightest_fold(&state, group);
            load_fold(&state, fold_of[i], group, 1);
            held_out[group] = fold_of[i] == fold;
        }
    }
    return FSP_OK;
}

fsp_status groups_hold_out_in_turn(fsp_run *run, const group_table *table, size_t kept,
                                   size_t most_rows, random_stream *random, bool *held_out)
{
    size_t *order, *left;
    TRY_SCRATCH(run, order, table->groups);
    TRY_COPY(run, &run->scratch, left, table->class_groups, table->classes);
    for (size_t group = 0; group < table->groups; group++)
        order[group] = group;
    random_shuffle(random, order, table->groups);
    for (size_t i = 0, rows = 0; i < table->groups && rows < most_rows; i++) {
        size_t group = order[i];
        held_out[group] = true;
        for (const class_share *share = shares_of(table, group);
             share < shares_of(table, group + 1); share++)
            held_out[group] &= left[share->label] > kept;
        if (!held_out[group])
            continue;
        for (const class_share *share = shares_of(table, group);
             share < shares_of(table, group + 1); share++)
            left[share->label]--;
        rows += table->sizes[group];
    }
    return FSP_OK;
}
