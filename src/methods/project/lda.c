/* Linear discriminant analysis: the directions w with the largest w'Sb w / w'(Sw + g I) w, for the
 * between-class and within-class scatters Sb and Sw. The ridge g is shrinkage x tr(Sw) / r, where r
 * is the data's rank; the total scatter St = Sb + Sw lends its trace if Sw is zero.
 *
 * Write Sb = B'B, with a row sqrt(n_k) (mean_k - mean) per class, and Z = B inverse(St + g I). Each
 * eigenpair (p, v) of the c x c matrix Z B' gives a direction w = v'Z with ratio p / (1 - p), and
 * w'(Sw + g I) w = p (1 - p). For wide data B = H X and Z = H inverse(X X' + g I) X, where H holds
 * the centred class indicators. O(n d min(n, d)) time. Where the Gram matrix is large and costs
 * more, conjugate gradients find Z, and r counts the distinct rows or columns.
 * A row of weight w counts as w rows do.
 *
 * The state also holds Bayes' rule for normal classes with one covariance: a class's margin is its
 * "discriminants" times the outputs, plus its entry in "offsets". "ratios" has each output's share
 * of the sum of all ratios.
 *
 * Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997) has no ridge, and inverts St on its first
 * n - c principal axes alone; on c - 1 if that is more.
 *
 * That textbook form collapses as n nears d, which is why the default shrinks. It always needs
 * the Gram matrix, as `shrinkage=0` does. */
#include "data/class_moments.h"
#include "linalg/eigen.h"
#include "linalg/triangles.h"
#include "methods/project/axes.h"
#include "methods/project/class_targets.h"
#include "methods/project/units.h"
#include "pipeline/interface/linear_classifier.h"
#include "solvers/conjugate_gradients.h"

#include <string.h>

typedef enum lda_method { LDA_SHRUNK, LDA_FISHERFACES } lda_method;

typedef struct lda_params {
    double shrinkage;
    size_t components;
    lda_method method;
    scale_choice scale;
} lda_params;

static const param entries[] = {
    {PARAM(lda_params, shrinkage, PARAM_REAL), .default_text = "0.3",
     .help = "Share of the within-class scatter's mean eigenvalue to add to it"},
    {PARAM(lda_params, components, PARAM_COUNT), .min = 1,
     .help = "Number of directions to keep; without it, one fewer than the classes"},
    {PARAM(lda_params, method, PARAM_CHOICE), .default_text = "shrunk",
     .choices = (const char *const[]){"shrunk", "fisherfaces", NULL},
     .help = "fisherfaces is the textbook form: PCA, no shrinkage, directions of length 1"},
    SCALE_PARAM(lda_params),
    {0},
};

/* Keeps a Cholesky factorisation clear of rounding error, as a share of the diagonal. */
static const double least_ridge = 1e-10;

enum { SMALL_GRAM = 2048 };

/* What all candidates share. */
typedef struct lda_problem {
    data_span span;
    size_t classes;    /* that have rows */
    double *masses;    /* of every class */
    matrix by_class;   /* B with its row per class */
    matrix between;    /* B, or a shorter matrix with the same B'B */
    matrix targets;    /* B in the Gram matrix's coordinates: H if the data is wide */
    double within;     /* tr(Sw) */
    double ridge_unit; /* g at a shrinkage of 1 */
} lda_problem;

typedef struct discriminants {
    matrix directions; /* best first */
    double *shares;    /* p */
    matrix centres;    /* the classes' means along the directions */
} discriminants;

/* ---- The between-class scatter ---- */

static void scale_row(matrix a, size_t row, double factor)
{
    for (size_t j = 0; j < a.columns; j++)
        matrix_row(a, row)[j] *= factor;
}

/* With many more classes than features, a square root of Sb is a smaller B. */
static fsp_status shorten_between(fsp_run *run, matrix *between)
{
    matrix root;
    double *eigenvalues;
    FSP_TRY(matrix_new(run, between->columns, between->columns, &root));
    TRY_SCRATCH(run, eigenvalues, root.rows);
    matrix_gram(run, transposed(*between), 0, root);
    FSP_TRY(symmetric_eigen(run, root, eigenvalues));
    for (size_t k = 0; k < root.rows; k++)
        scale_row(root, k, sqrt(fmax(eigenvalues[k], 0)));
    *between = root;
    return FSP_OK;
}

