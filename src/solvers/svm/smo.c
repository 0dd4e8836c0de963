/* A small problem is solved on its whole kernel matrix by sequential minimal optimisation: the
 * variable with the largest residual rises, and the partner that gains most to second order falls
 * as much (Fan, Chen and Lin, 2005). A large one is decomposed (Joachims, 1999): the variables that
 * most violate optimality form a problem a fraction of the size, which is solved roughly in the
 * same way, and then all residuals are brought up to date by matrix products. So settled variables
 * are seldom visited, and memory is linear in the rows. On sparse points, coordinate ascent does
 * nearly all of the work first. On dense ones, a linear machine that is slow to settle is handed to
 * an interior-point method. */
#include "solvers/svm/smo.h"

#include "base/sort.h"
#include "kernels/kernels.h"
#include "solvers/svm/coordinate_ascent.h"
#include "solvers/svm/interior_point.h"

/* What counts as small grows from the first size to the second if it must. */
enum { SMALL = 256, LARGEST_SMALL = 2048 };
enum { FRACTION = 6, STEPS_PER_VARIABLE = 20, ROUNDS_PER_PART = 24 };

typedef struct solver {
    svm_kernel kernel;
    double tolerance; /* of the whole problem */
    size_t small, iterations, most_iterations;
} solver;

fsp_status svm_problem_new(fsp_run *run, size_t count, svm_problem *problem)
{
    problem->count = count;
    TRY_SCRATCH(run, problem->rows, count);
    TRY_SCRATCH(run, problem->limits, 3 * count);
    problem->coefficients = problem->limits + count;
    problem->residuals = problem->coefficients + count;
    return FSP_OK;
}

static void set_bars(const svm_problem *problem, const dual_variables *all, size_t i)
{
    all->rise_bar[i] = i < problem->count && svm_room(problem, i, 1) > 0 ? 0 : INFINITY;
    all->fall_bar[i] = i < problem->count && svm_room(problem, i, -1) > 0 ? 0 : INFINITY;
}

static void shift(const svm_problem *problem, const dual_variables *all, size_t i, double sign,
                  double step)
{
    problem->coefficients[i] = step < svm_room(problem, i, sign)
                                   ? problem->coefficients[i] + sign * step
                                   : svm_bound(problem, i, sign);
    set_bars(problem, all, i);
}

static fsp_status lay_out(fsp_run *run, svm_kernel kernel, const svm_problem *problem,
                          dual_variables *all, matrix *values)
{
    size_t count = problem->count;
    size_t padded = (count + SMO_PADDING - 1) / SMO_PADDING * SMO_PADDING;
    FSP_TRY(matrix_new(run, count + 4, padded, values));
    *all = (dual_variables){padded, matrix_row(*values, count), matrix_row(*values, count + 1),
                            matrix_row(*values, count + 2), matrix_row(*values, count + 3)};
    row_list list = {problem->rows, count};
    FSP_TRY(svm_kernel_block(run, kernel, list, list,
                             matrix_columns(matrix_rows(*values, 0, count), 0, count)));
    for (size_t i = 0; i < values->rows; i++)
        for (size_t j = count; j < padded; j++)
            matrix_row(*values, i)[j] = 0;
    for (size_t i = 0; i < count; i++) {
        all->residuals[i] = problem->residuals[i];
        all->diagonal[i] = matrix_row(*values, i)[i];
    }
    for (size_t i = 0; i < padded; i++)
        set_bars(problem, all, i);
    return FSP_OK;
}

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

