#include "face/gallery.h"
#include "face/strangers.h"
#include "face/strangers_people.h"
#include "linalg/triangles.h"
#include "support/support.h"
#include "synthetic_faces.h"

enum { SIDE = 48, PIXELS = SIDE * SIDE, STRANGERS = 200, FIRST_STRANGER = 1000 };

static uint8_t *drawn(size_t first_person, size_t people, size_t first_photo, size_t photos)
{
    uint8_t *pixels = test_zeros(people * photos, PIXELS);
    for (size_t i = 0; i < people * photos; i++)
        synthetic_face(first_person + i % people, first_photo + i / people, SIDE, SIDE, 1,
                       pixels + i * PIXELS);
    return pixels;
}

/* Row i has label i % people. */
static fsp_data *crops_of(const uint8_t *pixels, size_t people, size_t photos)
{
    int32_t *labels = test_zeros(people * photos, sizeof *labels);
    for (size_t i = 0; i < people * photos; i++)
        labels[i] = (int32_t)(i % people);
    return table_data((fsp_table){.rows = people * photos,
                                  .features = PIXELS,
                                  .bytes = pixels,
                                  .labels = labels,
                                  .classes = people,
                                  .width = SIDE,
                                  .height = SIDE});
}

static fsp_data *faces(size_t people, size_t photos)
{
    return crops_of(drawn(0, people, 0, photos), people, photos);
}

static fsp_model *model_of(const fsp_data *crops, double false_accept)
{
    fsp_model *model;
    fsp_face_options options = {.false_accept = false_accept};
    assert_ok(fsp_faces_fit(test_context(), NULL, crops, &options, &model));
    return keep_model(model);
}

static double share_named(const fsp_model *model, const uint8_t *pixels, size_t count)
{
    const fsp_prediction *predictions = predicted(model, crops_of(pixels, count, 1));
    size_t named = 0;
    for (size_t i = 0; i < count; i++)
        named += predictions[i].label >= 0;
    return (double)named / (double)count;
}

static double threshold_of(const fsp_model *model)
{
    return *(const double *)state_values(&model->gallery, "threshold");
}

static lineup lineup_of(const fsp_data *crops)
{
    lineup known;
    assert_ok(
        lineup_draw(test_run(), &fitted(PORTRAIT_PIPELINE, crops)->fitted, crops, NULL, &known));
    return known;
}

/* ---- The match, by its definition ---- */

static int on_grid(int cell)
{
    return cell < 0 ? 0 : cell >= GRID_CELLS ? GRID_CELLS - 1 : cell;
}

static double detail(const double *descriptor, int x, int y, int k)
{
    if (x != on_grid(x) || y != on_grid(y))
        return 0;
    double value = descriptor[(y * GRID_CELLS + x) * DIRECTIONS + k];
    for (int tap = 0; tap < 25; tap++)
        value -= descriptor[(on_grid(y + tap / 5 - 2) * GRID_CELLS + on_grid(x + tap % 5 - 2)) *
                                DIRECTIONS +
                            k] /
                 25;
    return value;
}

static double searched(const double *sought, const double *face)
{
    double sum = 0;
    for (int patch = 0; patch < 16; patch++) {
        double best = 0;
        for (int shift = 0; shift < 49; shift++) {
            double ab = 0, aa = 0, bb = 0;
            for (int j = 0; j < 72; j++) {
                int x = patch % 4 * 6 + j / 8 % 3 * 2, y = patch / 4 * 6 + j / 24 * 2;
                double a = detail(sought, x, y, j % 8);
                double b = detail(face, x + shift % 7 - 3, y + shift / 7 - 3, j % 8);
                ab += a * b;
                aa += a * a;
                bb += b * b;
            }
            best = fmax(best, ab / sqrt(aa * bb));
        }
        sum += best;
    }
    return sum / 16;
}

TEST(the_match_follows_its_definition)
{
    /* Rows 2 and 3 become the mirror images of rows 0 and 1. */
    uint8_t *pixels = drawn(0, 4, 0, 1);
    for (size_t j = 0; j < (size_t)2 * PIXELS; j++)
        pixels[(size_t)2 * PIXELS + j] = pixels[j + SIDE - 1 - 2 * (j % SIDE)];
    const fsp_data *crops = crops_of(pixels, 4, 1);
    const double *values = transformed(fitted(PORTRAIT_PIPELINE, crops), crops)->reals, *rows[4];
    for (size_t i = 0; i < 4; i++)
        rows[i] = values + i * GRID_SIZE;
    lineup known = lineup_of(crops);
    for (size_t i = 1; i < 4; i++) {
        double forth = fmax(searched(rows[0], rows[i]), searched(rows[2], rows[i]));
        double back = fmax(searched(rows[i], rows[0]), searched(rows[(i + 2) % 4], rows[0]));
        assert_near(lineup_match(&known, i, known.portraits, 0, false), (forth + back) / 2, 2e-3);
    }
    assert_near(lineup_match(&known, 2, known.portraits, 0, false), 1, 2e-3);
    assert_near(lineup_match(&known, 0, known.portraits, 0, false), -1, 0);
}