static fsp_status pose_problem(fsp_run *run, const fsp_data *train, bool standardized,
                               bool iterates, lda_problem *problem)
{
    class_moments moments;
    data_span *span = &problem->span;
    FSP_TRY(span_begin(run, train, SPAN_WEIGHTED | (standardized ? SPAN_STANDARDIZED : 0), span));
    if (!iterates)
        FSP_TRY(span_form_gram(run, span));
    FSP_TRY(weighted_class_moments_of(run, train, &moments));
    for (size_t label = 0; label < train->classes; label++)
        problem->classes += moments.sizes[label] > 0;
    for (size_t j = 0; j < train->features; j++) {
        double scale = centred_column_scale(&span->x, j);
        problem->within += span->mass * moments.within[j] * scale * scale;
    }
    class_means_to_products(span, &moments, 1);
    problem->masses = moments.masses;
    problem->between = problem->by_class = moments.means;
    if (span->wide)
        return class_targets_by_class(run, span, 1 / sqrt(span->mass), &problem->targets);
    if (train->classes > 2 * train->features)
        FSP_TRY(shorten_between(run, &problem->between));
    problem->targets = problem->between;
    return FSP_OK;
}

/* ---- Solving ---- */

static fsp_status find_ridge_unit(fsp_run *run, lda_problem *problem)
{
    const data_span *span = &problem->span;
    double negligible = NEGLIGIBLE_SCATTER * span->scatter;
    size_t rank;
    FSP_TRY(span->gram.values ? semidefinite_rank(run, span->gram, negligible, &rank)
                              : span_distinct_rank(run, span, &rank));
    rank = max_size(1, min_size(rank, span_largest_rank(span->data)));
    problem->ridge_unit =
        (problem->within > negligible ? problem->within : span->scatter) / (double)rank;
    return FSP_OK;
}

/* Overwrites the targets T in `solved` with T inverse(gram + ridge I). */
static fsp_status solve_shrunk(fsp_run *run, const data_span *span, double ridge, matrix solved)
{
    matrix gram = span->gram;
    if (span->wide)
        ridge = fmax(ridge, least_ridge * span->scatter / (double)gram.rows);
    for (size_t i = 0; i < gram.rows; i++) {
        double *diagonal = matrix_row(gram, i) + i;
        *diagonal += fmax(ridge, least_ridge * *diagonal);
        if (*diagonal == 0) /* a constant column, whose target is 0 too */
            *diagonal = 1;
    }
    if (!cholesky_factor(run, gram))
        return run_fail(run, FSP_ERROR_NUMERIC, "the scatter is singular; raise the shrinkage");
    cholesky_solve_rows(run, gram, solved);
    return FSP_OK;
}

/* The same with the inverse on the leading principal axes. */
static fsp_status solve_truncated(fsp_run *run, const data_span *span, size_t classes,
                                  matrix solved)
{
    eigen_request request = {.count = max_size(span->data->rows - classes, classes - 1)};
    eigenpairs pairs;
    matrix along;
    FSP_TRY(leading_eigen(run, span->gram, request, &pairs));
    span_drop_null_pairs(span, &pairs);
    FSP_TRY(matrix_new(run, pairs.vectors.rows, solved.rows, &along));
    matrix_multiply(run, 1, pairs.vectors, transposed(solved), 0, along);
    for (size_t k = 0; k < along.rows; k++)
        scale_row(along, k, 1 / pairs.values[k]);
    matrix_multiply(run, 1, transposed(along), pairs.vectors, 0, solved);
    return FSP_OK;
}

/* Finds Z. Both solvers destroy the Gram matrix, so all but its last user work on a copy. */
static fsp_status regress(fsp_run *run, const lda_problem *problem, const lda_params *params,
                          bool last, matrix *regression)
{
    data_span span = problem->span;
    matrix solved = problem->targets;
    double ridge = params->shrinkage * problem->ridge_unit;
    TRY_COPY(run, &run->scratch, solved.values, solved.values, solved.rows * solved.stride);
    if (!span.gram.values) {
        bool converged;
        /* The ridge is 0 for constant data alone, where any other gives the same Z = 0. */
        FSP_TRY(conjugate_gradients(run, &span, ridge > 0 ? ridge : 1, solved, &converged));
        if (converged)
            return span_directions(run, &span, solved, regression);
        FSP_TRY(span_form_gram(run, &span));
    } else if (!last) {
        TRY_COPY(run, &run->scratch, span.gram.values, span.gram.values,
                 span.gram.rows * span.gram.stride);
    }
    FSP_TRY(params->method == LDA_FISHERFACES
                ? solve_truncated(run, &span, problem->classes, solved)
                : solve_shrunk(run, &span, ridge, solved));
    return span_directions(run, &span, solved, regression);
}

