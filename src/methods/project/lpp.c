/* Locality preserving projections (He and Niyogi, 2003; Laplacianfaces): the directions w with the
 * smallest w'X'LX w / w'X'DX w. S holds the weights of a graph on the rows, with 1 on its diagonal,
 * D its row sums, and L = D - S. X is the data on its leading principal axes, less its D-weighted
 * mean, which rules out the constant solution. Directions have length 1.
 *
 * With few rows, many directions fold every class to a point, and tie at 0. Of tied directions the
 * one with the most scatter for its length comes first. O(n d min(n, d)) time, and the search for
 * neighbours.
 *
 * The graph joins each row to its nearest `neighbours`, with heat-kernel weights. */
#include "data/moments.h"
#include "linalg/eigen.h"
#include "methods/project/axes.h"
#include "methods/project/graph.h"
#include "methods/project/units.h"
#include "pipeline/interface/linear.h"

#include <string.h>

typedef enum graph_kind { GRAPH_CLASS, GRAPH_NEIGHBOURS } graph_kind;

typedef struct lpp_params {
    size_t components, neighbours;
    double variance;
    graph_kind graph;
    scale_choice scale;
} lpp_params;

static const param entries[] = {
    {PARAM(lpp_params, components, PARAM_COUNT), .min = 1,
     .help = "Number of directions; without it, classes - 1 for a class graph and otherwise 2"},
    {PARAM(lpp_params, graph, PARAM_CHOICE), .default_text = "class",
     .choices = (const char *const[]){"class", "neighbours", NULL},
     .help = "Join rows of one class, or near rows of any; data without labels gets the second"},
    {PARAM(lpp_params, neighbours, PARAM_COUNT), .min = 1, .max = 1000,
     .help = "Nearest rows to join each to; without it, 50 in a class graph and otherwise 5"},
    {PARAM(lpp_params, variance, PARAM_REAL), .default_text = "0.98", .above_min = true, .max = 1,
     .help = "Share of the variance that the first step, PCA, keeps"},
    SCALE_PARAM(lpp_params),
    {0},
};

typedef struct lpp_problem {
    const fsp_data *train;
    size_t classes; /* that have rows */
    principal_axes principal;
    matrix scores; /* the centred data on the axes */
} lpp_problem;

static bool uses_classes(const lpp_problem *problem, const lpp_params *params)
{
    return params->graph == GRAPH_CLASS && problem->classes > 0;
}

static size_t count_axes(const lpp_problem *problem, const lpp_params *params)
{
    const principal_axes *principal = &problem->principal;
    eigen_request request = {1, params->variance * principal->scatter};
    return eigen_request_count(request, principal->scatters, principal->axes.rows);
}

static fsp_status join_rows(fsp_run *run, const lpp_problem *problem, const lpp_params *params,
                            matrix x, graph *joined)
{
    fsp_data points = {.rows = x.rows, .features = x.columns, .reals = x.values};
    size_t usual = 5;
    if (uses_classes(problem, params)) {
        points.labels = problem->train->labels;
        points.classes = problem->train->classes;
        usual = 50;
    }
    return neighbour_graph(run, &points, params->neighbours ? params->neighbours : usual, joined);
}

/* Centres X by the degrees, and scales its columns alike to keep the digits of the small ones. */
static void centre_and_whiten(matrix x, const double *degrees, const double *scatters)
{
    for (size_t j = 0; j < x.columns; j++) {
        double sum = 0, volume = 0, scale = 1 / sqrt(scatters[j]);
        for (size_t i = 0; i < x.rows; i++) {
            sum += degrees[i] * matrix_row(x, i)[j];
            volume += degrees[i];
        }
        for (size_t i = 0; i < x.rows; i++)
            matrix_row(x, i)[j] = scale * (matrix_row(x, i)[j] - sum / volume);
    }
}

