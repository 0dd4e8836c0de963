/* Block Lanczos with full reorthogonalisation. The rows of Q are an orthonormal basis that grows by
 * the part R of (newest block) A that lies outside it. An eigenpair (t, y) of Q A Q' gives the
 * estimate (t, y Q), whose residual is R weighted by y's entries for the newest block. */
#include "linalg/lanczos.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/random.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

typedef struct krylov_space {
    size_t size;      /* rows of the basis that A has multiplied; R follows them */
    matrix basis;     /* Q */
    matrix projected; /* the lower triangle of Q A Q' */
    random_stream stream;
    double *block, *product, *overlaps; /* by columns: a block, A times it, Q times it */
} krylov_space;

void add_block_product(matrix a, const double *block, double *sum)
{
    const block_product_kernels *kernel = kernels()->block_product;
    if (!a.transposed) {
        kernel->add((strided_matrix){a.values, a.rows, a.columns, a.stride, 1}, block, sum);
        return;
    }
    const size_t streams = 12; /* rows that the cache can follow side by side */
    for (size_t first = 0; first < a.rows; first += streams) {
        strided_matrix part = {matrix_row(a, first), a.columns, min_size(streams, a.rows - first),
                               1, a.stride};
        kernel->add(part, block + first * BLOCK_VECTORS, sum);
    }
}

typedef struct multiplying {
    matrix a;
    const double *block;
    double *sum;
} multiplying;

static fsp_status multiply_lines(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const multiplying *job = shared;
    matrix part = job->a.transposed ? transposed(matrix_columns(job->a, begin, end - begin))
                                    : matrix_rows(job->a, begin, end - begin);
    add_block_product(part, job->block, job->sum + begin * BLOCK_VECTORS);
    return FSP_OK;
}

/* As add_block_product, on threads. A piece is whole tiles of the kernel, or long runs of a row. */
static fsp_status add_product(fsp_run *run, matrix a, const double *block, double *sum)
{
    size_t lines = a.transposed ? a.columns : a.rows;
    size_t grain = a.transposed ? 1024 : 12 * grain_for(12 * a.columns);
    return parallel_for(run, lines, grain, multiply_lines, &(multiplying){a, block, sum});
}

static double length_of(matrix a, size_t row)
{
    return sqrt(kernels()->vector->dot(matrix_row(a, row), matrix_row(a, row), a.columns));
}

static matrix remainder_of(const krylov_space *space)
{
    return matrix_rows(space->basis, space->size, BLOCK_VECTORS);
}

static void load_remainder(const krylov_space *space)
{
    matrix_transpose(remainder_of(space),
                     matrix_of(space->block, space->basis.columns, BLOCK_VECTORS));
}

/* Makes R the part of `block` that lies outside the rows of the basis from `first` on, and leaves
 * minus its products with those in the overlaps. */
static fsp_status store_remainder(fsp_run *run, const krylov_space *space, size_t first,
                                  double *block)
{
    matrix known = matrix_rows(space->basis, first, space->size - first);
    memset(space->overlaps, 0, known.rows * BLOCK_VECTORS * sizeof(double));
    FSP_TRY(add_product(run, known, block, space->overlaps));
    for (size_t i = 0; i < known.rows * BLOCK_VECTORS; i++)
        space->overlaps[i] = -space->overlaps[i];
    FSP_TRY(add_product(run, transposed(known), space->overlaps, block));
    matrix_transpose(matrix_of(block, known.columns, BLOCK_VECTORS), remainder_of(space));
    return FSP_OK;
}

static void draw_row(krylov_space *space, double *row)
{
    for (size_t j = 0; j < space->basis.columns; j++)
        row[j] = random_uniform(&space->stream) - 0.5;
}

/* Gram-Schmidt within R. Returns the least length that a row was left with. A row left with no
 * more than `negligible` has nothing to add, and a random one takes its place. */
