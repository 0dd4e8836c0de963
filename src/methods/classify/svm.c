/* Support vector machines (Cortes and Vapnik, 1995). For each pair of classes,
 *     minimise |w|^2 / 2 + c sum of weight[i] max(0, 1 - y[i] (w.phi(x[i]) + bias)),
 * where phi(x).phi(z) is x.z or exp(-gamma |x - z|^2). The class that wins most pairs is predicted.
 * Candidates share the centred rows and their products. */
#include "base/memory.h"
#include "base/parallel.h"
#include "methods/classify/svm/confidence.h"
#include "methods/classify/svm/model.h"

#include <string.h>

enum { MOST_CLASSES = 4096, CALIBRATION_ROWS = 4096 };

typedef enum kernel_kind { KERNEL_RBF, KERNEL_LINEAR } kernel_kind;

typedef struct svm_params {
    kernel_kind kernel;
    double c, gamma, tol;
} svm_params;

static const param entries[] = {
    {PARAM(svm_params, kernel, PARAM_CHOICE), .default_text = "rbf",
     .choices = (const char *const[]){"rbf", "linear", NULL},
     .help = "Curved boundaries from a Gaussian kernel, or flat ones"},
    {PARAM(svm_params, c, PARAM_REAL), .default_text = "1", .above_min = true, .max = 1e12,
     .help = "The cost of a row inside the margin; larger fits the training data more closely"},
    {PARAM(svm_params, gamma, PARAM_REAL), .above_min = true, .max = 1e12,
     .help = "For rbf: larger is more local; 1 / (features x variance) if not given"},
    {PARAM(svm_params, tol, PARAM_REAL), .default_text = "1e-3", .min = 1e-10, .max = 1,
     .help = "The largest violation of optimality that is accepted"},
    {0},
};

/* The rows that have weight, class by class. A row's place is its position in this order. */
typedef struct roster {
    size_t classes, *starts, *rows;
    int32_t *labels;
    double *weights;
} roster;

static fsp_status sort_rows(fsp_run *run, const fsp_data *train, roster *list)
{
    size_t *next;
    *list = (roster){0};
    TRY_SCRATCH_ZEROS(run, next, train->classes);
    TRY_SCRATCH_ZEROS(run, list->starts, train->classes + 1);
    TRY_SCRATCH(run, list->labels, train->classes);
    TRY_SCRATCH(run, list->rows, train->rows);
    TRY_SCRATCH(run, list->weights, train->rows);
    for (size_t i = 0; i < train->rows; i++)
        next[train->labels[i]] += !train->weights || train->weights[i] > 0;
    for (size_t c = 0; c < train->classes; c++)
        if (next[c]) {
            list->labels[list->classes] = (int32_t)c;
            list->starts[list->classes + 1] = list->starts[list->classes] + next[c];
            next[c] = list->starts[list->classes++];
        }
    for (size_t i = 0; i < train->rows; i++)
        if (!train->weights || train->weights[i] > 0) {
            size_t place = next[train->labels[i]]++;
            list->rows[place] = i;
            list->weights[place] = train->weights ? train->weights[i] : 1;
        }
    if (list->classes < 2)
        return run_fail(run, FSP_ERROR_DATA, "all classes, or all but one, have weight zero");
    if (list->classes > MOST_CLASSES)
        return run_fail(run, FSP_ERROR_DATA,
                        "%zu classes need %zu machines, and its limit is %d classes; use knn",
                        list->classes, svm_pairs(list->classes), MOST_CLASSES);
    return FSP_OK;
}

typedef struct duel {
    size_t sides[2];
    svm_outcome outcome;
} duel;

typedef struct training {
    const roster *list;
    svm_kernel kernel;
    double cost, tolerance;
    duel *duels;
    matrix duals;   /* by place and rival */
    matrix margins; /* likewise, of every `stride`th place */
    size_t stride;
} training;

static size_t class_size(const roster *list, size_t c)
{
    return list->starts[c + 1] - list->starts[c];
}

/* Where a variable of a duel's problem belongs in the tables. */
typedef struct cell {
    size_t place, rival;
} cell;

static cell cell_of(const roster *list, const duel *pair, size_t variable)
{
    size_t first = class_size(list, pair->sides[0]), side = variable >= first;
    return (cell){list->starts[pair->sides[side]] + variable - side * first,
                  svm_rival(pair->sides[side], pair->sides[!side])};
}

/* Far enough from the ends of the range that sums and squares stay finite. */
static double tamed(double value)
{
    return fmin(fmax(value, 1e-100), 1e100);
}

