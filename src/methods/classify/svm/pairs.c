#include "methods/classify/svm/pairs.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "methods/classify/svm/confidence.h"
#include "methods/classify/svm/model.h"

enum { CALIBRATION_ROWS = 4096 };

fsp_status svm_order_rows(fsp_run *run, const fsp_data *train, class_order *order)
{
    size_t *next;
    *order = (class_order){0};
    TRY_SCRATCH_ZEROS(run, next, train->classes);
    TRY_SCRATCH_ZEROS(run, order->starts, train->classes + 1);
    TRY_SCRATCH(run, order->labels, train->classes);
    TRY_SCRATCH(run, order->rows, train->rows);
    TRY_SCRATCH(run, order->weights, train->rows);
    for (size_t i = 0; i < train->rows; i++)
        next[train->labels[i]] += !train->weights || train->weights[i] > 0;
    for (size_t c = 0; c < train->classes; c++)
        if (next[c]) {
            order->labels[order->classes] = (int32_t)c;
            order->starts[order->classes + 1] = order->starts[order->classes] + next[c];
            next[c] = order->starts[order->classes++];
        }
    for (size_t i = 0; i < train->rows; i++)
        if (!train->weights || train->weights[i] > 0) {
            size_t place = next[train->labels[i]]++;
            order->rows[place] = i;
            order->weights[place] = train->weights ? train->weights[i] : 1;
        }
    if (order->classes < 2)
        return run_fail(run, FSP_ERROR_DATA, "all classes, or all but one, have weight zero");
    if (order->classes > LIMIT_SVM_CLASSES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu classes need %zu machines, and its limit is %d classes; use knn",
                        order->classes, svm_pairs(order->classes), LIMIT_SVM_CLASSES);
    return FSP_OK;
}

/* Where a variable of a machine's problem belongs in the tables. */
typedef struct cell {
    size_t place, rival;
} cell;

static cell cell_of(const class_order *order, const pair_machine *pair, size_t variable)
{
    size_t first = class_size(order, pair->sides[0]), side = variable >= first;
    return (cell){order->starts[pair->sides[side]] + variable - side * first,
                  svm_rival(pair->sides[side], pair->sides[!side])};
}

static fsp_status record_solution(fsp_run *run, const svm_training *job, const pair_machine *pair,
                                  const svm_problem *problem)
{
    size_t *sampled, count = 0;
    double *margins;
    TRY_SCRATCH(run, sampled, problem->count);
    TRY_SCRATCH(run, margins, problem->count);
    for (size_t i = 0; i < problem->count; i++) {
        cell at = cell_of(job->order, pair, i);
        matrix_row(job->duals, at.place)[at.rival] = fabs(problem->coefficients[i]);
        if (at.place % job->stride == 0)
            sampled[count++] = i;
    }
    FSP_TRY(svm_left_out_margins(run, job->kernel, problem, pair->outcome.bias,
                                 (row_list){sampled, count}, margins));
    for (size_t k = 0; k < count; k++) {
        cell at = cell_of(job->order, pair, sampled[k]);
        matrix_row(job->margins, at.place / job->stride)[at.rival] = margins[k];
    }
    return FSP_OK;
}

static fsp_status train_pair(fsp_run *run, void *shared, size_t index)
{
    const svm_training *job = shared;
    const class_order *order = job->order;
    pair_machine *pair = &job->machines[index];
    size_t first = class_size(order, pair->sides[0]);
    svm_problem problem;
    FSP_TRY(svm_problem_new(run, first + class_size(order, pair->sides[1]), &problem));
    for (size_t i = 0; i < problem.count; i++) {
        size_t place = cell_of(order, pair, i).place;
        problem.rows[i] = order->rows[place];
        problem.limits[i] = (i < first ? 1 : -1) * svm_clamped(job->cost * order->weights[place]);
    }
    FSP_TRY(svm_solve(run, job->kernel, job->tolerance, &problem, &pair->outcome));
    return record_solution(run, job, pair, &problem);
}

fsp_status svm_train_pairs(fsp_run *run, svm_training *job)
{
    size_t classes = job->order->classes, rows = job->order->starts[classes], count = 0;
    job->stride = (rows + CALIBRATION_ROWS - 1) / CALIBRATION_ROWS;
    FSP_TRY(memory_check(run, (double)(rows * (classes - 1)) * sizeof(double),
                         "for so many classes use lda and knn"));
    FSP_TRY(matrix_new(run, rows, classes - 1, &job->duals));
    FSP_TRY(matrix_new(run, (rows + job->stride - 1) / job->stride, classes - 1, &job->margins));
    TRY_SCRATCH(run, job->machines, svm_pairs(classes));
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++)
            job->machines[count++] = (pair_machine){.sides = {a, b}};
    return parallel_tasks(run, count, train_pair, job);
}