static double orthonormalise(krylov_space *space, double negligible)
{
    matrix block = remainder_of(space);
    double least = INFINITY;
    for (size_t i = 0; i < block.rows; i++) {
        double *row = matrix_row(block, i);
        for (size_t k = 0; k < i; k++) {
            const double *earlier = matrix_row(block, k);
            add_multiple(-kernels()->vector->dot(row, earlier, block.columns), earlier,
                         block.columns, row);
        }
        double length = length_of(block, i);
        least = fmin(least, length);
        if (length <= negligible) {
            draw_row(space, row);
            length = length_of(block, i);
        }
        for (size_t j = 0; j < block.columns; j++)
            row[j] *= 1 / length;
    }
    return least;
}

/* Makes R the next block, by removing what rounding left of the whole basis in it. A pass that
 * removes much leaves errors of its own, and is repeated. */
static fsp_status adopt_remainder(fsp_run *run, krylov_space *space, bool *adopted)
{
    orthonormalise(space, 0);
    *adopted = false;
    for (int pass = 0; pass < 4 && !*adopted; pass++) {
        load_remainder(space);
        FSP_TRY(store_remainder(run, space, 0, space->block));
        *adopted = orthonormalise(space, 1e-10) > 0.5;
    }
    return FSP_OK;
}

/* But for rounding, the product overlaps the last two blocks alone. */
static fsp_status extend(fsp_run *run, symmetric_operator a, krylov_space *space)
{
    load_remainder(space);
    memset(space->product, 0, a.size * BLOCK_VECTORS * sizeof(double));
    FSP_TRY(a.add_product(run, a.self, space->block, space->product));
    space->size += BLOCK_VECTORS;
    size_t first = space->size - min_size(space->size, 2 * BLOCK_VECTORS);
    FSP_TRY(store_remainder(run, space, first, space->product));
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        for (size_t j = 0; j < space->size; j++)
            matrix_row(space->projected, space->size - BLOCK_VECTORS + i)[j] =
                j < first ? 0 : -space->overlaps[(j - first) * BLOCK_VECTORS + i];
    return run_poll(run);
}

static fsp_status start_space(fsp_run *run, size_t dimension, size_t budget, krylov_space *space)
{
    space->size = 0;
    FSP_TRY(matrix_new(run, budget + BLOCK_VECTORS, dimension, &space->basis));
    FSP_TRY(matrix_new(run, budget, budget, &space->projected));
    TRY_SCRATCH(run, space->block, dimension * BLOCK_VECTORS);
    TRY_SCRATCH(run, space->product, dimension * BLOCK_VECTORS);
    TRY_SCRATCH(run, space->overlaps, budget * BLOCK_VECTORS);
    space->stream = (random_stream){dimension};
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        draw_row(space, matrix_row(space->basis, i));
    return FSP_OK;
}

static fsp_status estimate_pairs(fsp_run *run, const krylov_space *space, eigenpairs *estimates)
{
    FSP_TRY(matrix_new(run, space->size, space->size, &estimates->vectors));
    TRY_SCRATCH(run, estimates->values, space->size);
    for (size_t i = 0; i < space->size; i++)
        memcpy(matrix_row(estimates->vectors, i), matrix_row(space->projected, i),
               (i + 1) * sizeof(double));
    mirror_lower_triangle(estimates->vectors);
    return symmetric_eigen(run, estimates->vectors, estimates->values);
}

/* How many of the first estimates have converged. */
static size_t count_converged(const krylov_space *space, const eigenpairs *estimates,
                              bool in_floats)
{
    /* Of a residual, relative to its eigenvalue. The eigenvalue's own error is about the square,
     * which is the rounding of the products. */
    const double tolerance = in_floats ? 3e-4 : 1e-8;
    double lengths[BLOCK_VECTORS], rounding = 1e-15 * estimates->values[0];
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        lengths[i] = length_of(remainder_of(space), i);
    for (size_t k = 0; k < space->size; k++) {
        const double *weights = matrix_row(estimates->vectors, k) + space->size - BLOCK_VECTORS;
        double residual = 0; /* an upper bound */
        for (size_t i = 0; i < BLOCK_VECTORS; i++)
            residual += fabs(weights[i]) * lengths[i];
        if (residual > tolerance * estimates->values[k] + rounding)
            return k;
    }
    return space->size;
}

