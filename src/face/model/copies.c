/* Copies are told by their descriptors, which resizing and compression change far less than they
 * change a network's vector. All pairs are compared by a short sketch, and the near ones in full.
 *
 * data/near_copies.c cannot serve here. It compares pixels, so it misses a copy whose face was
 * scaled or aligned a little differently. */
#include "face/model/copies.h"

#include "base/parallel.h"
#include "base/text.h"
#include "face/model/samples.h"

#include <math.h>

enum { SKETCH_SIZE = 32, BLOCK_ROWS = 64, BLOCK_COLUMNS = 512, MOST_NAMED = 3 };

/* A copy lies within this share of the usual distance between the faces, kept between two bounds.
 * Halving a photo moves it by about 0.005, and different people lie 0.035 or more apart. */
static const double of_usual_distance = 0.12, least_limit = 0.009, greatest_limit = 0.018;
/* A detector aligns a copy a little differently, which moves it further. */
static const double for_detection = 1.8;
/* A small face is aligned less exactly still. If the network agrees, its descriptor may lie
 * further. That means nothing among faces that the network finds all alike, such as drawn ones. */
static const double network_limit = 0.035, limit_with_network = 0.06, least_usual_distance = 0.1;
static const double sketch_slack = 2; /* a sketch's distance errs by about a quarter */

typedef struct search {
    const int32_t *labels;
    vector_rows descriptors, sketched;
    size_t first;
    float_matrix sketches;
    float *half_squares;          /* of each sketch's length */
    double limit, sketched_limit; /* of the descriptors, and of what is sketched */
    size_t *originals;            /* of the rows from `first` on, or NOBODY */
} search;

/* Adds the coordinates into a few sums, with signs that look random. That keeps distances. */
static fsp_status make_sketches(fsp_run *run, size_t rows, search *job, double *usual)
{
    size_t size = job->sketched.size;
    float *vector, *signs, *mean;
    TRY_SCRATCH(run, vector, size);
    TRY_SCRATCH(run, signs, size);
    TRY_SCRATCH_ZEROS(run, mean, size);
    TRY_SCRATCH_ZEROS(run, job->half_squares, rows);
    TRY_SCRATCH_ZEROS(run, job->sketches.values, rows * SKETCH_SIZE);
    job->sketches = floats_of(job->sketches.values, rows, SKETCH_SIZE);
    for (size_t j = 0; j < size; j++)
        signs[j] = fmod(M_SQRT2 * (double)(j * j), 1) < 0.5 ? 1 : -1;
    for (size_t row = 0; row < rows; row++) {
        float *sketch = floats_row(job->sketches, row);
        space_load(&(space){0}, job->sketched, row, vector);
        for (size_t j = 0; j < size; j++) {
            sketch[j % SKETCH_SIZE] += signs[j] * vector[j];
            mean[j] += vector[j] / (float)rows;
        }
        for (size_t k = 0; k < SKETCH_SIZE; k++)
            job->half_squares[row] += sketch[k] * sketch[k] / 2;
    }
    *usual = vector_distance(mean, mean, size); /* which is the mean over all pairs */
    return FSP_OK;
}

static bool network_agrees(const search *job, size_t row, size_t other)
{
    size_t size = job->sketched.size;
    const float *a = job->sketched.floats + row * size, *b = job->sketched.floats + other * size;
    double product = 0, squares_a = 0, squares_b = 0;
    for (size_t j = 0; j < size; j++) {
        product += (double)a[j] * b[j];
        squares_a += (double)a[j] * a[j];
        squares_b += (double)b[j] * b[j];
    }
    return product > (1 - job->sketched_limit) * sqrt(squares_a * squares_b);
}

static bool is_copy(const search *job, size_t row, size_t other)
{
    size_t size = job->descriptors.size;
    const uint8_t *a = job->descriptors.bytes + row * size;
    const uint8_t *b = job->descriptors.bytes + other * size;
    uint32_t product = 0, squares_a = 0, squares_b = 0;
    for (size_t j = 0; j < size; j++) {
        product += (uint32_t)(a[j] * b[j]);
        squares_a += (uint32_t)(a[j] * a[j]);
        squares_b += (uint32_t)(b[j] * b[j]);
    }
    return product > (1 - job->limit) * sqrt((double)squares_a * squares_b) &&
           (!job->sketched.floats || network_agrees(job, row, other));
}

