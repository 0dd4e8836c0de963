#include "data/split.h"

#include "base/limits.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

fsp_status split_rule_parse(fsp_run *run, const char *text, split_rule *rule)
{
    static const char *const prefixes[] = {"per-class:", "holdout:", "kfold:"};
    for (size_t kind = 0; kind < COUNT_OF(prefixes); kind++) {
        if (strncasecmp(text, prefixes[kind], strlen(prefixes[kind])) != 0)
            continue;
        const char *end;
        double amount = real_parse(text + strlen(prefixes[kind]), &end);
        bool whole = amount == rint(amount) && amount >= (kind == SPLIT_KFOLD ? 2 : 1);
        bool share = kind == SPLIT_HOLDOUT && amount > 0 && amount < 1;
        *rule = (split_rule){(split_kind)kind, amount};
        if (!*end && amount <= LIMIT_ROWS && (whole || share))
            return FSP_OK;
    }
    return run_fail(run, FSP_ERROR_USAGE,
                    "'%s' is not a split; write per-class:N (N training samples of each class), "
                    "holdout:N (N test samples, or a share below 1) or kfold:K (K of 2 or more)",
                    text);
}

static fsp_status number_groups(fsp_run *run, const fsp_data *data, split_plan *plan)
{
    size_t *first_row_after, *start, *next, *group_of_row;
    TRY_SCRATCH_ZEROS(run, first_row_after, data_group_bound(data));
    TRY_SCRATCH_ZEROS(run, start, data->classes + 1);
    TRY_SCRATCH(run, group_of_row, data->rows);

    for (size_t row = 0; row < data->rows; row++) {
        size_t *first = &first_row_after[data_group(data, row)];
        if (!*first) {
            *first = row + 1;
            start[data->labels[row] + 1]++;
        }
        group_of_row[row] = *first - 1;
    }
    for (size_t label = 0; label < data->classes; label++)
        start[label + 1] += start[label];
    TRY_COPY(run, &run->scratch, next, start, data->classes);
    for (size_t row = 0; row < data->rows; row++) {
        size_t first = group_of_row[row];
        group_of_row[row] = first == row ? next[data->labels[row]]++ : group_of_row[first];
    }
    *plan = (split_plan){.rows = data->rows,
                         .classes = data->classes,
                         .groups = start[data->classes],
                         .group_of_row = group_of_row,
                         .class_start = start};
    return group_table_make(run, data, group_of_row, plan->groups, &plan->table);
}

static size_t spare_groups(const split_plan *plan)
{
    size_t spare = 0;
    for (size_t group = 0; group < plan->groups; group++)
        spare += group_is_spare(&plan->table, group);
    return spare;
}

static size_t groups_in_classes_above(const split_plan *plan, size_t size)
{
    size_t groups = 0;
    for (size_t label = 0; label < plan->classes; label++)
        groups += split_class_groups(plan, label) > size ? split_class_groups(plan, label) : 0;
    return groups;
}

fsp_status split_spare_groups(fsp_run *run, const fsp_data *data, size_t *spare)
{
    split_plan plan;
    FSP_TRY(number_groups(run, data, &plan));
    *spare = spare_groups(&plan);
    return FSP_OK;
}

fsp_status split_default(fsp_run *run, const fsp_data *data, const char **text)
{
    static const char *const by_folds[] = {"kfold:2", "kfold:3", "kfold:4", "kfold:5"};
    size_t spare;
    arena mark = run->scratch;
    FSP_TRY(split_spare_groups(run, data, &spare));
    arena_rewind(&run->scratch, mark);
    *text = by_folds[min_size(max_size(spare, 2) - 2, COUNT_OF(by_folds) - 1)];
    return FSP_OK;
}

static size_t holdout_rows(const split_plan *plan)
{
    double amount = plan->rule.amount;
    return amount < 1 ? max_size(1, (size_t)(amount * (double)plan->rows + 0.5)) : (size_t)amount;
}