/* The space holds at most BLOCK_VECTORS vectors of one eigenvalue, so that many may hide more. */
static bool may_miss_copies(const double *values, size_t count, bool in_floats)
{
    const double alike = in_floats ? 1e-3 : 1e-6;
    for (size_t k = 0; k + BLOCK_VECTORS <= count; k++)
        if (values[k + BLOCK_VECTORS - 1] >= (1 - alike) * values[k])
            return true;
    return false;
}

/* How many pairs the request takes if none after the first third of the estimates, which are
 * about right, is smaller than the last of those. */
static double least_count(eigen_request request, const double *values, size_t size)
{
    size_t trusted = eigen_request_count(request, values, size / 3);
    double missing = request.sum;
    for (size_t k = 0; k < trusted; k++)
        missing -= values[k];
    double more = missing > 0 ? missing / fabs(values[trusted - 1]) : 0;
    return fmax((double)request.count, (double)trusted + more);
}

/* A low guess of the basis that makes `count` pairs converge. */
static double basis_for(double count)
{
    return 3 * count + 6 * BLOCK_VECTORS;
}

bool lanczos_may_suffice(size_t count, size_t budget)
{
    return 1.25 * basis_for((double)count) <= (double)budget;
}

fsp_status lanczos_eigen(fsp_run *run, symmetric_operator a, eigen_request request, size_t budget,
                         eigenpairs *pairs)
{
    *pairs = (eigenpairs){0};
    arena start = run->scratch;
    krylov_space space;
    double goal = basis_for((double)request.count);
    if (!lanczos_may_suffice(request.count, budget))
        return FSP_OK;
    FSP_TRY(memory_check(run, goal * (double)a.size * sizeof(double), "ask for fewer components"));
    FSP_TRY(start_space(run, a.size, budget + BLOCK_VECTORS, &space));
    while (goal <= (double)budget) {
        bool adopted;
        FSP_TRY(adopt_remainder(run, &space, &adopted));
        if (!adopted)
            break;
        FSP_TRY(extend(run, a, &space));
        if ((double)space.size < goal)
            continue;
        arena mark = run->scratch;
        eigenpairs estimates;
        FSP_TRY(estimate_pairs(run, &space, &estimates));
        size_t count = eigen_request_count(request, estimates.values, space.size);
        if (count < space.size && count <= count_converged(&space, &estimates, a.in_floats)) {
            if (may_miss_copies(estimates.values, count, a.in_floats))
                break;
            pairs->values = estimates.values;
            FSP_TRY(matrix_new(run, count, a.size, &pairs->vectors));
            matrix_multiply(run, 1, matrix_rows(estimates.vectors, 0, count),
                            matrix_rows(space.basis, 0, space.size), 0, pairs->vectors);
            return FSP_OK;
        }
        goal = fmax(1.2 * (double)space.size,
                    basis_for(least_count(request, estimates.values, space.size)));
        arena_rewind(&run->scratch, mark);
    }
    arena_rewind(&run->scratch, start);
    return FSP_OK;
}

static fsp_status multiply_matrix(fsp_run *run, const void *self, const double *block, double *sum)
{
    return add_product(run, *(const matrix *)self, block, sum);
}

fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request, eigenpairs *pairs)
{
    FSP_TRY(check_decomposable(run, a.rows));
    symmetric_operator product = {a.rows, &a, multiply_matrix, false};
    FSP_TRY(lanczos_eigen(run, product, request, a.rows / 3, pairs));
    return pairs->values ? FSP_OK : dense_eigen(run, a, request, pairs);
}
