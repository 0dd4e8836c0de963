/* What every test uses. Whatever these helpers return lives until the test ends. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "pipeline/fit/model.h"

#include <jansson.h>
#include <string.h>

/* Declares a test; list it as TEST_CASE(name) in RUN_TESTS(...). */
#define TEST(name) static void name(__attribute__((unused)) void **cmocka_state)
#define TEST_CASE(name) cmocka_unit_test_setup_teardown(name, test_setup, test_teardown)
#define RUN_TESTS(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }
int test_setup(void **state);
int test_teardown(void **state);

fsp_context *test_context(void);
/* For internal functions. */
fsp_run *test_run(void);
/* Every warning since the test began, a line each. */
const char *test_warnings(void);

/* Unlike cmocka's own, this fails on NaN. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_ok(call) check_status(call, FSP_OK, "", __FILE__, __LINE__)
/* The call fails with this status, and its message contains `words`. */
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);
void check_status(fsp_status actual, fsp_status expected, const char *words, const char *file,
                  int line);
void check_contains(const char *text, const char *words, const char *file, int line);

void *test_zeros(size_t count, size_t size);
PRINTF_LIKE(1) char *test_format(const char *format, ...);
/* Hand over a handle made by the test itself. */
fsp_data *keep_data(fsp_data *data);
fsp_model *keep_model(fsp_model *model);
/* Parses and frees a result of the library. */
json_t *keep_json(char *text);

/* Makes the library's allocation after `successes` more fail, once; a negative number disarms it.
 * Returns whether the failure that was armed before has happened. */
bool fail_allocation_after(long successes);

/* A path in a folder that is removed when the test ends. */
const char *temporary_path(const char *name);
/* Writes a file there, making its folders, and returns its path. */
const char *temporary_file(const char *name, const void *content, size_t size);
/* Under FACESPACE_DATA or FACESPACE_CASES; skips the test if that is not set. */
const char *data_path(const char *name);
const char *case_path(const char *name);
/* Every test begins without the networks. This gives it those of FACESPACE_MODELS, or skips it
 * without them or OpenVINO. */
void use_networks(void);

/* ---- Data and models ---- */

double random_normal(random_stream *stream);

fsp_data *table_data(fsp_table table);
/* Dense reals in another form. */
fsp_data *in_form(const fsp_data *data, value_type type, bool sparse);
/* With the embeddings of `source`. */
fsp_data *table_like(const fsp_data *source, fsp_table table);
/* Borrows the arrays. The classes are counted from the labels, which may be NULL. */
fsp_data *real_data(size_t rows, size_t features, const double *values, const int32_t *labels);
/* Unit Gaussian noise around class means that are `spread` times another draw of it. Row i has
 * label i % classes. The means depend on the sizes alone, so two seeds give train and test sets. */
fsp_data *blob_data(size_t rows, size_t features, size_t classes, double spread, uint64_t seed);
/* The same rows with every value multiplied by `scale` and then shifted. */
fsp_data *moved_data(const fsp_data *data, double scale, double shift);

/* NULL if there is none. */
const fsp_stage *stage_named(const char *name);
fsp_spec *spec_of(const char *pipeline);
fsp_status try_fit(const char *pipeline, const fsp_data *data, fsp_model **model);
fsp_model *fitted(const char *pipeline, const fsp_data *data);
/* An array or a diagnostic of the stage at `position`. */
const state_array *fitted_array(const fsp_model *model, size_t position, const char *name);
double fitted_number(const fsp_model *model, size_t position, const char *name);

fsp_data *transformed(const fsp_model *model, const fsp_data *data);
fsp_prediction *predicted(const fsp_model *model, const fsp_data *data);
double *class_scores(const fsp_model *model, const fsp_data *data);
double accuracy_on(const fsp_model *model, const fsp_data *data);