/* 1 - p, which has few digits left below a millionth. */
static double within_share(const discriminants *found, size_t direction)
{
    return fmax(1 - found->shares[direction], 1e-6);
}

/* Each output gets variance 1 within the classes, shrinkage included, so that Euclidean distance
 * among the outputs is Mahalanobis distance. */
static void whiten_within(discriminants *found, double mass)
{
    for (size_t k = 0; k < found->directions.rows; k++) {
        double within = found->shares[k] * within_share(found, k);
        scale_row(found->directions, k, sqrt(mass / within));
    }
}

static fsp_status find_centres(fsp_run *run, const lda_problem *problem, discriminants *found)
{
    FSP_TRY(matrix_new(run, problem->by_class.rows, found->directions.rows, &found->centres));
    if (found->directions.rows)
        matrix_multiply(run, 1, problem->by_class, transposed(found->directions), 0,
                        found->centres);
    for (size_t c = 0; c < found->centres.rows; c++)
        scale_row(found->centres, c, problem->masses[c] > 0 ? 1 / sqrt(problem->masses[c]) : 0);
    return FSP_OK;
}

static fsp_status discriminate(fsp_run *run, const lda_problem *problem, const lda_params *params,
                               bool last, discriminants *found)
{
    matrix regression, mixtures;
    FSP_TRY(regress(run, problem, params, last, &regression));
    FSP_TRY(matrix_new(run, regression.rows, regression.rows, &mixtures));
    TRY_SCRATCH(run, found->shares, mixtures.rows);
    matrix_multiply(run, 1, regression, transposed(problem->between), 0, mixtures);
    FSP_TRY(symmetric_eigen(run, mixtures, found->shares));

    size_t count = min_size(problem->classes - 1, regression.columns);
    while (count && found->shares[count - 1] <= least_ridge * found->shares[0])
        count--;
    FSP_TRY(matrix_new(run, count, regression.columns, &found->directions));
    matrix_multiply(run, 1, matrix_rows(mixtures, 0, count), regression, 0, found->directions);
    orient_directions(found->directions, params->method == LDA_FISHERFACES);
    if (params->method == LDA_SHRUNK)
        whiten_within(found, problem->span.mass);
    FSP_TRY(find_centres(run, problem, found));
    multiply_columns_by(problem->span.x.column_scales, found->directions);
    return FSP_OK;
}

/* ---- The stage ---- */

static fsp_status store_rule(fsp_run *run, const lda_problem *problem, const discriminants *found,
                             size_t kept, fsp_state *state)
{
    size_t classes = found->centres.rows, outputs = max_size(kept, 1);
    double *weights, *offsets, *ratios, mass = problem->span.mass, all_ratios = 0;
    FSP_TRY(state_add_matrix(run, state, "discriminants", classes, outputs, &weights));
    FSP_TRY(state_add_reals(run, state, "offsets", classes, &offsets));
    FSP_TRY(state_add_reals(run, state, "ratios", outputs, &ratios));
    memset(weights, 0, classes * outputs * sizeof *weights);
    ratios[0] = 0;
    for (size_t c = 0; c < classes; c++)
        offsets[c] = problem->masses[c] > 0 ? log(problem->masses[c] / mass) : ABSENT_CLASS_OFFSET;
    for (size_t k = 0; k < found->directions.rows; k++)
        all_ratios += found->shares[k] / within_share(found, k);
    for (size_t k = 0; k < kept; k++) {
        double ratio = found->shares[k] / within_share(found, k), between = 0;
        for (size_t c = 0; c < classes; c++) {
            double centre = matrix_row(found->centres, c)[k];
            between += problem->masses[c] / mass * centre * centre;
        }
        double precision = between > 0 ? ratio / between : 0; /* 1 over the variance in a class */
        for (size_t c = 0; c < classes; c++) {
            double centre = matrix_row(found->centres, c)[k];
            weights[c * outputs + k] = precision * centre;
            offsets[c] -= precision * centre * centre / 2;
        }
        ratios[k] = ratio / all_ratios;
    }
    return FSP_OK;
}