static fsp_status solve_small(fsp_run *run, solver *work, const svm_problem *problem,
                              double tolerance, bool whole)
{
    size_t most_steps = whole ? work->most_iterations : STEPS_PER_VARIABLE * problem->count;
    const smo_kernels *loops = kernels()->smo;
    dual_variables all;
    matrix values;
    FSP_TRY(lay_out(run, work->kernel, problem, &all, &values));
    size_t i = loops->move(&all, 0, values.values, values.values);
    for (size_t steps = 0; steps < most_steps; steps++, work->iterations++) {
        if (steps % 4096 == 0)
            FSP_TRY(run_poll(run));
        const double *row = matrix_row(values, i);
        double lowest;
        size_t j = loops->partner(&all, i, row, &lowest);
        /* The first steps cost little beside the kernel values, so they aim higher. */
        double aim = !whole && steps < 2 * problem->count ? work->tolerance / 2 : tolerance;
        if (!(all.residuals[i] - all.rise_bar[i] - lowest > aim))
            break;
        double curvature = all.diagonal[i] + all.diagonal[j] - 2 * row[j];
        double step = (all.residuals[i] - all.residuals[j]) /
                      (curvature > LEAST_CURVATURE ? curvature : LEAST_CURVATURE);
        step = smaller(step, smaller(svm_room(problem, i, 1), svm_room(problem, j, -1)));
        shift(problem, &all, i, 1, step);
        shift(problem, &all, j, -1, step);
        i = loops->move(&all, step, row, matrix_row(values, j));
    }
    for (size_t k = 0; k < problem->count; k++)
        problem->residuals[k] = all.residuals[k];
    return FSP_OK;
}

/* The variables of a problem that make up its present part, oldest first. */
typedef struct working_set {
    size_t *members, count, capacity;
    bool *taken;
    double *keys; /* room for one per variable */
} working_set;

static size_t count_free(const svm_problem *problem, const working_set *set)
{
    size_t count = 0;
    for (size_t k = 0; k < set->count; k++)
        count += svm_is_free(problem, set->members[k]);
    return count;
}

/* Without the free variables of the last part, the next would undo its work. */
static void keep_newest_free(const svm_problem *problem, working_set *set)
{
    size_t free_count = count_free(problem, set), kept = 0;
    for (size_t k = 0; k < set->count; k++) {
        size_t i = set->members[k];
        set->taken[i] = svm_is_free(problem, i) && free_count-- <= set->capacity / 2;
        if (set->taken[i])
            set->members[kept++] = i;
    }
    set->count = kept;
}

/* Adds the `wanted` variables that gain most by moving in the direction of `sign`. */
static void add_steepest(const svm_problem *problem, working_set *set, double sign, size_t wanted)
{
    size_t count = 0, ties = 0;
    for (size_t i = 0; i < problem->count; i++) {
        set->keys[count] = -sign * problem->residuals[i];
        count += !set->taken[i] && svm_room(problem, i, sign) > 0;
    }
    wanted = min_size(wanted, count);
    if (wanted == 0)
        return;
    double last = select_value(set->keys, count, wanted - 1);
    for (size_t k = 0; k < wanted; k++)
        ties += set->keys[k] == last;
    for (size_t i = 0; i < problem->count; i++) {
        double key = -sign * problem->residuals[i];
        if ((key < last || (key == last && ties)) && !set->taken[i] &&
            svm_room(problem, i, sign) > 0) {
            ties -= key == last;
            set->members[set->count++] = i;
            set->taken[i] = true;
        }
    }
}

/* An ill-conditioned problem crawls unless a small part has room for all its free variables. */
static void widen_if_crowded(solver *work, const svm_problem *problem, const working_set *set)
{
    if (work->iterations > 4 * problem->count && set->capacity == work->small &&
        3 * count_free(problem, set) > 2 * work->small)
        work->small = min_size(work->small + work->small / 4, LARGEST_SMALL);
}

static fsp_status improve(fsp_run *run, solver *work, const svm_problem *problem, double tolerance,
                          bool whole);

static fsp_status improve_part(fsp_run *run, solver *work, const svm_problem *problem,
                               const working_set *set, double tolerance)
{
    svm_problem part;
    FSP_TRY(svm_problem_new(run, set->count, &part));
    for (size_t k = 0; k < set->count; k++) {
        size_t i = set->members[k];
        part.rows[k] = problem->rows[i];
        part.limits[k] = problem->limits[i];
        part.coefficients[k] = problem->coefficients[i];
        part.residuals[k] = problem->residuals[i];
    }
    FSP_TRY(improve(run, work, &part, tolerance, false));
    double *changes = part.residuals;
    size_t changed = 0;
    for (size_t k = 0; k < set->count; k++) {
        double *coefficient = &problem->coefficients[set->members[k]];
        part.rows[changed] = part.rows[k];
        changes[changed] = part.coefficients[k] - *coefficient;
        changed += changes[changed] != 0;
        *coefficient = part.coefficients[k];
    }
    work->iterations++; /* so that the limit is reached even if rounding allows no step */
    return svm_kernel_subtract(run, work->kernel, (row_list){part.rows, changed}, changes,
                               (row_list){problem->rows, problem->count}, problem->residuals);
}

