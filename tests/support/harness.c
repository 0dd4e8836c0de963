/* A test's context, memory, assertions and files. */
#include "face/networks/runtime.h"
#include "support/support.h"

#include <errno.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static fsp_context *context;
static fsp_run run, keeper;
static char warnings[8192];
static char folder[256];
static char *networks; /* FACESPACE_MODELS as the program found it */
static atomic_long allocations_left = -1;
static atomic_bool allocation_failed;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap dictates these names. */
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    if (allocations_left >= 0 && atomic_fetch_sub(&allocations_left, 1) == 0) {
        allocation_failed = true;
        return ENOMEM;
    }
    return __real_posix_memalign(memory, alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

bool fail_allocation_after(long successes)
{
    allocations_left = successes;
    return atomic_exchange(&allocation_failed, false);
}

static void collect_warning(void *user, const char *message)
{
    (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

/* Hides the networks, also those in the user's own folder, and remembers where they were. */
static void hide_networks(void)
{
    if (!networks) {
        const char *named = getenv("FACESPACE_MODELS");
        networks = strdup(named ? named : "");
    }
    setenv("FACESPACE_MODELS", "/nonexistent", true);
}

void use_networks(void)
{
    if (!*networks) {
        print_message("FACESPACE_MODELS is not set\n");
        skip();
    }
    if (!runtime_available()) {
        print_message("OpenVINO is not installed\n");
        skip();
    }
    setenv("FACESPACE_MODELS", networks, true);
}

int test_setup(void **state)
{
    (void)state;
    hide_networks();
    context = fsp_context_new();
    if (!context)
        return -1;
    fsp_context_set_callbacks(context, &(fsp_callbacks){.warning = collect_warning});
    keeper = run = run_begin(context, "testing");
    warnings[0] = folder[0] = '\0';
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int test_teardown(void **state)
{
    (void)state;
    fail_allocation_after(-1);
    arena_free(&run.scratch);
    arena_free(&keeper.scratch);
    fsp_context_free(context);
    return folder[0] ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : 0;
}

fsp_context *test_context(void)
{
    return context;
}

fsp_run *test_run(void)
{
    return &run;
}

const char *test_warnings(void)
{
    return warnings;
}

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line)
{
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (text && strstr(text, words))
        return;
    print_error("'%s' does not contain '%s'\n", text ? text : "(null)", words);
    _fail(file, line);
}

void check_status(fsp_status actual, fsp_status expected, const char *words, const char *file,
                  int line)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s",
             *run.message ? run.message : fsp_context_message(context));
    run.message[0] = '\0';
    if (actual != expected) {
        print_error("status %d, not %d: %s\n", actual, expected, message);
        _fail(file, line);
    }
    check_contains(message, words, file, line);
}

void *test_zeros(size_t count, size_t size)
{
    void *memory = arena_zeros(&keeper, &keeper.scratch, count, size);
    if (!memory)
        abort();
    return memory;
}

char *test_format(const char *format, ...)
{
    enum { LONGEST = 8192 };
    char *text = test_zeros(LONGEST, 1);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, LONGEST, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, LONGEST - 1);
    return text;
}

static void free_data(void *data)
{
    fsp_data_free(data);
}

static void free_model(void *model)
{
    fsp_model_free(model);
}

static void free_spec(void *spec)
{
    fsp_spec_free(spec);
}

static void free_json(void *document)
{
    json_decref(document);
}

static void *keep(void *handle, void (*release)(void *))
{
    assert_int_equal(arena_adopt(&keeper, &keeper.scratch, handle, release), FSP_OK);
    return handle;
}

fsp_data *keep_data(fsp_data *data)
{
    return keep(data, free_data);
}

fsp_model *keep_model(fsp_model *model)
{
    return keep(model, free_model);
}

json_t *keep_json(char *text)
{
    json_t *document = json_loads(text, 0, NULL);
    fsp_text_free(text);
    return keep(document, free_json);
}

fsp_spec *spec_of(const char *pipeline)
{
    fsp_spec *spec;
    assert_ok(fsp_spec_parse(context, pipeline, &spec));
    return keep(spec, free_spec);
}

const char *temporary_path(const char *name)
{
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "%s/facespace-XXXXXX", P_tmpdir);
        assert_non_null(mkdtemp(folder));
    }
    return test_format("%s/%s", folder, name);
}

const char *temporary_file(const char *name, const void *content, size_t size)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(temporary_path(test_format("%.*s", (int)(slash - name), name)), 0777);
    const char *path = temporary_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

static const char *path_under(const char *variable, const char *name)
{
    const char *root = getenv(variable);
    if (!root || !*root) {
        print_message("%s is not set\n", variable);
        skip();
    }
    return test_format("%s/%s", root, name);
}

const char *data_path(const char *name)
{
    return path_under("FACESPACE_DATA", name);
}

const char *case_path(const char *name)
{
    return path_under("FACESPACE_CASES", name);
}
