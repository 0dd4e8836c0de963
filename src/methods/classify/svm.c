/* Support vector machines (Cortes and Vapnik, 1995). For each pair of classes,
 *     minimise |w|^2 / 2 + c sum of weight[i] max(0, 1 - y[i] (w.phi(x[i]) + bias)),
 * where phi(x).phi(z) is x.z or exp(-gamma |x - z|^2). The class that wins most pairs is predicted.
 * Candidates share the centred rows and their products.
 *
 * This is the model of scikit-learn's SVC. Put `standardize` first unless the features share a
 * unit. With the Gaussian kernel, time grows with rows x support vectors, and sparse data
 * becomes dense.
 *
 * For probabilities, one logistic slope is fitted to the margins that the training rows would
 * have had if left out, and the pairs are coupled as by Price et al. (1994). They are rough with
 * a few dozen rows, and too high if the training data holds near copies or a linear machine fits
 * noise.
 *
 * The solver is our own. LIBSVM and LIBLINEAR do not check their allocations, cannot be
 * cancelled, and print through one hook for the whole process. LIBSVM also takes a kernel from
 * BLAS only as a whole matrix, and pays five more fits for probabilities. LIBLINEAR penalises
 * the bias, which is another model. */
#include "base/memory.h"
#include "methods/classify/svm/confidence.h"
#include "methods/classify/svm/model.h"
#include "methods/classify/svm/pairs.h"

#include <string.h>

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

static bool supports(const svm_training *job, size_t place)
{
    for (size_t k = 0; k < job->duals.columns; k++)
        if (matrix_row(job->duals, place)[k] > 0)
            return true;
    return false;
}

static fsp_status store_vectors(fsp_run *run, const svm_training *job, size_t count,
                                fsp_state *state)
{
    const class_order *order = job->order;
    const svm_points *points = job->kernel.points;
    size_t features = points->rows.columns, rivals = job->duals.columns, kept = 0;
    double *vectors, *norms, *duals;
    int32_t *starts;
    size_t *rows;
    TRY_SCRATCH(run, rows, count);
    FSP_TRY(state_add_matrix(run, state, "vectors", count, features, &vectors));
    FSP_TRY(state_add_reals(run, state, "norms", count, &norms));
    FSP_TRY(state_add_matrix(run, state, "duals", count, rivals, &duals));
    FSP_TRY(state_add_integers(run, state, "starts", order->classes + 1, &starts));
    starts[0] = 0;
    for (size_t c = 0; c < order->classes; c++) {
        for (size_t place = order->starts[c]; place < order->starts[c + 1]; place++) {
            if (!supports(job, place))
                continue;
            rows[kept] = order->rows[place];
            memcpy(duals + kept * rivals, matrix_row(job->duals, place), rivals * sizeof *duals);
            norms[kept++] = points->norms[order->rows[place]];
        }
        starts[c + 1] = (int32_t)kept;
    }
    return svm_copy_points(run, points, (row_list){rows, count},
                           matrix_of(vectors, count, features));
}

/* Adds class c's share to the weights of all its pairs, with one product. */
static fsp_status add_class_weights(fsp_run *run, const svm_training *job, size_t c, matrix weights)
{
    const class_order *order = job->order;
    matrix shares;
    FSP_TRY(matrix_new(run, job->duals.columns, weights.columns, &shares));
    FSP_TRY(svm_combine_points(
        run, job->kernel.points, (row_list){order->rows + order->starts[c], class_size(order, c)},
        matrix_rows(job->duals, order->starts[c], class_size(order, c)), shares));
    for (size_t pair = 0; pair < weights.rows; pair++)
        for (size_t side = 0; side < 2; side++) {
            const size_t *sides = job->machines[pair].sides;
            if (sides[side] != c)
                continue;
            const double *share = matrix_row(shares, svm_rival(c, sides[!side]));
            for (size_t j = 0; j < weights.columns; j++)
                matrix_row(weights, pair)[j] += side ? -share[j] : share[j];
        }
    return FSP_OK;
}