static fsp_status check_per_class(fsp_run *run, const fsp_data *data, const split_plan *plan)
{
    size_t wanted = (size_t)plan->rule.amount;
    for (size_t label = 0; label < plan->classes; label++)
        if (split_class_groups(plan, label) > 0 && split_class_groups(plan, label) < wanted)
            return run_fail(run, FSP_ERROR_DATA,
                            "per-class:%zu needs %zu distinct samples of each class, but '%s' has "
                            "%zu",
                            wanted, wanted, data->class_names[label],
                            split_class_groups(plan, label));
    if (groups_in_classes_above(plan, wanted) == 0)
        return run_fail(run, FSP_ERROR_DATA, "per-class:%zu leaves nothing to test on", wanted);
    return FSP_OK;
}

static fsp_status check_rule(fsp_run *run, const fsp_data *data, const split_plan *plan)
{
    size_t spare = spare_groups(plan), always_kept = 0;
    if (spare == 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "nothing can be held out: no class has a second distinct sample or group");
    if (plan->rule.kind == SPLIT_PER_CLASS)
        return check_per_class(run, data, plan);
    if (plan->rule.kind == SPLIT_KFOLD && plan->folds > spare)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot make %zu folds: only %zu samples or groups can be held out",
                        plan->folds, spare);
    for (size_t label = 0; label < plan->classes; label++)
        always_kept += split_class_groups(plan, label) > 0;
    if (plan->rule.kind == SPLIT_HOLDOUT && holdout_rows(plan) > plan->rows - always_kept)
        return run_fail(run, FSP_ERROR_DATA,
                        "cannot hold out %zu of %zu samples and still train on every class",
                        holdout_rows(plan), plan->rows);
    return FSP_OK;
}

fsp_status split_plan_make(fsp_run *run, const fsp_data *data, split_rule rule, size_t repeats,
                           split_plan *plan)
{
    FSP_TRY(number_groups(run, data, plan));
    plan->rule = rule;
    plan->seed = seed_mix(run->seed, UINT64_MAX);
    plan->folds = rule.kind == SPLIT_KFOLD ? (size_t)rule.amount : 1;
    if (repeats > LIMIT_TRIALS / plan->folds)
        return run_fail(run, FSP_ERROR_USAGE, "folds times repeats may be at most %u",
                        LIMIT_TRIALS);
    plan->trials = plan->folds * repeats;
    return check_rule(run, data, plan);
}

static size_t groups_under(const split_plan *plan, size_t label)
{
    return plan->class_start[label + 1] - plan->class_start[label];
}

/* Deals the groups to the folds in turn, class after class, so folds differ by at most one. */
static void hold_out_fold(const split_plan *plan, const size_t *order, size_t fold, bool *held_out)
{
    size_t dealt = 0;
    for (size_t label = 0; label < plan->classes; label++)
        for (size_t i = 0; groups_under(plan, label) > 1 && i < groups_under(plan, label); i++)
            held_out[order[plan->class_start[label] + i]] = dealt++ % plan->folds == fold;
}

static void hold_out_surplus(const split_plan *plan, const size_t *order, bool *held_out)
{
    for (size_t label = 0; label < plan->classes; label++)
        for (size_t i = (size_t)plan->rule.amount; i < groups_under(plan, label); i++)
            held_out[order[plan->class_start[label] + i]] = true;
}

typedef struct queued_group {
    double place;
    size_t group;
} queued_group;

static int compare_places(const void *left, const void *right)
{
    const queued_group *a = left, *b = right;
    return a->place != b->place ? (a->place < b->place ? -1 : 1) : (a->group < b->group ? -1 : 1);
}