TEST(a_cohort_lowers_the_matches_of_common_faces)
{
    const fsp_data *crops = faces(5, 1);
    lineup known = lineup_of(crops);
    const portrait *all = known.portraits;
    double plain = lineup_match(&known, 1, all, 0, false), common = 0;
    assert_ok(lineup_add_cohort(test_run(), &fitted(PORTRAIT_PIPELINE, crops)->fitted, crops,
                                (int32_t[]){0, 1, 2, 4}, 4, &known));
    for (size_t other = 2; other <= 4; other += 2)
        common += (portrait_search(all, all + other) + portrait_search(all + 1, all + other)) / 2;
    assert_near(lineup_match(&known, 1, all, 0, false), plain - 0.6 * (common - 1), 1e-6);
}

/* The sketches less the mean of their block of `block` rows. */
static matrix centred_sketches(const lineup *known, size_t block)
{
    size_t rows = known->first[known->people];
    matrix result = matrix_of(test_zeros(rows * SKETCH_SIZE, sizeof(double)), rows, SKETCH_SIZE);
    for (size_t i = 0; i < rows; i++)
        for (size_t other = i / block * block; other < (i / block + 1) * block; other++)
            for (size_t j = 0; j < SKETCH_SIZE; j++)
                matrix_row(result, i)[j] += (known->portraits[i].plain.values[j] -
                                             known->portraits[other].plain.values[j]) /
                                            (double)block;
    return result;
}

TEST(discounting_whitens_by_the_variation_within_people)
{
    enum { PEOPLE = 4, PHOTOS = 3, ROWS = PEOPLE * PHOTOS };
    fsp_run *run = test_run();
    lineup known = lineup_of(faces(PEOPLE, PHOTOS));
    float *table = test_zeros((size_t)NUISANCE_ROWS * SKETCH_SIZE, sizeof *table);
    assert_ok(nuisance_fit(run, &known, NO_FOLD, table));
    assert_ok(nuisance_measure(run, table, known.portraits, ROWS));

    matrix scatter, products, solved = centred_sketches(&known, ROWS);
    assert_ok(matrix_new(run, SKETCH_SIZE, SKETCH_SIZE, &scatter));
    assert_ok(matrix_new(run, ROWS, ROWS, &products));
    matrix_gram(run, transposed(centred_sketches(&known, PHOTOS)), 0, scatter);
    double trace = 0;
    for (size_t j = 0; j < SKETCH_SIZE; j++)
        trace += matrix_row(scatter, j)[j];
    for (size_t j = 0; j < SKETCH_SIZE; j++)
        matrix_row(scatter, j)[j] += 0.3 * trace / ROWS;
    assert_true(cholesky_factor(run, scatter));
    cholesky_solve_rows(run, scatter, solved);
    matrix_multiply(run, 1, solved, transposed(centred_sketches(&known, ROWS)), 0, products);

    known.portraits[0].mirrored = known.portraits[0].plain;
    for (size_t i = 1; i < ROWS; i++)
        assert_near(portrait_likeness(known.portraits, known.portraits + i, true),
                    products.values[i] / sqrt(products.values[0] * matrix_row(products, i)[i]),
                    1e-3);
}

/* ---- The threshold ---- */

TEST(the_rate_asked_for_bounds_the_strangers_who_pass)
{
    const fsp_data *crops = faces(24, 4);
    const uint8_t *strangers = drawn(FIRST_STRANGER, STRANGERS, 0, 1);
    const fsp_model *strict = model_of(crops, 0.01);
    assert_true(share_named(strict, strangers, STRANGERS) <= 0.02);
    /* Drawn people include near twins, who raise the threshold for everyone. */
    assert_true(share_named(strict, drawn(0, 24, 4, 2), 48) >= 0.4);
    const fsp_model *lenient = model_of(crops, 0.3);
    double passing = share_named(lenient, strangers, STRANGERS);
    assert_true(passing > 0.04 && passing < 0.35);
    assert_true(share_named(lenient, drawn(0, 24, 4, 2), 48) >= 0.85);
    assert_near(share_named(model_of(crops, 1), strangers, STRANGERS), 1, 0);
}

TEST(the_rate_holds_for_a_few_drawn_people)
{
    enum { DRAWS = 6, PHOTOS = 4, PROBES = 60 };
    const uint8_t *strangers = drawn(FIRST_STRANGER, PROBES, 0, 1);
    for (size_t people = 1; people <= 2; people++) {
        double passing = 0, named = 0;
        for (size_t first = 100; first < 100 + DRAWS * people; first += people) {
            const fsp_model *model =
                model_of(crops_of(drawn(first, people, 0, PHOTOS), people, PHOTOS), 0.01);
            passing += share_named(model, strangers, PROBES) / DRAWS;
            named += share_named(model, drawn(first, people, PHOTOS, 4), 4 * people) / DRAWS;
        }
        assert_true(passing <= 0.02 && named >= 0.4);
    }
}

static bool is_known(const fsp_data *data, size_t row, size_t first, size_t people)
{
    return ((size_t)data->labels[row] + data->classes - first) % data->classes < people;
}

