#include "support/support.h"

typedef enum method { MI, JMI, MRMR, CMIM, JMIM, DISR, ICAP, CIFE, METHODS } method;
static const char *const names[METHODS] = {"mi",   "jmi",  "mrmr", "cmim",
                                           "jmim", "disr", "icap", "cife"};

enum { NONE = -1, CLASS = -2 };

static uint64_t value_of(const fsp_data *data, size_t row, int column)
{
    if (column == CLASS)
        return (uint64_t)data->labels[row];
    return column == NONE ? 0 : data->bytes[row * data->features + (size_t)column];
}

static double entropy(const fsp_data *data, int a, int b, int c)
{
    static uint32_t counts[1 << 24];
    double sum = 0;
    for (int pass = 0; pass < 2; pass++)
        for (size_t row = 0; row < data->rows; row++) {
            uint32_t *count = &counts[value_of(data, row, a) | value_of(data, row, b) << 8 |
                                      value_of(data, row, c) << 16];
            double share = *count / (double)data->rows;
            if (pass && *count)
                sum -= share * log(share);
            *count = pass ? 0 : *count + 1;
        }
    return sum;
}

/* I(A;B|C) */
static double information(const fsp_data *data, int a, int b, int c)
{
    return entropy(data, a, c, NONE) + entropy(data, b, c, NONE) - entropy(data, a, b, c) -
           entropy(data, c, NONE, NONE);
}

/* The score of x after pick s, given its score after the `before` picks that came earlier. */
static double next_score(method which, const fsp_data *data, int x, int s, double before,
                         double score)
{
    double added = information(data, x, CLASS, s);
    double joint = added + information(data, s, CLASS, NONE);
    double shared = information(data, x, s, NONE), net = shared - information(data, x, s, CLASS);
    switch (which) {
    case JMI:
        return (before > 0 ? score : 0) + joint;
    case DISR:
        return (before > 0 ? score : 0) + joint / entropy(data, x, s, CLASS);
    case JMIM:
        return before > 0 ? fmin(score, joint) : joint;
    case CMIM:
        return fmin(score, added);
    case MRMR:
        return (before * score + information(data, x, CLASS, NONE) - shared) / (before + 1);
    case ICAP:
        return score - fmax(0, net);
    case CIFE:
        return score - net;
    default:
        return score;
    }
}

static const int32_t *picks_of(const fsp_model *model)
{
    return fitted_array(model, 0, "indices")->values;
}

static const double *scores_of(const fsp_model *model)
{
    return fitted_array(model, 0, "scores")->values;
}

/* Classes of unequal size, and codes that follow the class, the column before or nothing. */
static fsp_data *random_codes(size_t rows, size_t features, size_t levels, size_t classes)
{
    random_stream stream = {rows + features};
    uint8_t *codes = test_zeros(rows, features);
    int32_t *labels = test_zeros(rows, sizeof *labels);
    for (size_t i = 0, at = 0; i < rows; i++) {
        labels[i] =
            (int32_t)(i < classes ? i : random_below(&stream, 1 + random_below(&stream, classes)));
        for (size_t j = 0; j < features; j++, at++) {
            size_t source = i < 2 ? i : random_below(&stream, 3 + j % 5);
            size_t code = i < 2 ? i : random_below(&stream, levels);
            if (source == 2)
                code = j % 2 ? codes[at - 1] : (size_t)labels[i] * (j + 1) % levels;
            codes[at] = (uint8_t)code;
        }
    }
    return table_data((fsp_table){
        .rows = rows, .features = features, .bytes = codes, .labels = labels, .classes = classes});
}

static void check_definition(method which, const fsp_data *data, size_t count)
{
    const fsp_model *model = fitted(test_format("%s(k=%zu, bins=256)", names[which], count), data);
    double *scores = test_zeros(data->features, sizeof *scores);
    bool *taken = test_zeros(data->features, sizeof *taken);
    for (size_t rank = 0; rank < count; rank++) {
        const int32_t *picks = picks_of(model);
        for (int x = 0; x < (int)data->features; x++) {
            if (taken[x])
                continue;
            scores[x] =
                rank ? next_score(which, data, x, picks[rank - 1], (double)rank - 1, scores[x])
                     : information(data, x, CLASS, NONE);
            assert_true(scores[x] <= scores_of(model)[rank] + 1e-7);
        }
        assert_false(taken[picks[rank]]);
        assert_near(scores_of(model)[rank], scores[picks[rank]], 1e-7);
        taken[picks[rank]] = true;
    }
}

TEST(every_criterion_follows_its_definition)
{
    /* rows, features, levels, classes, picks */
    const size_t shapes[][5] = {{3, 1, 2, 2, 1},      {20, 40, 3, 2, 40}, {50, 130, 4, 3, 12},
                                {200, 33, 20, 38, 5}, {900, 8, 2, 2, 5},  {700, 6, 256, 5, 4}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const size_t *shape = shapes[s];
        const fsp_data *data = random_codes(shape[0], shape[1], shape[2], shape[3]);
        for (method which = 0; which < METHODS; which++)
            check_definition(which, data, shape[4]);
    }
}