static fsp_status store_weights(fsp_run *run, const svm_training *job, fsp_state *state)
{
    matrix weights = matrix_of(NULL, svm_pairs(job->order->classes), state->input.features);
    FSP_TRY(memory_check(run, (double)(weights.rows * weights.columns) * sizeof(double),
                         "for so many classes and features use logistic"));
    FSP_TRY(
        state_add_matrix(run, state, "weights", weights.rows, weights.columns, &weights.values));
    memset(weights.values, 0, weights.rows * weights.columns * sizeof *weights.values);
    arena mark = run->scratch;
    for (size_t c = 0; c < job->order->classes; c++) {
        FSP_TRY(add_class_weights(run, job, c, weights));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

static fsp_status store_settings(fsp_run *run, const svm_training *job, fsp_state *state)
{
    const svm_points *points = job->kernel.points;
    double *mean, *settings, *weights;
    int32_t *classes;
    FSP_TRY(state_add_reals(run, state, "mean", points->rows.columns, &mean));
    memcpy(mean, points->mean, points->rows.columns * sizeof *mean);
    FSP_TRY(state_add_integers(run, state, "classes", job->order->classes, &classes));
    memcpy(classes, job->order->labels, job->order->classes * sizeof *classes);
    TRY_SCRATCH(run, weights, job->margins.rows);
    for (size_t i = 0; i < job->margins.rows; i++)
        weights[i] = job->order->weights[i * job->stride];
    FSP_TRY(state_add_reals(run, state, "settings", SVM_SETTINGS, &settings));
    settings[SVM_UNIT] = points->unit;
    settings[SVM_GAMMA] = job->kernel.gamma;
    settings[SVM_SHARPNESS] = svm_sharpness(job->margins, weights);
    return FSP_OK;
}

/* `c` is the cost in the data's own units. */
static fsp_status store_outcomes(fsp_run *run, const svm_training *job, double c, fsp_state *state)
{
    size_t pairs = svm_pairs(job->order->classes);
    double *biases, objective = 0, iterations = 0;
    bool converged = true;
    FSP_TRY(state_add_reals(run, state, "biases", pairs, &biases));
    for (size_t pair = 0; pair < pairs; pair++) {
        const svm_outcome *outcome = &job->machines[pair].outcome;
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

static fsp_status fit_one(fsp_run *run, const class_order *order, const svm_points *points,
                          const svm_params *settings, fsp_state *state)
{
    svm_training job = {order, {points, 0}, svm_clamped(settings->c), .tolerance = settings->tol};
    double area = points->unit * points->unit;
    if (settings->kernel == KERNEL_LINEAR)
        job.cost = svm_clamped(settings->c * area);
    else
        job.kernel.gamma =
            svm_clamped(settings->gamma > 0 ? settings->gamma * area : svm_usual_gamma(points));
    FSP_TRY(svm_train_pairs(run, &job));
    FSP_TRY(store_settings(run, &job, state));
    FSP_TRY(store_outcomes(run, &job, settings->c, state));
    size_t count = 0;
    for (size_t place = 0; place < job.duals.rows; place++)
        count += supports(&job, place);
    FSP_TRY(state_add_diagnostic(run, state, "support_vectors", (double)count));
    if (settings->kernel == KERNEL_LINEAR &&
        (svm_pairs(order->classes) <= count || svm_points_are_sparse(points)))
        return store_weights(run, &job, state);
    return store_vectors(run, &job, count, state);
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    class_order order;
    svm_points points;
    fsp_data values;
    unsigned takes = TAKES_FLOATS | TAKES_SPARSE;
    for (size_t i = 0; i < count; i++)
        if (((const svm_params *)candidates[i].params)->kernel != KERNEL_LINEAR)
            takes = TAKES_FLOATS; /* its support vectors are stored dense */
    FSP_TRY(data_in_form(run, train, takes, &values));
    FSP_TRY(svm_order_rows(run, train, &order));
    FSP_TRY(svm_points_of(run, &values, &points));
    svm_points_drop_rows(run, &points);
    arena mark = run->scratch;
    for (size_t i = 0; i < count; i++) {
        progress_scope outer = progress_enter(run, 1 / (double)count);
        FSP_TRY(fit_one(run, &order, &points, candidates[i].params, candidates[i].state));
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
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .has_margins = true,
    .params = &(const param_table){sizeof(svm_params), entries},
    .fit_many = fit_many,
    .validate = svm_validate,
    .apply = svm_apply,
    .coefficients = svm_coefficients,
};
