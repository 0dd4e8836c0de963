/* A row is the fill f plus a sparse part x, and its point is u = a (f + x). For the cosine, a
 * brings it to length 1. Euclidean distances do not depend on f, so there f counts as 0 and a is 1.
 * With a probe v = b (f + p),
 *
 *     |u - v|^2 = |u|^2 + |v|^2 - 2 a b (f.f + f.p + f.x + p.x),
 *
 * and the columns in which p is not 0 give p.x for all rows at once. This form cancels, so it only
 * rules rows out, with an allowance for its rounding. The rest are measured term by term. */
#include "neighbours/inverted_index.h"

#include "base/parallel.h"
#include "data/values.h"
#include "neighbours/shortlist.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A sum and what rounding took from it, so that large terms can be taken out of it again. */
typedef struct compensated {
    double sum, lost;
} compensated;

static void add_term(compensated *total, double term)
{
    double sum = total->sum + term, added = sum - total->sum;
    total->lost += (total->sum - (sum - added)) + (term - added);
    total->sum = sum;
}

typedef struct point_terms {
    double scale;      /* a, which is 0 for a row of zeros under the cosine */
    double square;     /* |u|^2, less the point's part of the allowance */
    double along_fill; /* f.x */
} point_terms;

typedef struct inverted_index {
    const neighbour_query *query;
    fsp_data by_columns;
    point_terms *terms; /* by row */
    size_t longest_row;
    bool fill_counts;
    compensated fill_square; /* f.f */
    bool same_fill;          /* in the probes, which are sparse too */
} inverted_index;

static point_terms terms_of(const inverted_index *index, stored_row row)
{
    const fsp_data *known = index->query->known;
    compensated absent = index->fill_square;
    double stored = 0, sparse_part = 0, along_fill = 0;
    for (size_t k = 0; k < row.count; k++) {
        double value = row.values[k], fill = data_fill(known, (size_t)row.columns[k]);
        stored += value * value;
        sparse_part += (value - fill) * (value - fill);
        if (index->fill_counts) {
            along_fill += fill * (value - fill);
            add_term(&absent, -(fill * fill));
        }
    }
    double rounding = 16 * DBL_EPSILON * ((double)known->features + 16);
    if (index->query->metric == METRIC_EUCLIDEAN)
        return (point_terms){1, sparse_part * (1 - rounding) - DBL_MIN, 0};
    double length = sqrt(stored + fmax(absent.sum + absent.lost, 0));
    double scale = length > 0 ? 1 / length : 0;
    double size = (index->fill_square.sum + sparse_part + DBL_MIN) * scale * scale;
    return (point_terms){scale, 1 - rounding * (1 + size), along_fill};
}

/* As squared_separation does for dense points. */
static double measure(const inverted_index *index, stored_row x, double a, stored_row p, double b)
{
    compensated absent = index->fill_square; /* over the columns that neither stores */
    double sum = 0;
    for (size_t i = 0, k = 0; i < x.count || k < p.count;) {
        int32_t in_x = i < x.count ? x.columns[i] : INT32_MAX;
        int32_t in_p = k < p.count ? p.columns[k] : INT32_MAX;
        double fill = data_fill(index->query->known, (size_t)(in_x < in_p ? in_x : in_p));
        double u = a * (in_x <= in_p ? x.values[i++] : fill);
        double v = b * (in_p <= in_x ? p.values[k++] : fill);
        sum += (u - v) * (u - v);
        if (index->fill_counts)
            add_term(&absent, -(fill * fill));
    }
    sum += (a - b) * fmax(absent.sum + absent.lost, 0) * (a - b);
    return sum < DBL_MAX ? sum + (a == 0) + (b == 0) : DBL_MAX;
}

/* One thread's memory. */
typedef struct workspace {
    shortlist list;
    double *products; /* p.x by row; zero between probes */
    double *radii;    /* by class: the list's radius when last asked, which only shrinks */
    double *probe_values, *known_values;
    int32_t *probe_columns;
} workspace;

