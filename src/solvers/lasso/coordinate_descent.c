/* Given the other rows of W, the best w_j has a closed form: w_j (|x_j|^2 + ridge) is
 * x_j'R + |x_j|^2 w_j, shortened by mu, where R = H - XW.
 *
 * A column is x_j = e_j + s_j 1, where e_j is sparse. R is kept as a matrix less one common row t,
 * so that a change of w_j touches only t and the rows that e_j stores. As x_j and R sum to 0,
 * x_j'R = e_j'(R + 1 t') + n s_j t.
 *
 * A round measures the gap and every pull that can reach mu, and then sweeps over the features that
 * are in use or violate their condition. Every few sweeps it extrapolates from them (Anderson
 * acceleration; Bertrand and Massias, 2021), if that lowers the objective. */
#include "solvers/lasso/coordinate_descent.h"

#include "base/parallel.h"
#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <math.h>
#include <string.h>

enum { REMEMBERED = 5, MOST_SWEEPS_PER_ROUND = 100 };

typedef struct descent {
    const regression *problem;
    row_penalty penalty;
    coordinate_solution *solution;
    size_t outputs;
    matrix residuals; /* R + 1 t' */
    double *common;   /* t */
    column_set working;
    double longest_residual; /* the norm of a row of R, at the latest measurement */
    double *change, *buffer; /* room for a row of W, and for a column's values */
} descent;

typedef struct column {
    stored_row stored;
    double base, shift; /* e_j is the stored values less the base */
    double scale;       /* of e_j and the shift alike */
} column;

/* A column that stores every row is centred outright, since its mean may dwarf its spread. */
static column column_of(const descent *d, size_t j)
{
    const design *x = d->problem->x;
    stored_row stored = data_stored_row(&x->centred.by_columns, j, d->buffer);
    double base = stored.count == x->data->rows ? x->means[j] : data_fill(x->data, j);
    return (column){stored, base, base - x->means[j], centred_column_scale(&x->centred, j)};
}

static double square_of(const double *values, size_t count)
{
    double square = 0;
    for (size_t k = 0; k < count; k++)
        square += values[k] * values[k];
    return square;
}

/* Outputs are taken in strips of a constant width, so that their sums stay in registers. */
enum { MOST_WIDTH = 4 };
#define IN_STRIPS(outputs, strip, ...)                                                             \
    do {                                                                                           \
        size_t left = 0;                                                                           \
        for (; left + MOST_WIDTH <= (outputs); left += MOST_WIDTH)                                 \
            strip(__VA_ARGS__, left, MOST_WIDTH);                                                  \
        if ((outputs)-left == 3)                                                                   \
            strip(__VA_ARGS__, left, 3);                                                           \
        else if ((outputs)-left == 2)                                                              \
            strip(__VA_ARGS__, left, 2);                                                           \
        else if ((outputs)-left == 1)                                                              \
            strip(__VA_ARGS__, left, 1);                                                           \
    } while (0)

/* Two sums, so that each addition need not wait for the last. */
static inline __attribute__((always_inline)) void
pull_strip(const descent *d, const column *x, double *pull, size_t left, size_t width)
{
    const double *residuals = d->residuals.values + left, *values = x->stored.values;
    const int32_t *rows = x->stored.columns;
    double even[MOST_WIDTH] = {0}, odd[MOST_WIDTH] = {0};
    size_t i = 0;
    for (; i + 2 <= x->stored.count; i += 2)
        for (size_t k = 0; k < width; k++) {
            even[k] += (values[i] - x->base) * residuals[(size_t)rows[i] * d->outputs + k];
            odd[k] += (values[i + 1] - x->base) * residuals[(size_t)rows[i + 1] * d->outputs + k];
        }
    for (size_t k = 0; k < width; k++) {
        if (i < x->stored.count)
            even[k] += (values[i] - x->base) * residuals[(size_t)rows[i] * d->outputs + k];
        double shifted = (double)d->residuals.rows * x->shift * d->common[left + k];
        pull[left + k] = x->scale * (shifted + even[k] + odd[k]);
    }
}