static fsp_status record(fsp_run *run, const training *job, const duel *pair,
                         const svm_problem *problem)
{
    size_t *sampled, count = 0;
    double *margins;
    TRY_SCRATCH(run, sampled, problem->count);
    TRY_SCRATCH(run, margins, problem->count);
    for (size_t i = 0; i < problem->count; i++) {
        cell at = cell_of(job->list, pair, i);
        matrix_row(job->duals, at.place)[at.rival] = fabs(problem->coefficients[i]);
        if (at.place % job->stride == 0)
            sampled[count++] = i;
    }
    FSP_TRY(svm_left_out_margins(run, job->kernel, problem, pair->outcome.bias,
                                 (row_list){sampled, count}, margins));
    for (size_t k = 0; k < count; k++) {
        cell at = cell_of(job->list, pair, sampled[k]);
        matrix_row(job->margins, at.place / job->stride)[at.rival] = margins[k];
    }
    return FSP_OK;
}

static fsp_status fight(fsp_run *run, void *shared, size_t index)
{
    const training *job = shared;
    const roster *list = job->list;
    duel *pair = &job->duels[index];
    size_t first = class_size(list, pair->sides[0]);
    svm_problem problem;
    FSP_TRY(svm_problem_new(run, first + class_size(list, pair->sides[1]), &problem));
    for (size_t i = 0; i < problem.count; i++) {
        size_t place = cell_of(list, pair, i).place;
        problem.rows[i] = list->rows[place];
        problem.limits[i] = (i < first ? 1 : -1) * tamed(job->cost * list->weights[place]);
    }
    FSP_TRY(svm_solve(run, job->kernel, job->tolerance, &problem, &pair->outcome));
    return record(run, job, pair, &problem);
}

static fsp_status fight_all(fsp_run *run, training *job)
{
    size_t classes = job->list->classes, rows = job->list->starts[classes], count = 0;
    job->stride = (rows + CALIBRATION_ROWS - 1) / CALIBRATION_ROWS;
    FSP_TRY(memory_check(run, (double)(rows * (classes - 1)) * sizeof(double),
                         "for so many classes use lda and knn"));
    FSP_TRY(matrix_new(run, rows, classes - 1, &job->duals));
    FSP_TRY(matrix_new(run, (rows + job->stride - 1) / job->stride, classes - 1, &job->margins));
    TRY_SCRATCH(run, job->duels, svm_pairs(classes));
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++)
            job->duels[count++] = (duel){.sides = {a, b}};
    return parallel_tasks(run, count, fight, job);
}

static bool supports(const training *job, size_t place)
{
    for (size_t k = 0; k < job->duals.columns; k++)
        if (matrix_row(job->duals, place)[k] > 0)
            return true;
    return false;
}

static fsp_status store_vectors(fsp_run *run, const training *job, size_t count, fsp_state *state)
{
    const roster *list = job->list;
    const svm_points *points = job->kernel.points;
    size_t features = points->rows.columns, rivals = job->duals.columns, kept = 0;
    double *vectors, *norms, *duals;
    int32_t *starts;
    size_t *rows;
    TRY_SCRATCH(run, rows, count);
    FSP_TRY(state_add_matrix(run, state, "vectors", count, features, &vectors));
    FSP_TRY(state_add_reals(run, state, "norms", count, &norms));
    FSP_TRY(state_add_matrix(run, state, "duals", count, rivals, &duals));
    FSP_TRY(state_add_integers(run, state, "starts", list->classes + 1, &starts));
    starts[0] = 0;
    for (size_t c = 0; c < list->classes; c++) {
        for (size_t place = list->starts[c]; place < list->starts[c + 1]; place++) {
            if (!supports(job, place))
                continue;
            rows[kept] = list->rows[place];
            memcpy(duals + kept * rivals, matrix_row(job->duals, place), rivals * sizeof *duals);
            norms[kept++] = points->norms[list->rows[place]];
        }
        starts[c + 1] = (int32_t)kept;
    }
    return svm_copy_points(run, points, (row_list){rows, count},
                           matrix_of(vectors, count, features));
}

/* Adds class c's share to the weights of all its pairs, with one product. */
static fsp_status add_class_weights(fsp_run *run, const training *job, size_t c, matrix weights)
{
    const roster *list = job->list;
    matrix shares;
    FSP_TRY(matrix_new(run, job->duals.columns, weights.columns, &shares));
    FSP_TRY(svm_combine_points(
        run, job->kernel.points, (row_list){list->rows + list->starts[c], class_size(list, c)},
        matrix_rows(job->duals, list->starts[c], class_size(list, c)), shares));
    for (size_t pair = 0; pair < weights.rows; pair++)
        for (size_t side = 0; side < 2; side++) {
            const size_t *sides = job->duels[pair].sides;
            if (sides[side] != c)
                continue;
            const double *share = matrix_row(shares, svm_rival(c, sides[!side]));
            for (size_t j = 0; j < weights.columns; j++)
                matrix_row(weights, pair)[j] += side ? -share[j] : share[j];
        }
    return FSP_OK;
}

