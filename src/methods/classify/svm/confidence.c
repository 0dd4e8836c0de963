/* If leaving out row i changed no other row's status, its margin would fall by |b[i]| times its
 * span: the squared distance, in the kernel's space, from the row to the affine hull of the other
 * free rows (Vapnik and Chapelle, 2000). One Cholesky factor gives all spans, with no refitting. */
#include "methods/classify/svm/confidence.h"

#include "kernels/kernels.h"
#include "linalg/triangles.h"

#include <string.h>

/* Fewer rows in the hull make spans longer, and so confidences lower. */
enum { MOST_IN_HULL = 768, BATCH = 256, LANDMARKS = 12 };

typedef struct hull {
    row_list list;
    size_t end;  /* the free variables before this are in it */
    double lift; /* a large constant added to the kernel turns a linear span into an affine one */
    matrix factor;
} hull;

static double self_similarity(svm_kernel kernel, size_t row)
{
    return kernel.gamma > 0 ? 1 : kernel.points->norms[row];
}

static fsp_status lifted_block(fsp_run *run, svm_kernel kernel, const hull *shape, row_list down,
                               matrix *block)
{
    FSP_TRY(matrix_new(run, down.count, shape->list.count, block));
    FSP_TRY(svm_kernel_block(run, kernel, down, shape->list, *block));
    for (size_t i = 0; i < block->rows * block->columns; i++)
        block->values[i] += shape->lift;
    return FSP_OK;
}

/* Empty if there are no free rows, or they are degenerate. */
static fsp_status find_hull(fsp_run *run, svm_kernel kernel, const svm_problem *problem,
                            hull *shape)
{
    size_t *rows, count = 0, i = 0;
    double size = 0;
    TRY_SCRATCH(run, rows, MOST_IN_HULL);
    for (; i < problem->count && count < MOST_IN_HULL; i++)
        if (svm_is_free(problem, i)) {
            rows[count++] = problem->rows[i];
            size += self_similarity(kernel, problem->rows[i]);
        }
    *shape = (hull){.list = {rows, count}, .end = i};
    if (count == 0)
        return FSP_OK;
    shape->lift = 10 * size / (double)count;
    FSP_TRY(lifted_block(run, kernel, shape, shape->list, &shape->factor));
    for (size_t k = 0; k < count; k++)
        matrix_row(shape->factor, k)[k] += 1e-10 * shape->lift;
    if (!cholesky_factor(run, shape->factor))
        shape->list.count = 0;
    return FSP_OK;
}

/* With few free rows, a span mostly measures the imbalance that leaving a row out would cause,
 * which new rows do not meet. So it is at most half the mean squared distance to some other rows,
 * which is about the squared distance to their centre. */
static fsp_status bound_spans(fsp_run *run, svm_kernel kernel, const svm_problem *problem,
                              row_list variables, double *spans)
{
    size_t rows[BATCH], others[LANDMARKS], count = min_size(LANDMARKS, problem->count);
    for (size_t j = 0; j < count; j++)
        others[j] = problem->rows[j * problem->count / count];
    for (size_t k = 0; k < variables.count; k++)
        rows[k] = problem->rows[variables.rows[k]];
    matrix block;
    FSP_TRY(matrix_new(run, count, variables.count, &block));
    FSP_TRY(svm_kernel_block(run, kernel, (row_list){others, count},
                             (row_list){rows, variables.count}, block));
    for (size_t k = 0; k < variables.count; k++) {
        double sum = 0, terms = 0;
        for (size_t j = 0; j < count; j++) {
            sum += self_similarity(kernel, rows[k]) + self_similarity(kernel, others[j]) -
                   2 * matrix_row(block, j)[k];
            terms += others[j] != rows[k];
        }
        spans[k] = sum / (2 * terms);
    }
    return FSP_OK;
}

/* With M the hull's kernel matrix, a member's span is 1 / inverse(M)[i][i], and that of another
 * row, with kernel values k, is K(i, i) - k' inverse(M) k. For M = L L', that form is the squared
 * length of inverse(L) k. */
static fsp_status shorten_spans(fsp_run *run, svm_kernel kernel, const svm_problem *problem,
                                const hull *shape, row_list variables, double *spans)
{
    size_t rows[BATCH], size = shape->list.count;
    bool member[BATCH];
    for (size_t k = 0; k < variables.count; k++) {
        rows[k] = problem->rows[variables.rows[k]];
        member[k] = variables.rows[k] < shape->end && svm_is_free(problem, variables.rows[k]);
    }
    matrix sides;
    FSP_TRY(lifted_block(run, kernel, shape, (row_list){rows, variables.count}, &sides));
    for (size_t k = 0; k < variables.count; k++)
        for (size_t j = 0; member[k] && j < size; j++)
            matrix_row(sides, k)[j] = shape->list.rows[j] == rows[k];
    lower_solve_rows(run, shape->factor, sides);
    for (size_t k = 0; k < variables.count; k++) {
        double form = kernels()->vector->dot(matrix_row(sides, k), matrix_row(sides, k), size);
        double span = member[k] ? 1 / form : self_similarity(kernel, rows[k]) + shape->lift - form;
        spans[k] = fmin(spans[k], span);
    }
    return FSP_OK;
}