/* Writes x_j'R. */
static void pull_on(const descent *d, column x, double *pull)
{
    IN_STRIPS(d->outputs, pull_strip, d, &x, pull);
}

static inline __attribute__((always_inline)) void
subtract_strip(const descent *d, const column *x, const double *change, size_t left, size_t width)
{
    double *restrict residuals = d->residuals.values + left, factors[MOST_WIDTH];
    for (size_t k = 0; k < width; k++) {
        factors[k] = x->scale * change[left + k];
        d->common[left + k] += x->shift * factors[k];
    }
    for (size_t i = 0; i < x->stored.count; i++) {
        double excess = x->stored.values[i] - x->base;
        for (size_t k = 0; k < width; k++)
            residuals[(size_t)x->stored.columns[i] * d->outputs + k] -= excess * factors[k];
    }
}

/* Takes x_j change' from R. */
static void subtract(const descent *d, column x, const double *change)
{
    IN_STRIPS(d->outputs, subtract_strip, d, &x, change);
}

/* Returns the most by which a pull missed its condition. */
static double sweep(const descent *d)
{
    double worst = 0, *change = d->change;
    for (size_t i = 0; i < d->working.count; i++) {
        size_t j = (size_t)d->working.indices[i];
        column x = column_of(d, j);
        double *w = matrix_row(d->solution->weights, j), square = d->problem->x->squares[j];
        pull_on(d, x, change);
        for (size_t k = 0; k < d->outputs; k++)
            change[k] += square * w[k];
        double length = sqrt(square_of(change, d->outputs)), bend = square + d->penalty.ridge;
        double scale = length > d->penalty.mu ? (length - d->penalty.mu) / (length * bend) : 0;
        for (size_t k = 0; k < d->outputs; k++) {
            double best = scale * change[k];
            change[k] = best - w[k];
            w[k] = best;
        }
        double missed = square_of(change, d->outputs) * bend * bend;
        if (missed > 0)
            subtract(d, x, change);
        worst = missed > worst ? missed : worst;
    }
    d->solution->sweeps++;
    return sqrt(worst);
}

/* ---- Extrapolation ---- */

static double objective_of(const descent *d)
{
    matrix r = d->residuals;
    double value = (kernels()->vector->dot(r.values, r.values, r.rows * r.columns) -
                    (double)r.rows * square_of(d->common, d->outputs)) /
                   2;
    for (size_t i = 0; i < d->working.count; i++) {
        double square =
            square_of(matrix_row(d->solution->weights, (size_t)d->working.indices[i]), d->outputs);
        value += d->penalty.mu * sqrt(square) + d->penalty.ridge * square / 2;
    }
    return value;
}

/* A point is the working set's rows of W, one after another. */
static void save_point(const descent *d, double *point)
{
    for (size_t i = 0; i < d->working.count; i++)
        for (size_t k = 0; k < d->outputs; k++)
            *point++ = matrix_row(d->solution->weights, (size_t)d->working.indices[i])[k];
}

static void move_to(const descent *d, const double *point)
{
    for (size_t i = 0; i < d->working.count; i++, point += d->outputs) {
        size_t j = (size_t)d->working.indices[i];
        double *w = matrix_row(d->solution->weights, j);
        for (size_t k = 0; k < d->outputs; k++) {
            d->change[k] = point[k] - w[k];
            w[k] = point[k];
        }
        subtract(d, column_of(d, j), d->change);
    }
}