static fsp_status store_weights(fsp_run *run, const training *job, fsp_state *state)
{
    matrix weights = matrix_of(NULL, svm_pairs(job->list->classes), state->input.features);
    FSP_TRY(
        state_add_matrix(run, state, "weights", weights.rows, weights.columns, &weights.values));
    memset(weights.values, 0, weights.rows * weights.columns * sizeof *weights.values);
    arena mark = run->scratch;
    for (size_t c = 0; c < job->list->classes; c++) {
        FSP_TRY(add_class_weights(run, job, c, weights));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status store_settings(fsp_run *run, const training *job, fsp_state *state)
{
    const svm_points *points = job->kernel.points;
    double *mean, *settings, *weights;
    int32_t *classes;
    FSP_TRY(state_add_reals(run, state, "mean", points->rows.columns, &mean));
    memcpy(mean, points->mean, points->rows.columns * sizeof *mean);
    FSP_TRY(state_add_integers(run, state, "classes", job->list->classes, &classes));
    memcpy(classes, job->list->labels, job->list->classes * sizeof *classes);
    TRY_SCRATCH(run, weights, job->margins.rows);
    for (size_t i = 0; i < job->margins.rows; i++)
        weights[i] = job->list->weights[i * job->stride];
    FSP_TRY(state_add_reals(run, state, "settings", SVM_SETTINGS, &settings));
    settings[SVM_UNIT] = points->unit;
    settings[SVM_GAMMA] = job->kernel.gamma;
    settings[SVM_SHARPNESS] = svm_sharpness(job->margins, weights);
    return FSP_OK;
}

/* `c` is the cost in the data's own units. */
static fsp_status store_outcomes(fsp_run *run, const training *job, double c, fsp_state *state)
{
    size_t pairs = svm_pairs(job->list->classes);
    double *biases, objective = 0, iterations = 0;
    bool converged = true;
    FSP_TRY(state_add_reals(run, state, "biases", pairs, &biases));
    for (size_t pair = 0; pair < pairs; pair++) {
        const svm_outcome *outcome = &job->duels[pair].outcome;
        biases[pair] = outcome->bias;
        objective += outcome->objective / job->cost * c;
        iterations += (double)outcome->iterations;
        converged &= outcome->converged;
    }
    if (!converged)
        FSP_TRY(state_note(run, state, "did not converge; put standardize before it, or lower c"));
    FSP_TRY(state_add_diagnostic(run, state, "objective", objective));
    return state_add_diagnostic(run, state, "iterations", iterations);
}

static fsp_status fit_one(fsp_run *run, const roster *list, const svm_points *points,
                          const svm_params *settings, fsp_state *state)
{
    training job = {list, {points, 0}, tamed(settings->c), .tolerance = settings->tol};
    double area = points->unit * points->unit;
    if (settings->kernel == KERNEL_LINEAR)
        job.cost = tamed(settings->c * area);
    else
        job.kernel.gamma =
            tamed(settings->gamma > 0 ? settings->gamma * area : svm_usual_gamma(points));
    FSP_TRY(fight_all(run, &job));
    FSP_TRY(store_settings(run, &job, state));
    FSP_TRY(store_outcomes(run, &job, settings->c, state));
    size_t count = 0;
    for (size_t place = 0; place < job.duals.rows; place++)
        count += supports(&job, place);
    FSP_TRY(state_add_diagnostic(run, state, "support_vectors", (double)count));
    if (settings->kernel == KERNEL_LINEAR && svm_pairs(list->classes) <= count)
        return store_weights(run, &job, state);
    return store_vectors(run, &job, count, state);
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    roster list;
    svm_points points;
    FSP_TRY(sort_rows(run, train, &list));
    FSP_TRY(svm_points_of(run, train, &points));
    svm_points_drop_rows(run, &points);
    arena mark = run->scratch;
    for (size_t i = 0; i < count; i++) {
        progress_scope outer = progress_enter(run, 1 / (double)count);
        FSP_TRY(fit_one(run, &list, &points, candidates[i].params, candidates[i].state));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

const fsp_stage svm_stage = {
    .name = "svm",
    .summary = "Support vector machines, linear or Gaussian, for each pair of classes",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS,
    .takes_weights = true,
    .params = &(const param_table){sizeof(svm_params), entries},
    .fit_many = fit_many,
    .validate = svm_validate,
    .apply = svm_apply,
};