/* A part gets limited effort, as the variables outside it will move its optimum. */
static fsp_status improve(fsp_run *run, solver *work, const svm_problem *problem, double tolerance,
                          bool whole)
{
    if (problem->count <= work->small)
        return solve_small(run, work, problem, tolerance, whole);
    working_set set = {0};
    size_t share = problem->count / FRACTION;
    TRY_SCRATCH(run, set.members, max_size(share, LARGEST_SMALL));
    TRY_SCRATCH_ZEROS(run, set.taken, problem->count);
    TRY_SCRATCH(run, set.keys, problem->count);
    arena mark = run->scratch;
    for (size_t round = 0; whole || round < ROUNDS_PER_PART; round++) {
        double excess = svm_violation(problem);
        if (!(excess > tolerance) || work->iterations >= work->most_iterations)
            break;
        set.capacity = share < 4 * work->small ? work->small : share;
        set.capacity = min_size(set.capacity, problem->count);
        keep_newest_free(problem, &set);
        add_steepest(problem, &set, 1, (set.capacity - set.count) / 2);
        add_steepest(problem, &set, -1, set.capacity - set.count);
        FSP_TRY(improve_part(run, work, problem, &set, fmax(tolerance / 2, excess / 10)));
        widen_if_crowded(work, problem, &set);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* The free rows' residual, or else the middle of the range that the others allow. */
static double bias_of(const svm_problem *problem)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < problem->count; i++)
        if (svm_is_free(problem, i)) {
            sum += problem->residuals[i];
            count++;
        }
    return count > 0 ? sum / count : (svm_steepest(problem, 1) - svm_steepest(problem, -1)) / 2;
}

/* Pairs of variables crawl where classes overlap or features differ in scale. They get a part of
 * the time that the interior-point method would take, which is enough for an easy problem. */
static fsp_status start_linear(fsp_run *run, solver *work, const svm_problem *problem)
{
    enum { MOST_FEATURES = 4096, MULTIPLICATIONS_PER_MOVE = 3000 };
    size_t features = work->kernel.points->rows.columns, most = work->most_iterations;
    if (features > MOST_FEATURES)
        return FSP_OK;
    double moves = svm_interior_step_cost(problem->count, features) / MULTIPLICATIONS_PER_MOVE;
    arena mark = run->scratch;
    work->most_iterations = min_size(most, (size_t)moves + 4 * problem->count);
    FSP_TRY(improve(run, work, problem, work->tolerance, true));
    work->most_iterations = most;
    if (svm_violation(problem) > work->tolerance)
        FSP_TRY(svm_interior_point(run, work->kernel, work->tolerance, problem, &work->iterations));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

fsp_status svm_solve(fsp_run *run, svm_kernel kernel, double tolerance, const svm_problem *problem,
                     svm_outcome *outcome)
{
    solver work = {kernel, tolerance, SMALL, 0, 10000000 + 1000 * problem->count};
    for (size_t i = 0; i < problem->count; i++) {
        problem->coefficients[i] = 0;
        problem->residuals[i] = svm_label(problem, i);
    }
    arena mark = run->scratch;
    size_t first_moves = 0;
    if (svm_points_are_sparse(kernel.points) && problem->count > SMALL)
        FSP_TRY(svm_coordinate_ascent(run, kernel.points, tolerance, problem, &first_moves));
    if (!svm_points_are_sparse(kernel.points) && kernel.gamma == 0)
        FSP_TRY(start_linear(run, &work, problem));
    if (svm_violation(problem) > tolerance)
        FSP_TRY(improve(run, &work, problem, tolerance, true));
    work.iterations += first_moves;
    arena_rewind(&run->scratch, mark);
    *outcome =
        (svm_outcome){bias_of(problem), 0, work.iterations, svm_violation(problem) <= tolerance};
    for (size_t i = 0; i < problem->count; i++)
        outcome->objective +=
            problem->coefficients[i] * (svm_label(problem, i) + problem->residuals[i]) / 2;
    return FSP_OK;
}