/* Tries the mixture of the points whose mixture of steps is the shortest. It overwrites them. */
static void extrapolate(fsp_run *run, const descent *d, matrix points)
{
    double products[REMEMBERED * REMEMBERED], shares[REMEMBERED], total = 0;
    matrix steps = matrix_rows(points, 0, REMEMBERED);
    matrix gram = matrix_of(products, REMEMBERED, REMEMBERED);
    for (size_t i = 0; i < REMEMBERED; i++) { /* backwards, from each point to the one before */
        add_multiple(-1, matrix_row(points, i + 1), points.columns, matrix_row(steps, i));
        for (size_t k = 0; k <= i; k++)
            matrix_row(gram, i)[k] =
                kernels()->vector->dot(matrix_row(steps, i), matrix_row(steps, k), steps.columns);
        matrix_row(gram, i)[i] *= 1 + 1e-10;
        shares[i] = 1;
    }
    if (!cholesky_factor(run, gram))
        return;
    cholesky_solve(run, gram, matrix_of(shares, REMEMBERED, 1));
    for (size_t i = 0; i < REMEMBERED; i++)
        total += shares[i];
    if (!isnormal(total))
        return;

    const double *latest = matrix_row(points, REMEMBERED);
    double *mixture = memcpy(points.values, latest, points.columns * sizeof *latest);
    double earlier = 0, before = objective_of(d);
    for (size_t i = 1; i < REMEMBERED; i++) {
        earlier += shares[i - 1] / total;
        add_multiple(earlier, matrix_row(steps, i), steps.columns, mixture);
    }
    move_to(d, mixture);
    if (!(objective_of(d) <= before))
        move_to(d, latest);
}

/* ---- Rounds ---- */

static void drop_unused(descent *d)
{
    size_t kept = 0;
    for (size_t i = 0; i < d->working.count; i++) {
        int32_t j = d->working.indices[i];
        if (square_of(matrix_row(d->solution->weights, (size_t)j), d->outputs) > 0)
            d->working.indices[kept++] = j;
        else
            d->solution->norms[j] = 0;
    }
    d->working.count = kept;
}

static fsp_status descend_on_working_set(fsp_run *run, descent *d)
{
    const double reduction = 0.03;
    double missed = sweep(d), goal = reduction * missed;
    drop_unused(d);
    matrix points;
    FSP_TRY(matrix_new(run, REMEMBERED + 1, d->working.count * d->outputs, &points));
    for (size_t count = 0; count < MOST_SWEEPS_PER_ROUND && missed > goal; count++) {
        size_t place = count % (REMEMBERED + 1);
        save_point(d, matrix_row(points, place));
        if (place == REMEMBERED)
            extrapolate(run, d, points);
        missed = sweep(d);
        FSP_TRY(run_poll(run));
    }
    return FSP_OK;
}

/* |x_j'R| is at most the longest row of R times the sum of |e_j|, whose square is at most |e_j|^2
 * for each stored value. That rules out most rare words without reading them. */
static bool may_reach_mu(const descent *d, size_t j)
{
    const design *x = d->problem->x;
    const int64_t *starts = x->centred.by_columns.row_starts;
    double shift = x->centred.shift[j] * centred_column_scale(&x->centred, j);
    double square = x->squares[j] + (double)d->residuals.rows * shift * shift;
    double reach = d->penalty.mu / d->longest_residual;
    return (double)(starts[j + 1] - starts[j]) * square >= reach * reach;
}

/* A pull that is not measured keeps its last strength, up to mu. */
static fsp_status measure_pulls(fsp_run *run, void *shared, size_t begin, size_t end)
{
    descent d = *(const descent *)shared;
    coordinate_solution *solution = d.solution;
    double *pull;
    TRY_SCRATCH(run, pull, d.outputs);
    TRY_SCRATCH(run, d.buffer, d.residuals.rows);
    for (size_t j = begin; j < end; j++) {
        double *strength = solution->strengths + j;
        if (solution->norms[j] == 0 && !may_reach_mu(&d, j)) {
            *strength = *strength < d.penalty.mu ? *strength : d.penalty.mu;
            continue;
        }
        if (solution->selected)
            pull_on(&d, column_of(&d, j), pull);
        else /* R is still H */
            for (size_t k = 0; k < d.outputs; k++)
                pull[k] = matrix_row(d.problem->correlations, k)[j];
        if (solution->norms[j] > 0)
            add_multiple(-d.penalty.ridge, matrix_row(solution->weights, j), d.outputs, pull);
        *strength = d.problem->x->squares[j] > 0 ? sqrt(square_of(pull, d.outputs)) : 0;
    }
    return FSP_OK;
}

