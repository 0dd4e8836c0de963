/* A detector is slow, and misses some true faces. So it sees only the crops that are least like
 * the mean crop, and is believed only if it finds the face in each of a sample of the others. */
#include "face/enrolment/faceless.h"

#include "base/sort.h"
#include "face/detect/detector.h"
#include "io/folders/image_rows.h"

#include <math.h>

enum { SAMPLE = 9, SEARCHED_SIDE = 96, MOST_FOUND_IN_VAIN = 32 };

/* An odd crop's correlation is so many median deviations below the median, and under this share of
 * it. */
static const double odd_deviations = 3, odd_share = 0.5;
/* A crop that correlates so with another, or with one of its own person, is a face too. */
static const double like_any = 0.55, like_own = 0.4;

/* The sum of the crops, less its own mean. In scratch. */
static fsp_status sum_crops(fsp_run *run, const fsp_data *crops, double **result)
{
    double *sum, level = 0;
    size_t size = crops->features;
    TRY_SCRATCH_ZEROS(run, sum, size);
    for (size_t row = 0; row < crops->rows; row++)
        for (size_t j = 0; j < size; j++)
            sum[j] += crops->bytes[row * size + j];
    for (size_t j = 0; j < size; j++)
        level += sum[j] / (double)size;
    for (size_t j = 0; j < size; j++)
        sum[j] -= level;
    *result = sum;
    return FSP_OK;
}

/* Of each crop with that sum or, with `in_sum`, with the rest of it. In scratch. */
static fsp_status correlate(fsp_run *run, const fsp_data *crops, const double *sum, bool in_sum,
                            double **result)
{
    TRY_SCRATCH(run, *result, crops->rows);
    double sum_squares = 0;
    for (size_t j = 0; j < crops->features; j++)
        sum_squares += sum[j] * sum[j];
    for (size_t row = 0; row < crops->rows; row++) {
        const uint8_t *pixels = crops->bytes + row * crops->features;
        double total = 0, squares = 0, product = 0, rest_squares = sum_squares;
#pragma omp simd reduction(+ : total, squares, product)
        for (size_t j = 0; j < crops->features; j++) {
            total += pixels[j];
            squares += pixels[j] * pixels[j];
            product += sum[j] * pixels[j];
        }
        squares -= total * total / (double)crops->features;
        if (in_sum) {
            rest_squares += squares - 2 * product;
            product -= squares;
        }
        (*result)[row] = product / sqrt(fmax(squares * rest_squares, 1));
    }
    return FSP_OK;
}

static fsp_status least_usual(fsp_run *run, const double *correlations, size_t count, double *least)
{
    double *values;
    TRY_COPY(run, &run->scratch, values, correlations, count);
    double median = median_of(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    *least = fmin(median - odd_deviations * median_of(values, count), odd_share * median);
    return FSP_OK;
}

/* Someone with another odd crop looks unusual throughout, which is when a detector fails too. */
static bool person_is_odd(const fsp_data *crops, const double *correlations, double least,
                          size_t row)
{
    for (size_t i = 0; i < crops->rows; i++)
        if (i != row && crops->labels[i] == crops->labels[row] && correlations[i] < least)
            return true;
    return false;
}

static fsp_status resembles_another(fsp_run *run, const fsp_data *usual, const fsp_data *crops,
                                    size_t row, bool *resembles)
{
    arena mark = run->scratch;
    fsp_data crop = data_slice(crops, row, 1);
    double *centred, *correlations;
    FSP_TRY(sum_crops(run, &crop, &centred));
    FSP_TRY(correlate(run, usual, centred, false, &correlations));
    *resembles = false;
    for (size_t i = 0; i < usual->rows; i++) {
        bool own = crops == usual && usual->labels[i] == usual->labels[row];
        *resembles |= correlations[i] > (own ? like_own : like_any) && (crops != usual || i != row);
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

typedef struct looking {
    const face_detector *detector;
    image_size size; /* in the proportions of the photos */
} looking;

static fsp_status has_face(fsp_run *run, looking job, const fsp_data *crops, size_t row, bool *has)
{
    arena mark = run->scratch;
    photo_source crop = {
        .size = job.size,
        .memory = {{crops->width, crops->height}, false, crops->bytes + row * crops->features}};
    found_faces found;
    FSP_TRY(detect_in_crop(run, job.detector, &crop, &found));
    if (!found.count)
        FSP_TRY(detect_in_photo(run, job.detector, &crop, &found));
    *has = found.count > 0;
    arena_rewind(&run->scratch, mark);
    return run_poll(run);
}

/* Leaves the detector NULL if there is none that can be believed. */
static fsp_status find_detector(fsp_run *run, const fsp_data *usual, const double *correlations,
                                double least, looking *job)
{
    detector_kind kind;
    FSP_TRY(detector_choose(run, &kind));
    fsp_status status = detector_open(run, kind, &job->detector);
    if (status == FSP_ERROR_MEMORY)
        return status;
    bool believed = status == FSP_OK;
    size_t count = min_size(SAMPLE, usual->rows);
    for (size_t i = 0; believed && i < count; i++)
        if (correlations[i * usual->rows / count] >= least)
            FSP_TRY(has_face(run, *job, usual, i * usual->rows / count, &believed));
    if (!believed)
        job->detector = NULL;
    return FSP_OK;
}

fsp_status faceless_find(fsp_run *run, const fsp_data *usual, const fsp_data *crops,
                         face_framing framing, const char ***problems)
{
    TRY_SCRATCH_ZEROS(run, *problems, crops->rows);
    if (framing.detected || framing.photo_width < 1)
        return FSP_OK;
    arena mark = run->scratch;
    double *sum, *of_usual, *of_crops, least;
    ranked *order;
    FSP_TRY(sum_crops(run, usual, &sum));
    FSP_TRY(correlate(run, usual, sum, crops == usual, &of_usual));
    FSP_TRY(least_usual(run, of_usual, usual->rows, &least));
    of_crops = of_usual;
    if (crops != usual)
        FSP_TRY(correlate(run, crops, sum, false, &of_crops));
    FSP_TRY(rank_by_score(run, of_crops, crops->rows, &order));

    image_size photo_size = {(size_t)framing.photo_width, (size_t)framing.photo_height};
    looking job = {.size = size_within(photo_size, SEARCHED_SIDE, SEARCHED_SIDE)};
    if (order[crops->rows - 1].score < least)
        FSP_TRY(find_detector(run, usual, of_usual, least, &job));
    for (size_t place = crops->rows, in_vain = 0; place-- > 0;) {
        size_t row = order[place].index;
        const char **problem = &(*problems)[row];
        *problem = blank_problem(crops->bytes + row * crops->features, crops->features);
        if (*problem || !job.detector || of_crops[row] >= least || in_vain == MOST_FOUND_IN_VAIN)
            continue;
        bool found;
        FSP_TRY(has_face(run, job, crops, row, &found));
        found = found || (crops == usual && person_is_odd(crops, of_crops, least, row));
        if (!found)
            FSP_TRY(resembles_another(run, usual, crops, row, &found));
        in_vain += found;
        *problem = found ? NULL : "no face found";
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

bool photo_passes(fsp_run *run, const char *path, const char *problem)
{
    if (problem)
        run_warn(run, "%s: %s, so it is left out", path, problem);
    return !problem;
}