/* A probe as if it had the fill of the known rows. */
static stored_row read_probe(const inverted_index *index, size_t probe, const workspace *work)
{
    const neighbour_query *query = index->query;
    if (index->same_fill)
        return data_stored_row(query->probes, probe, work->probe_values);
    const double *values = data_row(query->probes, probe, work->probe_values);
    size_t count = 0;
    for (size_t j = 0; j < query->known->features; j++) {
        if (values[j] != data_fill(query->known, j)) {
            work->probe_columns[count] = (int32_t)j;
            work->probe_values[count++] = values[j];
        }
    }
    return (stored_row){count, work->probe_columns, work->probe_values};
}

static void add_products(const inverted_index *index, stored_row probe, const workspace *work)
{
    for (size_t k = 0; k < probe.count; k++) {
        size_t j = (size_t)probe.columns[k];
        double fill = data_fill(index->query->known, j), factor = probe.values[k] - fill;
        stored_row column = data_stored_row(&index->by_columns, j, work->known_values);
#pragma GCC unroll 4
        for (size_t i = 0; i < column.count; i++)
            work->products[column.columns[i]] += factor * (column.values[i] - fill);
    }
}

static void search_probe(const inverted_index *index, stored_row probe, workspace *work)
{
    const fsp_data *known = index->query->known;
    const int32_t *labels = index->query->classes ? known->labels : NULL;
    const point_terms own = terms_of(index, probe), *terms = index->terms;
    double shared = index->fill_square.sum + own.along_fill, twice = 2 * own.scale;
    double *products = work->products, *radii = work->radii;
    for (size_t label = 0; label < (labels ? known->classes : 1); label++)
        radii[label] = INFINITY;
    add_products(index, probe, work);
    for (size_t row = 0, rows = known->rows; row < rows; row++) {
        int32_t label = labels ? labels[row] : 0;
        double least = terms[row].square + own.square -
                       twice * terms[row].scale * (shared + terms[row].along_fill + products[row]);
        /* A bound that has overflowed rules out nothing. */
        if (least > radii[label] && least < DBL_MAX)
            continue;
        radii[label] = shortlist_radius(&work->list, label);
        if (least > radii[label] && least < DBL_MAX)
            continue;
        stored_row stored = data_stored_row(known, row, work->known_values);
        shortlist_offer(&work->list, row,
                        measure(index, stored, terms[row].scale, probe, own.scale));
    }
    memset(products, 0, known->rows * sizeof *products);
}

static fsp_status search_probes(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const inverted_index *index = shared;
    const fsp_data *known = index->query->known;
    workspace work;
    FSP_TRY(shortlist_new(run, index->query, &work.list));
    TRY_SCRATCH_ZEROS(run, work.products, known->rows);
    TRY_SCRATCH(run, work.radii, known->classes + 1);
    TRY_SCRATCH(run, work.probe_values, known->features);
    TRY_SCRATCH(run, work.probe_columns, known->features);
    TRY_SCRATCH(run, work.known_values, max_size(known->rows, index->longest_row));
    for (size_t i = begin; i < end; i++) {
        search_probe(index, read_probe(index, i, &work), &work);
        shortlist_deliver(&work.list, i);
    }
    return run_poll(run);
}

fsp_status inverted_index_search(fsp_run *run, const neighbour_query *query)
{
    enum { PROBES_PER_WORKSPACE = 16 };
    const fsp_data *known = query->known;
    inverted_index index = {.query = query,
                            .longest_row = data_longest_row(known),
                            .fill_counts = known->fill && query->metric == METRIC_COSINE,
                            .same_fill = data_is_sparse(query->probes)};
    for (size_t j = 0; j < known->features; j++) {
        index.same_fill &= data_fill(known, j) == data_fill(query->probes, j);
        if (index.fill_counts)
            add_term(&index.fill_square, known->fill[j] * known->fill[j]);
    }
    double *buffer;
    TRY_SCRATCH(run, buffer, index.longest_row);
    TRY_SCRATCH(run, index.terms, known->rows);
    for (size_t row = 0; row < known->rows; row++)
        index.terms[row] = terms_of(&index, data_stored_row(known, row, buffer));
    FSP_TRY(data_by_columns(run, known, &index.by_columns));
    size_t grain = max_size(PROBES_PER_WORKSPACE, grain_for(known->rows));
    return parallel_for(run, query->probes->rows, grain, search_probes, &index);
}