/* Spreads each class evenly along one queue, so that any front part of it is stratified. */
static fsp_status hold_out_rows(fsp_run *run, const split_plan *plan, const size_t *order,
                                random_stream *random, bool *held_out)
{
    queued_group *queue;
    size_t queued = 0;
    TRY_SCRATCH(run, queue, plan->groups);
    for (size_t label = 0; label < plan->classes; label++) {
        double phase = random_uniform(random), size = (double)groups_under(plan, label);
        for (size_t i = 0; i + 1 < groups_under(plan, label); i++)
            queue[queued++] =
                (queued_group){((double)i + phase) / size, order[plan->class_start[label] + i]};
    }
    qsort(queue, queued, sizeof *queue, compare_places);
    for (size_t i = 0, rows = 0; i < queued && rows < holdout_rows(plan); i++) {
        held_out[queue[i].group] = true;
        rows += plan->table.sizes[queue[i].group];
    }
    return FSP_OK;
}

/* Counts each group under the class of its first row. */
static fsp_status hold_out_by_class(fsp_run *run, const split_plan *plan, size_t fold,
                                    random_stream *random, bool *held_out)
{
    size_t *order;
    TRY_SCRATCH(run, order, plan->groups);
    for (size_t group = 0; group < plan->groups; group++)
        order[group] = group;
    for (size_t label = 0; label < plan->classes; label++)
        random_shuffle(random, order + plan->class_start[label], groups_under(plan, label));
    if (plan->rule.kind == SPLIT_HOLDOUT)
        return hold_out_rows(run, plan, order, random, held_out);
    if (plan->rule.kind == SPLIT_KFOLD)
        hold_out_fold(plan, order, fold, held_out);
    else
        hold_out_surplus(plan, order, held_out);
    return FSP_OK;
}

static fsp_status hold_out_groups(fsp_run *run, const split_plan *plan, size_t trial,
                                  bool *held_out)
{
    const group_table *table = &plan->table;
    random_stream random = {seed_mix(plan->seed, trial / plan->folds)};
    size_t fold = trial % plan->folds;
    /* Dealing groups out class by class suits groups of one row and one class, and tolerates a few
     * exceptions, such as copies. Folds must test every group, so they do not use it if any group
     * has several classes. */
    size_t few = plan->groups / 10;
    if (plan->rule.kind == SPLIT_KFOLD &&
        (groups_are_mixed(table) || plan->rows > plan->groups + few))
        return groups_hold_out_fold(run, table, plan->folds, fold, &random, held_out);
    if (table->share_start[plan->groups] <= plan->groups + few)
        return hold_out_by_class(run, plan, fold, &random, held_out);
    if (plan->rule.kind == SPLIT_HOLDOUT)
        return groups_hold_out_in_turn(run, table, 1, holdout_rows(plan), &random, held_out);
    return groups_hold_out_in_turn(run, table, (size_t)plan->rule.amount, plan->rows, &random,
                                   held_out);
}

fsp_status split_mark(fsp_run *run, const split_plan *plan, size_t trial, bool **is_test)
{
    bool *held_out;
    size_t tested = 0;
    TRY_SCRATCH(run, *is_test, plan->rows);
    TRY_SCRATCH_ZEROS(run, held_out, plan->groups);
    FSP_TRY(hold_out_groups(run, plan, trial, held_out));
    for (size_t row = 0; row < plan->rows; row++) {
        (*is_test)[row] = held_out[plan->group_of_row[row]];
        tested += (*is_test)[row];
    }
    if (!tested)
        return run_fail(run, FSP_ERROR_DATA,
                        "every group is needed to train on every class, so the split leaves "
                        "nothing to test on; use kfold:K");
    return FSP_OK;
}

fsp_status split_apply(fsp_run *run, const split_plan *plan, size_t trial, const fsp_data *data,
                       split_data *parts)
{
    bool *is_test;
    size_t *train_rows, *test_rows, training = 0, testing = 0;
    FSP_TRY(split_mark(run, plan, trial, &is_test));
    TRY_SCRATCH(run, train_rows, data->rows);
    TRY_SCRATCH(run, test_rows, data->rows);
    for (size_t row = 0; row < data->rows; row++)
        *(is_test[row] ? &test_rows[testing++] : &train_rows[training++]) = row;
    parts->test_rows = test_rows;
    FSP_TRY(data_take_rows(run, data, train_rows, training, &parts->train));
    return data_take_rows(run, data, test_rows, testing, &parts->test);
}