/* X'SX and X'DX. */
static fsp_status form_scatters(fsp_run *run, graph joined, const double *degrees, matrix x,
                                matrix near, matrix total)
{
    matrix product = x;
    TRY_COPY(run, &run->scratch, product.values, x.values, x.rows * x.columns);
    for (size_t e = 0; e < joined.count; e++) {
        graph_edge edge = joined.edges[e];
        for (size_t j = 0; j < x.columns; j++) {
            matrix_row(product, edge.first)[j] += edge.weight * matrix_row(x, edge.second)[j];
            matrix_row(product, edge.second)[j] += edge.weight * matrix_row(x, edge.first)[j];
        }
    }
    matrix_multiply(run, 1, transposed(x), product, 0, near);
    for (size_t i = 0; i < x.rows; i++)
        for (size_t j = 0; j < x.columns; j++)
            matrix_row(product, i)[j] = sqrt(degrees[i]) * matrix_row(x, i)[j];
    matrix_gram(run, transposed(product), 0, total);
    return FSP_OK;
}

/* Adds a trace of w'w to the numerator, so that rounding does not choose among tied directions. */
static void break_ties(matrix near, const double *scatters)
{
    for (size_t j = 0; j < near.rows; j++)
        matrix_row(near, j)[j] -= 1e-6 * scatters[near.rows - 1] / scatters[j];
}

/* The rows v of `vectors` solve A v = p B v, largest p first. Destroys A and B. */
static fsp_status generalised_eigen(fsp_run *run, matrix a, matrix b, matrix vectors)
{
    double *values;
    TRY_SCRATCH(run, values, b.rows);
    FSP_TRY(symmetric_eigen(run, b, values));
    for (size_t k = 0; k < b.rows; k++)
        for (size_t j = 0; j < b.columns; j++)
            matrix_row(b, k)[j] /= sqrt(values[k]);
    matrix_multiply(run, 1, b, a, 0, vectors);
    matrix_multiply(run, 1, vectors, transposed(b), 0, a);
    FSP_TRY(symmetric_eigen(run, a, values));
    matrix_multiply(run, 1, a, b, 0, vectors);
    return FSP_OK;
}

/* The rows of `mixtures` become the directions, best first, as weights on the principal axes. */
static fsp_status find_mixtures(fsp_run *run, const lpp_problem *problem, const lpp_params *params,
                                matrix mixtures)
{
    size_t axes = mixtures.rows;
    matrix x, near, total;
    graph joined;
    double *degrees;
    FSP_TRY(matrix_new(run, problem->scores.rows, axes, &x));
    FSP_TRY(matrix_new(run, axes, axes, &near));
    FSP_TRY(matrix_new(run, axes, axes, &total));
    TRY_SCRATCH(run, degrees, x.rows);
    for (size_t i = 0; i < x.rows; i++) {
        memcpy(matrix_row(x, i), matrix_row(problem->scores, i), axes * sizeof(double));
        degrees[i] = 1;
    }
    FSP_TRY(join_rows(run, problem, params, x, &joined));
    for (size_t e = 0; e < joined.count; e++) {
        degrees[joined.edges[e].first] += joined.edges[e].weight;
        degrees[joined.edges[e].second] += joined.edges[e].weight;
    }
    centre_and_whiten(x, degrees, problem->principal.scatters);
    FSP_TRY(form_scatters(run, joined, degrees, x, near, total));
    break_ties(near, problem->principal.scatters);
    FSP_TRY(generalised_eigen(run, near, total, mixtures));
    for (size_t k = 0; k < axes; k++)
        for (size_t j = 0; j < axes; j++)
            matrix_row(mixtures, k)[j] /= sqrt(problem->principal.scatters[j]);
    return FSP_OK;
}

