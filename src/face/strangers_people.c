/* Some faces resemble everyone. So a match is lowered by how well the probe and the person match a
 * cohort, which is one photo each of a few other people.
 *
 * Nuisances are the main directions v in which a sketch differs from its person's mean, such as
 * those of lighting. With e a direction's eigenvalue and r a ridge, u = sqrt(e / (e + r)) v, and
 * with m the mean sketch, the discounted product of two sketches is
 *   (a - m) . (b - m) - sum over u of (u . (a - m)) (u . (b - m)),
 * which is their product after whitening by the variation within people. */
#include "face/strangers_people.h"

#include "base/parallel.h"
#include "linalg/eigen.h"

#define COHORT_WEIGHT 0.6
#define USUAL_MATCH 0.5 /* keeps a corrected match on the scale of a plain one */
#define RIDGE 0.3       /* of the mean eigenvalue */

enum { MOST_RESIDUALS = 200 };

fsp_status lineup_draw(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                       const bool *wanted, lineup *made)
{
    size_t *sizes, *order, present;
    FSP_TRY(data_class_sizes(run, crops, &sizes, &present));
    *made = (lineup){.people = crops->classes};
    TRY_SCRATCH_ZEROS(run, made->first, made->people + 1);
    for (size_t p = 0; p < made->people; p++)
        made->first[p + 1] = made->first[p] + (!wanted || wanted[p] ? sizes[p] : 0);
    size_t count = made->first[made->people];
    TRY_SCRATCH(run, order, count);
    for (size_t i = 0; i < crops->rows; i++) {
        size_t p = (size_t)crops->labels[i];
        if (lineup_photos(made, p))
            order[made->first[p + 1] - sizes[p]--] = i;
    }
    fsp_data ordered;
    FSP_TRY(data_take_rows(run, crops, order, count, &ordered));
    TRY_SCRATCH(run, made->portraits, count);
    return portraits_draw(run, descriptor, &ordered, made->portraits);
}

void cohort_measure(const lineup *known, portrait *face)
{
    for (size_t k = 0; k < known->cohort_size; k++)
        face->cohort_matches[k] = (float)portrait_search(face, &known->cohort[k]);
}

static fsp_status measure_lineup(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const lineup *known = shared;
    for (size_t i = begin; i < end; i++)
        cohort_measure(known, &known->portraits[i]);
    return run_poll(run);
}

fsp_status lineup_add_cohort(fsp_run *run, const chain *descriptor, const fsp_data *crops,
                             const int32_t *rows, size_t count, lineup *known)
{
    const size_t grain = 16;
    size_t wide_rows[MOST_COHORT];
    for (size_t k = 0; k < count; k++)
        wide_rows[k] = (size_t)rows[k];
    fsp_data members;
    FSP_TRY(data_take_rows(run, crops, wide_rows, count, &members));
    TRY_SCRATCH(run, known->cohort, count);
    FSP_TRY(portraits_draw(run, descriptor, &members, known->cohort));
    known->cohort_size = count;
    known->cohort_people = members.labels;
    return parallel_for(run, known->first[known->people], grain, measure_lineup, known);
}

double lineup_match(const lineup *known, size_t person, const portrait *probe, size_t absent,
                    bool discounted)
{
    const portrait *own = known->portraits + known->first[person];
    size_t photos = lineup_photos(known, person), members = 0;
    double match = portrait_match(probe, own, photos, discounted), excess = 0;
    for (size_t k = 0; k < known->cohort_size; k++) {
        size_t member = (size_t)known->cohort_people[k];
        if (member == person || member == absent)
            continue;
        members++;
        excess += probe->cohort_matches[k] - 2 * USUAL_MATCH;
        for (size_t i = 0; i < photos; i++)
            excess += own[i].cohort_matches[k] / (double)photos;
    }
    if (members == 0 || match == -1)
        return match;
    /* The search is only half of a discounted match. */
    return match - (discounted ? COHORT_WEIGHT / 2 : COHORT_WEIGHT) * excess / (double)members;
}

static void add_sketches(const portrait *portraits, size_t count, double weight, double *sum)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < SKETCH_SIZE; j++)
            sum[j] += weight / SKETCH_LENGTH * portraits[i].plain.values[j];
}

/* Takes photos evenly from the people who have several. Lowers the rows to the number taken. */
static void sample_residuals(const lineup *known, size_t held_out, matrix *residuals)
{
    size_t available = 0, seen = 0, taken = 0;
    for (size_t p = 0; p < known->people; p++)
        if (p % NUISANCE_FOLDS != held_out && lineup_photos(known, p) > 1)
            available += lineup_photos(known, p);
    residuals->rows = min_size(residuals->rows, available);
    for (size_t p = 0; p < known->people; p++) {
        const portrait *own = known->portraits + known->first[p];
        size_t photos = lineup_photos(known, p);
        if (p % NUISANCE_FOLDS == held_out || photos < 2)
            continue;
        for (; taken < residuals->rows; taken++) {
            size_t photo = taken * available / residuals->rows - seen;
            if (photo >= photos)
                break;
            add_sketches(own + photo, 1, 1, matrix_row(*residuals, taken));
            add_sketches(own, photos, -1 / (double)photos, matrix_row(*residuals, taken));
        }
        seen += photos;
    }
}

