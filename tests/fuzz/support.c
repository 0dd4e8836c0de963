#include "fuzz/support.h"
#include "pipeline/fit/model.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE = CLOCKS_PER_SEC / 2, MOST_WORK = 100000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int allocate_within_budget(void **memory, size_t alignment,
                           size_t size) __asm__("__wrap_posix_memalign");
int allocate_freely(void **memory, size_t alignment, size_t size) __asm__("__real_posix_memalign");

/* A short input may rightly ask for gigabytes. Past a budget, the library's allocations fail. */
enum { BUDGET = 48 << 20, COST_OF_BLOCK = 2048 };
static size_t spent;

int allocate_within_budget(void **memory, size_t alignment, size_t size)
{
    if (spent + size > BUDGET)
        return ENOMEM;
    spent += size + COST_OF_BLOCK;
    return allocate_freely(memory, alignment, size);
}

static bool is_late(void *began)
{
    return clock() - *(const clock_t *)began > PATIENCE;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    spent = 0;
    clock_t began = clock();
    fsp_context *context = fsp_context_new();
    fsp_context_set_threads(context, 1);
    fsp_context_set_callbacks(context, &(fsp_callbacks){.cancelled = is_late, .user = &began});
    fsp_run run = run_begin(context, "fuzzing");
    fuzz_images(&run); /* made while there is budget left */
    fsp_status status = fuzz_one(&run, (byte_span){bytes, size});
    REQUIRE(status == FSP_OK || *run.message || *fsp_context_message(context));
    run_end(&run, status);
    fsp_context_free(context);
    return 0;
}

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

const char *fuzz_file(byte_span content)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    REQUIRE(pwrite(descriptor, content.bytes, content.size, 0) == (ssize_t)content.size);
    REQUIRE(ftruncate(descriptor, (off_t)content.size) == 0);
    return path;
}

const fsp_data *fuzz_images(fsp_run *run)
{
    enum { ROWS = 12, SIDE = 8, PIXELS = SIDE * SIDE };
    static const int32_t labels[ROWS] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2};
    static uint8_t pixels[ROWS * PIXELS];
    static fsp_data *images;
    if (images)
        return images;
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (uint8_t)(i * i % 61 + i % PIXELS * (size_t)labels[i / PIXELS]);
    fsp_table table = {.rows = ROWS,
                       .features = PIXELS,
                       .bytes = pixels,
                       .labels = labels,
                       .classes = 3,
                       .width = SIDE,
                       .height = SIDE};
    REQUIRE(fsp_data_new(run->context, &table, &images) == FSP_OK);
    return images;
}

static void predict(fsp_run *run, const fsp_model *model, const fsp_data *data)
{
    size_t classes = fsp_model_classes(model);
    fsp_prediction *answers = arena_alloc(run, &run->scratch, data->rows, sizeof *answers);
    double *scores = arena_alloc(run, &run->scratch, data->rows * classes, sizeof *scores);
    if (!answers || !scores ||
        fsp_model_predict(run->context, model, data, answers, scores) != FSP_OK)
        return;
    for (size_t i = 0; i < data->rows; i++) {
        REQUIRE((size_t)answers[i].nearest < classes);
        REQUIRE(answers[i].label == answers[i].nearest || answers[i].label == -1);
        REQUIRE(answers[i].confidence >= 0 && answers[i].confidence <= 1);
    }
    for (size_t i = 0; i < data->rows * classes; i++)
        REQUIRE(isfinite(scores[i]));
}

void fuzz_use_model(fsp_run *run, const fsp_model *model, const fsp_data *data)
{
    predict(run, model, data);
    char *json;
    fsp_data *result;
    if (fsp_model_describe(run->context, model, &json) == FSP_OK)
        fsp_text_free(json);
    if (fsp_model_selection(run->context, model, &json) == FSP_OK)
        fsp_text_free(json);
    if (fsp_model_transform(run->context, model, data, &result) == FSP_OK)
        fsp_data_free(result);
    if (fsp_model_reduce(run->context, model, data, &result) == FSP_OK)
        fsp_data_free(result);
}

/* What the stages rely on. */
static void check_data(const fsp_data *data)
{
    REQUIRE(data->rows && data->features && (data->reals || data->floats || data->bytes));
    for (size_t k = 0; k < min_size(data_stored(data), MOST_WORK); k++)
        REQUIRE(!isinf(data_value_at(data, k)) &&
                (data->missing || !isnan(data_value_at(data, k)) ||
                 (data->categories && data->categories[k % data->features].count)));
    for (size_t i = 0; data_is_sparse(data) && i < min_size(data->rows, MOST_WORK); i++)
        for (size_t k = data_row_start(data, i); k < data_row_start(data, i + 1); k++)
            REQUIRE((size_t)data->columns[k] < data->features &&
                    (k == data_row_start(data, i) || data->columns[k] > data->columns[k - 1]));
    for (size_t i = 0; data->labels && i < data->rows; i++)
        REQUIRE((size_t)data->labels[i] < data->classes && data->class_names[data->labels[i]]);
    for (size_t i = 0; data->groups && i < data->rows; i++)
        REQUIRE(data->groups[i] >= 0);
}

/* The loader maps its file, where the sanitizer would miss a read past the end. */
static void read_from_heap(fsp_run *run, byte_span file, const char *path, table_reader read,
                           const char *samples)
{
    table_request request = {.options = &(fsp_load_options){0},
                             .path = path,
                             .content = (const char *)file.bytes,
                             .size = file.size,
                             .samples = samples};
    data_schema any_columns = {0};
    if (read == market_read) /* it has no labels to train on */
        request.schema = &any_columns;
    fsp_data data = {0};
    if (read(run, &request, &data) == FSP_OK)
        check_data(&data);
    arena_free(&data.memory);
}

static void read_probes(fsp_run *run, const char *path, const fsp_load_options *options,
                        const fsp_data *training)
{
    fsp_model model = {.input = data_form_of(training),
                       .feature_names = training->feature_names,
                       .classes = training->classes,
                       .class_names = training->class_names};
    fsp_data *probes;
    if (fsp_data_load_probes(run->context, &model, &path, 1, options, &probes) != FSP_OK)
        return;
    check_data(probes);
    fsp_data_free(probes);
}

fsp_status fuzz_table(fsp_run *run, byte_span file, table_reader read,
                      const fsp_load_options *options)
{
    const char *path = fuzz_file(file);
    read_from_heap(run, file, path, read, options->samples);
    fsp_data *data = NULL;
    fsp_status status = fsp_data_load(run->context, path, options, &data);
    if (status == FSP_OK)
        check_data(data);
    else
        run_set_message(run, "%s", fsp_context_message(run->context));
    read_probes(run, path, options, status == FSP_OK ? data : &(fsp_data){.features = 3});
    fsp_data_free(data);
    return status;
}