/* Finds the gap as row_lasso.c does, and the next working set. */
static fsp_status measure(fsp_run *run, descent *d)
{
    coordinate_solution *solution = d->solution;
    size_t features = solution->weights.rows;
    matrix r = d->residuals;
    double longest = 0;
    for (size_t i = 0; i < r.rows; i++) {
        add_multiple(-1, d->common, d->outputs, matrix_row(r, i));
        double square = square_of(matrix_row(r, i), d->outputs);
        longest = square > longest ? square : longest;
    }
    d->longest_residual = sqrt(longest);
    memset(d->common, 0, d->outputs * sizeof *d->common);

    double mu = d->penalty.mu, largest = mu, penalty = 0, alignment = 0;
    double loss = kernels()->vector->dot(r.values, r.values, r.rows * r.columns) / 2;
    solution->selected = 0;
    for (size_t i = 0; i < d->working.count; i++) {
        size_t j = (size_t)d->working.indices[i];
        const double *w = matrix_row(solution->weights, j);
        double square = square_of(w, d->outputs);
        solution->norms[j] = sqrt(square);
        if (square == 0)
            continue;
        pull_on(d, column_of(d, j), d->change);
        alignment += kernels()->vector->dot(d->change, w, d->outputs) - d->penalty.ridge * square;
        solution->selected++;
        loss += d->penalty.ridge * square / 2;
        penalty += mu * solution->norms[j];
    }

    size_t per_column = 1 + data_stored(d->problem->x->data) / features;
    FSP_TRY(parallel_for(run, features, grain_for(per_column * d->outputs), measure_pulls, d));
    d->working.count = 0;
    for (size_t j = 0; j < features; j++)
        if (solution->norms[j] > 0 || solution->strengths[j] > mu) {
            d->working.indices[d->working.count++] = (int32_t)j;
            largest = fmax(largest, solution->strengths[j]);
        }
    double shrink = mu / largest;
    solution->objective = loss + penalty;
    solution->gap = fabs((1 - shrink) * (1 - shrink) * loss + penalty - shrink * alignment) /
                    solution->objective;
    return FSP_OK;
}

fsp_status coordinate_descent(fsp_run *run, const regression *problem, row_penalty penalty,
                              double tolerance, size_t most_sweeps, coordinate_solution *solution)
{
    matrix targets = problem->targets, weights = solution->weights;
    descent d = {problem, penalty, solution, targets.columns, .residuals = targets};
    arena start = run->scratch;
    TRY_COPY(run, &run->scratch, d.residuals.values, targets.values, targets.rows * d.outputs);
    TRY_SCRATCH_ZEROS(run, d.common, d.outputs);
    TRY_SCRATCH(run, d.working.indices, weights.rows);
    TRY_SCRATCH(run, d.change, d.outputs);
    TRY_SCRATCH(run, d.buffer, targets.rows);
    memset(solution->norms, 0, weights.rows * sizeof *solution->norms);
    for (size_t j = 0; j < weights.rows; j++)
        if (square_of(matrix_row(weights, j), d.outputs) > 0) {
            subtract(&d, column_of(&d, j), matrix_row(weights, j));
            d.working.indices[d.working.count++] = (int32_t)j;
        }

    arena mark = run->scratch;
    for (solution->sweeps = 0;; arena_rewind(&run->scratch, mark)) {
        FSP_TRY(measure(run, &d));
        /* Just below the largest mu, even W = 0 is within the tolerance. */
        bool solved = solution->gap <= tolerance && (solution->selected || !d.working.count);
        if (solved || solution->sweeps >= most_sweeps)
            break;
        FSP_TRY(descend_on_working_set(run, &d));
    }
    arena_rewind(&run->scratch, start);
    return FSP_OK;
}