fsp_status svm_left_out_margins(fsp_run *run, svm_kernel kernel, const svm_problem *problem,
                                double bias, row_list variables, double *margins)
{
    /* Beyond this, other rows would change status and take up the load. */
    const double largest_fall = 1.75;
    hull shape;
    FSP_TRY(find_hull(run, kernel, problem, &shape));
    arena mark = run->scratch;
    for (size_t next = 0; next < variables.count;) {
        size_t batch[BATCH] = {0}, places[BATCH] = {0}, count = 0;
        for (; next < variables.count && count < BATCH; next++) {
            size_t i = variables.rows[next];
            margins[next] = 1 + svm_label(problem, i) * (bias - problem->residuals[i]);
            batch[count] = i;
            places[count] = next;
            count += problem->coefficients[i] != 0;
        }
        double spans[BATCH] = {0};
        FSP_TRY(bound_spans(run, kernel, problem, (row_list){batch, count}, spans));
        if (count && shape.list.count)
            FSP_TRY(shorten_spans(run, kernel, problem, &shape, (row_list){batch, count}, spans));
        for (size_t k = 0; k < count; k++)
            margins[places[k]] -=
                fmin(fabs(problem->coefficients[batch[k]]) * spans[k], largest_fall);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* The odds against a class in one pair, kept finite. */
static double odds_against(double sharpness, double decision)
{
    double power = -sharpness * decision;
    return exp(power > 300 ? 300 : power > -300 ? power : -300);
}

/* Adds the first two derivatives of one row's negative log-likelihood. */
static void add_derivatives(const double *margins, size_t count, double weight, double sharpness,
                            double *slope, double *curvature)
{
    double total = 1, first = 0, second = 0;
    for (size_t k = 0; k < count; k++) {
        double odds = odds_against(sharpness, margins[k]);
        total += odds;
        first += odds * margins[k];
        second += odds * margins[k] * margins[k];
    }
    *slope -= weight * first / total;
    *curvature += weight * (second / total - (first / total) * (first / total));
}

/* Newton's method inside a bracket. Half an imagined mistake keeps a faultless sample from
 * promising certainty. */
double svm_sharpness(matrix margins, const double *weights)
{
    double low = 0.05, high = 100, sharpness = 3, mean_weight = 0;
    for (size_t i = 0; i < margins.rows; i++)
        mean_weight += weights[i] / (double)margins.rows;
    for (int round = 0; round < 40; round++) {
        double slope = 0, curvature = 0;
        add_derivatives(&(double){-1}, 1, 0.5, sharpness, &slope, &curvature);
        for (size_t i = 0; i < margins.rows; i++)
            add_derivatives(matrix_row(margins, i), margins.columns, weights[i] / mean_weight,
                            sharpness, &slope, &curvature);
        *(slope < 0 ? &low : &high) = sharpness;
        double next = sharpness - slope / curvature, last = sharpness;
        sharpness = next >= low && next <= high ? next : sqrt(low * high);
        if (fabs(sharpness - last) < 1e-3 * last)
            break;
    }
    return sharpness;
}

void svm_scores(const double *decisions, size_t classes, double sharpness, size_t *wins,
                double *scores)
{
    memset(wins, 0, classes * sizeof *wins);
    memset(scores, 0, classes * sizeof *scores);
    for (size_t a = 0; a < classes; a++)
        for (size_t b = a + 1; b < classes; b++, decisions++) {
            double odds = odds_against(sharpness, *decisions);
            scores[a] += odds;
            scores[b] += 1 / odds;
            wins[*decisions > 0 ? a : b]++;
        }
    size_t winner = 0, likeliest = 0;
    double total = 0;
    for (size_t c = 0; c < classes; c++) {
        scores[c] = 1 / (1 + scores[c]);
        total += scores[c];
        winner = wins[c] > wins[winner] ? c : winner;
        likeliest = scores[c] > scores[likeliest] ? c : likeliest;
    }
    /* The two differ only in close contests. */
    double largest = scores[likeliest];
    scores[likeliest] = scores[winner];
    scores[winner] = largest;
    for (size_t c = 0; c < classes; c++)
        scores[c] /= total;
}