/* Each person in turn starts a gallery of `people`. Even rows train, and odd rows are probes. */
static void check_galleries(const fsp_data *data, size_t people)
{
    double tried[2] = {0}, named[2] = {0}; /* of strangers, and of known people */
    size_t *rows = test_zeros(data->rows, sizeof *rows);
    fsp_data probes, gallery;
    for (size_t i = 0; i < data->rows / 2; i++)
        rows[i] = 2 * i + 1;
    assert_ok(data_take_rows(test_run(), data, rows, data->rows / 2, &probes));
    for (size_t first = 0; first < data->classes; first++) {
        size_t count = 0;
        for (size_t i = 0; i < data->rows; i += 2)
            if (is_known(data, i, first, people))
                rows[count++] = i;
        assert_ok(data_take_rows(test_run(), data, rows, count, &gallery));
        const fsp_prediction *found = predicted(model_of(&gallery, 0.01), &probes);
        for (size_t i = 0; i < probes.rows; i++) {
            bool known = is_known(&probes, i, first, people);
            tried[known]++;
            named[known] += known ? found[i].label == probes.labels[i] : found[i].label >= 0;
        }
    }
    assert_true(named[0] <= 0.02 * tried[0]);
    assert_true(named[1] >= 0.65 * tried[1]);
}

static fsp_data *yalefaces(fsp_detection detect)
{
    fsp_load_options options = {.width = SIDE, .height = SIDE, .detect = detect};
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), data_path("yalefaces"), &options, &data));
    return keep_data(data);
}

TEST(the_rate_holds_for_a_few_people_of_yalefaces)
{
    check_galleries(yalefaces(FSP_DETECT_NEVER), 1);
    check_galleries(yalefaces(FSP_DETECT_ALWAYS), 5);
}

TEST(own_photos_pass_and_blanks_and_noise_do_not)
{
    enum { IMAGES = 8 };
    uint8_t *junk = test_zeros(IMAGES, PIXELS);
    random_stream stream = {1};
    for (size_t j = 0; j < (size_t)IMAGES * PIXELS; j++)
        junk[j] = (uint8_t)(j / PIXELS < 3 ? j / PIXELS * 127 : random_bits(&stream));
    const size_t sizes[][2] = {{1, 1}, {2, 1}, {2, 5}, {12, 1}, {12, 3}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const fsp_model *model = model_of(faces(sizes[i][0], sizes[i][1]), 0.01);
        assert_near(share_named(model, drawn(0, 1, 0, 1), 1), 1, 0);
        assert_near(share_named(model, junk, IMAGES), 0, 0);
    }
}

TEST(one_person_under_two_names_does_not_lock_everyone_out)
{
    uint8_t *pixels = drawn(0, 7, 0, 2);
    double before = threshold_of(model_of(crops_of(pixels, 7, 2), 0.01));
    memcpy(pixels + PIXELS, pixels, PIXELS);
    assert_near(threshold_of(model_of(crops_of(pixels, 7, 2), 0.01)), before, 0.03);
}

TEST(a_margin_is_for_the_claimed_person)
{
    const fsp_model *model = model_of(faces(3, 2), 0.01);
    fsp_data crops = gallery_crops(model), probes = data_slice(&crops, 0, 3);
    double margins[3];
    assert_ok(strangers_judge(test_run(), model, &probes, (int32_t[]){0, 0, -1}, margins));
    assert_near(margins[0], 1 - threshold_of(model), 2e-3);
    assert_true(margins[1] < 0 && margins[2] < margins[1]);
    assert_near(strangers_confidence(0), 0.5, 0);
    assert_true(strangers_confidence(margins[0]) > 0.99 && strangers_confidence(margins[1]) < 0.5);
}

TEST(arrays_and_descriptors_of_the_wrong_size_are_refused)
{
    fsp_model *model = model_of(faces(2, 2), 0.01);
    assert_ok(strangers_validate(test_run(), model));
    state_array nuisances = {"nuisances", ARRAY_FLOATS, 2, 2, SKETCH_SIZE, NULL};
    assert_ok(state_add(test_run(), &model->gallery, &nuisances));
    assert_fails(strangers_validate(test_run(), model), FSP_ERROR_DATA, "nuisances");
    model->descriptor.length--;
    assert_fails(strangers_validate(test_run(), model), FSP_ERROR_DATA, "wrong size");
}

RUN_TESTS(TEST_CASE(the_match_follows_its_definition),
          TEST_CASE(a_cohort_lowers_the_matches_of_common_faces),
          TEST_CASE(discounting_whitens_by_the_variation_within_people),
          TEST_CASE(the_rate_asked_for_bounds_the_strangers_who_pass),
          TEST_CASE(the_rate_holds_for_a_few_drawn_people),
          TEST_CASE(the_rate_holds_for_a_few_people_of_yalefaces),
          TEST_CASE(own_photos_pass_and_blanks_and_noise_do_not),
          TEST_CASE(one_person_under_two_names_does_not_lock_everyone_out),
          TEST_CASE(a_margin_is_for_the_claimed_person),
          TEST_CASE(arrays_and_descriptors_of_the_wrong_size_are_refused))