static fsp_status search_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const search *job = shared;
    float_matrix rows = floats_rows(job->sketches, job->first + begin, end - begin), room;
    FSP_TRY(floats_new(run, rows.rows, BLOCK_COLUMNS, &room));
    for (size_t start = 0; start < job->first + end; start += BLOCK_COLUMNS) {
        size_t count = min_size(BLOCK_COLUMNS, job->first + end - start);
        floats_multiply(run, 1, rows, floats_transposed(floats_rows(job->sketches, start, count)),
                        0, floats_columns(room, 0, count));
        for (size_t i = begin, row = job->first + begin; i < end; i++, row++) {
            const float *products = floats_row(room, i - begin);
            float reach = (float)(sketch_slack * job->sketched_limit) - job->half_squares[row];
            size_t last = job->originals[i] == NOBODY ? min_size(start + count, row) : 0;
            for (size_t other = start; other < last; other++)
                if (job->half_squares[other] - products[other - start] < reach &&
                    job->labels[other] != job->labels[row] && is_copy(job, row, other)) {
                    job->originals[i] = other;
                    break;
                }
        }
    }
    return run_poll(run);
}

static fsp_status find_copies(fsp_run *run, const fsp_model *model, size_t count, search *job)
{
    bool detected = model->framing.detected;
    double usual;
    TRY_SCRATCH(run, job->originals, count);
    for (size_t i = 0; i < count; i++)
        job->originals[i] = NOBODY;
    job->sketched = job->descriptors;
    FSP_TRY(make_sketches(run, job->first + count, job, &usual));
    job->limit = fmin(fmax(of_usual_distance * usual, least_limit), greatest_limit);
    job->limit *= detected ? for_detection : 1;
    job->sketched_limit = job->limit;
    FSP_TRY(parallel_for(run, count, BLOCK_ROWS, search_rows, job));
    job->sketched = samples_as_vectors(model).given;
    if (!detected || !job->sketched.size)
        return FSP_OK;
    FSP_TRY(make_sketches(run, job->first + count, job, &usual));
    double of_two_people = 1 - 1 / (double)samples_as_data(model).classes; /* a share of pairs */
    if (usual < least_usual_distance * of_two_people)
        return FSP_OK;
    job->limit = limit_with_network;
    job->sketched_limit = network_limit;
    return parallel_for(run, count, BLOCK_ROWS, search_rows, job);
}

static fsp_status describe(fsp_run *run, const fsp_data *faces, size_t row, size_t first,
                           const char *const *names, text_builder *text)
{
    const char *person = faces->class_names[faces->labels[row]];
    if (row < first)
        return text_append(run, text, "a photo of '%s' in the model", person);
    return names ? text_append(run, text, "%s ('%s')", names[row - first], person)
                 : text_append(run, text, "row %zu ('%s')", row - first + 1, person);
}

fsp_status copies_refuse(fsp_run *run, const fsp_model *model, size_t first, size_t count,
                         const char *const *names)
{
    fsp_data samples = samples_as_data(model);
    samples.rows = first + count;
    vector_rows descriptors = samples_as_vectors(model).descriptors;
    if (!descriptors.size)
        return FSP_OK;
    arena mark = run->scratch;
    search job = {.labels = samples.labels, .descriptors = descriptors, .first = first};
    FSP_TRY(find_copies(run, model, count, &job));
    text_builder text = text_in(&run->scratch);
    size_t found = 0;
    for (size_t row = first; row < samples.rows; row++) {
        size_t original = job.originals[row - first];
        if (original == NOBODY || ++found > MOST_NAMED)
            continue;
        FSP_TRY(text_append(run, &text, "%s", found > 1 ? "; " : ""));
        FSP_TRY(describe(run, &samples, row, first, names, &text));
        FSP_TRY(text_append(run, &text, " is a copy of "));
        FSP_TRY(describe(run, &samples, original, first, names, &text));
    }
    if (found)
        return run_fail(
            run, FSP_ERROR_DATA,
            "one photo cannot have two names, so remove the wrong one (%zu found): %s%s", found,
            text.characters, found > MOST_NAMED ? "; and more" : "");
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