static void average_sketches(const lineup *known, size_t held_out, double *mean)
{
    size_t count = 0;
    for (size_t p = 0; p < known->people; p++)
        if (p % NUISANCE_FOLDS != held_out) {
            add_sketches(known->portraits + known->first[p], lineup_photos(known, p), 1, mean);
            count += lineup_photos(known, p);
        }
    for (size_t j = 0; j < SKETCH_SIZE; j++)
        mean[j] /= (double)max_size(count, 1);
}

/* Leaves the rows that the residuals cannot fill as they are. */
static fsp_status find_directions(fsp_run *run, matrix residuals, matrix directions)
{
    const double negligible = 1e-9;
    double eigenvalues[MOST_RESIDUALS], ridge = negligible;
    matrix gram;
    FSP_TRY(matrix_new(run, residuals.rows, residuals.rows, &gram));
    matrix_gram(run, residuals, 0, gram);
    FSP_TRY(symmetric_eigen(run, gram, eigenvalues));
    for (size_t k = 0; k < gram.rows; k++)
        ridge += RIDGE * eigenvalues[k] / (double)gram.rows;
    size_t count = min_size(gram.rows, directions.rows);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < gram.columns; i++)
            matrix_row(gram, k)[i] /= sqrt(eigenvalues[k] + ridge);
    matrix_multiply(run, 1, matrix_rows(gram, 0, count), residuals, 0,
                    matrix_rows(directions, 0, count));
    return FSP_OK;
}

fsp_status nuisance_fit(fsp_run *run, const lineup *known, size_t held_out, float *table)
{
    arena mark = run->scratch;
    double *values;
    TRY_SCRATCH_ZEROS(run, values, (size_t)(NUISANCE_ROWS + MOST_RESIDUALS) * SKETCH_SIZE);
    matrix all = matrix_of(values, NUISANCE_ROWS + MOST_RESIDUALS, SKETCH_SIZE);
    matrix residuals = matrix_rows(all, NUISANCE_ROWS, MOST_RESIDUALS);
    average_sketches(known, held_out, values);
    sample_residuals(known, held_out, &residuals);
    if (residuals.rows)
        FSP_TRY(find_directions(run, residuals, matrix_rows(all, 1, MOST_NUISANCES)));
    for (size_t j = 0; j < (size_t)NUISANCE_ROWS * SKETCH_SIZE; j++)
        table[j] = (float)values[j];
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

static float sketch_dot(const float *a, const float *b)
{
    enum { QUARTER = SKETCH_SIZE / 4, HALF = 2 * QUARTER };
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < QUARTER; j++)
        sum += (a[j] * b[j] + a[j + QUARTER] * b[j + QUARTER]) +
               (a[j + HALF] * b[j + HALF] + a[j + HALF + QUARTER] * b[j + HALF + QUARTER]);
    return sum;
}

static void measure_sketch(const float *table, sketch *face)
{
    const float *mean = table;
    float centred[SKETCH_SIZE];
    for (size_t j = 0; j < SKETCH_SIZE; j++)
        centred[j] = (float)face->values[j] * (1.0F / SKETCH_LENGTH) - mean[j];
    /* (a - m) . (b - m) is a . b less the two offsets. */
    face->offset = sketch_dot(centred, mean) + sketch_dot(mean, mean) / 2;
    float energy = sketch_dot(centred, centred);
    for (size_t k = 0; k < MOST_NUISANCES; k++) {
        face->nuisances[k] = sketch_dot(centred, table + (k + 1) * SKETCH_SIZE);
        energy -= face->nuisances[k] * face->nuisances[k];
    }
    face->inverse_length = energy > 0 ? 1 / sqrtf(energy) : 0;
}

typedef struct measuring {
    const float *table;
    portrait *portraits;
} measuring;

static fsp_status measure_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    (void)run;
    const measuring *job = shared;
    for (size_t i = begin; i < end; i++) {
        measure_sketch(job->table, &job->portraits[i].plain);
        measure_sketch(job->table, &job->portraits[i].mirrored);
    }
    return FSP_OK;
}

fsp_status nuisance_measure(fsp_run *run, const float *table, portrait *portraits, size_t count)
{
    measuring job = {table, portraits};
    return parallel_for(run, count, grain_for(SKETCH_SIZE), measure_rows, &job);
}