static fsp_status store(fsp_run *run, const lda_params *params, const lda_problem *problem,
                        const discriminants *found, fsp_state *state)
{
    size_t available = found->directions.rows;
    size_t kept = params->components ? min_size(params->components, available) : available;
    matrix components;
    FSP_TRY(linear_add(run, state, problem->span.mean, max_size(kept, 1), &components));
    memset(components.values, 0, components.columns * sizeof(double));
    memcpy(components.values, found->directions.values, kept * components.columns * sizeof(double));
    FSP_TRY(store_rule(run, problem, found, kept, state));
    if (!kept)
        return state_note(run, state, "the class means are equal, so the one output is always 0");
    if (kept < params->components)
        return state_note(run, state, "the classes span fewer components than asked for");
    return FSP_OK;
}

static bool same_solution(const lda_params *a, const lda_params *b)
{
    return a->method == b->method && (a->method == LDA_FISHERFACES || a->shrinkage == b->shrinkage);
}

/* Fits the first of the candidates, and those that differ from it only in dimension. */
static fsp_status fit_alike(fsp_run *run, lda_problem *problem, const stage_candidate *candidates,
                            size_t count)
{
    const lda_params *params = candidates[0].params;
    bool last = true;
    for (size_t i = 0; i < count; i++)
        last &= candidates[i].state->array_count || same_solution(params, candidates[i].params);
    if (params->method == LDA_SHRUNK && params->shrinkage > 0 && problem->ridge_unit == 0)
        FSP_TRY(find_ridge_unit(run, problem));
    arena mark = run->scratch;
    discriminants found;
    FSP_TRY(discriminate(run, problem, params, last, &found));
    for (size_t i = 0; i < count; i++)
        if (same_solution(params, candidates[i].params))
            FSP_TRY(store(run, candidates[i].params, problem, &found, candidates[i].state));
    arena_rewind(&run->scratch, mark);
    return run_poll(run);
}

static fsp_status fit_scaled(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *train, bool standardized)
{
    bool finds_rank = false; /* on a copy of the Gram matrix */
    /* Only the Gram matrix tells the exact rank, so a small one is formed whatever it saves. */
    bool iterates = min_size(train->rows, train->features) > SMALL_GRAM &&
                    iteration_may_be_cheaper(train, count, train->classes);
    for (size_t i = 0; i < count; i++) {
        const lda_params *params = candidates[i].params;
        FSP_TRY(check_components(run, params->components, train));
        bool has_ridge = params->method == LDA_SHRUNK && params->shrinkage > 0;
        finds_rank |= has_ridge;
        iterates &= has_ridge;
    }
    FSP_TRY(span_claim(run, train, iterates ? 0 : 1 + finds_rank,
                       3 * train->classes)); /* moments and Z */
    lda_problem problem = {0};
    FSP_TRY(pose_problem(run, train, standardized, iterates, &problem));
    for (size_t i = 0; i < count; i++)
        if (!candidates[i].state->array_count)
            FSP_TRY(fit_alike(run, &problem, candidates + i, count - i));
    return FSP_OK;
}

/* Fisherfaces is a published method that does not standardize, so scale=auto does not either. */
static scale_choice scale_of(const void *params)
{
    const lda_params *given = params;
    return given->scale == SCALE_AUTO && given->method == LDA_FISHERFACES ? SCALE_NONE
                                                                          : given->scale;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    return fit_by_scale(run, (scaled_fit){scale_of, fit_scaled}, candidates, count, train);
}

const fsp_stage lda_stage = {
    .name = "lda",
    .summary = "Project on the directions that best separate the classes (Fisherfaces)",
    .role = STAGE_PROJECT,
    .needs = FSP_NEEDS_LABELS,
    .params = &(const param_table){sizeof(lda_params), entries},
    .takes = TAKES_FLOATS | TAKES_SPARSE,
    .takes_weights = true,
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