TEST(a_million_rows_overflow_nothing)
{
    check_definition(JMI, random_codes(1000000, 2, 3, 2), 2);
}

TEST(threads_change_neither_picks_nor_scores)
{
    enum { PICKS = 30 };
    const fsp_data *data = random_codes(600, 700, 6, 7);
    for (method which = 0; which < METHODS; which++) {
        const fsp_model *models[2];
        for (int t = 0; t < 2; t++) {
            fsp_context_set_threads(test_context(), t + 1);
            models[t] = fitted(test_format("%s(k=%d)", names[which], PICKS), data);
        }
        assert_memory_equal(picks_of(models[0]), picks_of(models[1]), PICKS * sizeof(int32_t));
        assert_memory_equal(scores_of(models[0]), scores_of(models[1]), PICKS * sizeof(double));
    }
}

/* Columns: constant; the high bit of the class, twice; its low bit; independent of all these. */
static fsp_data *five_kinds(void)
{
    enum { ROWS = 8, KINDS = 5 };
    double *values = test_zeros(ROWS * KINDS, sizeof *values);
    int32_t *labels = test_zeros(ROWS, sizeof *labels);
    for (int i = 0; i < ROWS; i++) {
        const double row[KINDS] = {7, i & 4, i & 4, i & 2, i & 1};
        memcpy(values + i * KINDS, row, sizeof row);
        labels[i] = i / 2;
    }
    return real_data(ROWS, KINDS, values, labels);
}

TEST(a_constant_column_is_last_and_scores_nothing)
{
    for (method which = 0; which < METHODS; which++) {
        const fsp_model *model = fitted(test_format("%s(k=5)", names[which]), five_kinds());
        assert_int_equal(picks_of(model)[4], 0);
        assert_near(scores_of(model)[4], 0, 0);
    }
}

TEST(information_lies_between_nothing_and_the_smaller_entropy)
{
    const double *scores = scores_of(fitted("mi(k=4)", five_kinds()));
    assert_near(scores[0], log(2), 1e-8);
    assert_true(scores[3] >= 0 && scores[3] < 1e-8);
}

TEST(jmi_passes_over_a_copy_and_keeps_the_order_of_selection)
{
    const fsp_model *model = fitted("jmi(k=2)", five_kinds());
    assert_memory_equal(picks_of(model), ((int32_t[]){1, 3}), 2 * sizeof(int32_t));
    assert_true(scores_of(model)[1] > scores_of(model)[0]);
    const double *last_row = transformed(model, five_kinds())->reals + 14;
    assert_memory_equal(last_row, ((double[]){4, 2}), 2 * sizeof(double));
}

TEST(real_noise_does_not_beat_a_flag_that_is_mostly_right)
{
    enum { ROWS = 72, FEATURES = 2000, FLAG = 1234 };
    const fsp_data *noise = blob_data(ROWS, FEATURES, 2, 0, 1);
    double *values = test_zeros(ROWS * FEATURES, sizeof *values);
    memcpy(values, noise->reals, ROWS * FEATURES * sizeof *values);
    for (size_t i = 0; i < ROWS; i++)
        values[i * FEATURES + FLAG] = noise->labels[i] ^ (i < ROWS / 6);
    const fsp_model *model = fitted("jmi(k=2)", real_data(ROWS, FEATURES, values, noise->labels));
    assert_int_equal(picks_of(model)[0], FLAG);
    assert_near(fitted_number(model, 0, "bins"), 4, 0);
    assert_null(model->fitted.links->state.note); /* an evaluation would warn of one */
}

static size_t kept_by(const char *text, size_t features)
{
    const fsp_data *data = blob_data(8, features, 2, 1, 1);
    return transformed(fitted(text, data), data)->features;
}

TEST(the_default_is_half_of_the_features_but_at_most_a_thousand_picks)
{
    assert_int_equal(kept_by("jmi", 7), 4);
    assert_int_equal(kept_by("jmi", 2100), 1000);
    assert_int_equal(kept_by("jmi(fraction=0.5)", 2100), 1050);
    assert_int_equal(kept_by("mi", 2100), 1050);
}

TEST(too_many_features_are_refused)
{
    fsp_model *model;
    assert_fails(try_fit("jmi(k=5)", blob_data(6, 3, 2, 1, 1), &model), FSP_ERROR_DATA,
                 "5 features, but there are only 3");
}

RUN_TESTS(TEST_CASE(every_criterion_follows_its_definition),
          TEST_CASE(a_million_rows_overflow_nothing),
          TEST_CASE(threads_change_neither_picks_nor_scores),
          TEST_CASE(a_constant_column_is_last_and_scores_nothing),
          TEST_CASE(information_lies_between_nothing_and_the_smaller_entropy),
          TEST_CASE(jmi_passes_over_a_copy_and_keeps_the_order_of_selection),
          TEST_CASE(real_noise_does_not_beat_a_flag_that_is_mostly_right),
          TEST_CASE(the_default_is_half_of_the_features_but_at_most_a_thousand_picks),
          TEST_CASE(too_many_features_are_refused))