static fsp_status store(fsp_run *run, const lpp_problem *problem, matrix mixtures,
                        stage_candidate candidate)
{
    const lpp_params *params = candidate.params;
    size_t usual = uses_classes(problem, params) ? max_size(problem->classes - 1, 1) : 2;
    size_t kept = min_size(params->components ? params->components : usual, mixtures.rows);
    matrix components;
    FSP_TRY(
        linear_add(run, candidate.state, problem->principal.mean, max_size(kept, 1), &components));
    if (!kept) {
        memset(components.values, 0, components.columns * sizeof(double));
        return state_note(run, candidate.state,
                          "the data is constant, so the one output is always 0");
    }
    matrix_multiply(run, 1, matrix_rows(mixtures, 0, kept),
                    matrix_rows(problem->principal.axes, 0, mixtures.rows), 0, components);
    orient_directions(components, true);
    multiply_columns_by(problem->principal.scales, components);
    if (kept < params->components)
        return state_note(run, candidate.state,
                          "PCA left fewer components than asked for; a higher variance may help");
    return FSP_OK;
}

/* Fits the first of the candidates, and those that differ from it only in dimension. */
static fsp_status fit_alike(fsp_run *run, const lpp_problem *problem,
                            const stage_candidate *candidates, size_t count)
{
    const lpp_params *first = candidates[0].params;
    size_t axes = count_axes(problem, first);
    arena mark = run->scratch;
    matrix mixtures;
    FSP_TRY(matrix_new(run, axes, axes, &mixtures));
    if (axes)
        FSP_TRY(find_mixtures(run, problem, first, mixtures));
    for (size_t i = 0; i < count; i++) {
        const lpp_params *other = candidates[i].params;
        if (other->graph == first->graph && other->neighbours == first->neighbours &&
            other->variance == first->variance)
            FSP_TRY(store(run, problem, mixtures, candidates[i]));
    }
    arena_rewind(&run->scratch, mark);
    return run_poll(run);
}

static fsp_status pose_problem(fsp_run *run, double variance, bool standardized,
                               lpp_problem *problem)
{
    const fsp_data *train = problem->train;
    size_t *sizes;
    matrix centred;
    if (train->labels)
        FSP_TRY(data_class_sizes(run, train, &sizes, &problem->classes));
    FSP_TRY(principal_axes_of(run, train, 1, variance, standardized ? SPAN_STANDARDIZED : 0,
                              &problem->principal));
    FSP_TRY(matrix_new(run, train->rows, problem->principal.axes.rows, &problem->scores));
    arena mark = run->scratch;
    FSP_TRY(centred_matrix(run, train, problem->principal.mean, &centred));
    multiply_columns_by(problem->principal.scales, centred);
    if (problem->scores.columns)
        matrix_multiply(run, 1, centred, transposed(problem->principal.axes), 0, problem->scores);
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static fsp_status fit_scaled(fsp_run *run, const stage_candidate *candidates, size_t count,
                             const fsp_data *train, bool standardized)
{
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        const lpp_params *params = candidates[i].params;
        variance = fmax(variance, params->variance);
        FSP_TRY(check_components(run, params->components, train));
    }
    lpp_problem problem = {.train = train};
    FSP_TRY(pose_problem(run, variance, standardized, &problem));
    for (size_t i = 0; i < count; i++)
        if (!candidates[i].state->array_count)
            FSP_TRY(fit_alike(run, &problem, candidates + i, count - i));
    return FSP_OK;
}

static scale_choice scale_of(const void *params)
{
    return ((const lpp_params *)params)->scale;
}

static fsp_status fit_many(fsp_run *run, const stage_candidate *candidates, size_t count,
                           const fsp_data *train)
{
    return fit_by_scale(run, (scaled_fit){scale_of, fit_scaled}, candidates, count, train);
}

const fsp_stage lpp_stage = {
    .name = "lpp",
    .summary = "Project on the directions that keep neighbours close (Laplacianfaces)",
    .role = STAGE_PROJECT,
    .params = &(const param_table){sizeof(lpp_params), entries},
    .fit_many = fit_many,
    .validate = linear_validate,
    .apply = linear_apply,
};
