#include "io/download.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

/* A connection is given up after this long without a kilobyte a second. */
enum { PATIENCE_SECONDS = 30, SLOWEST_BYTES_PER_SECOND = 1000, MOST_REDIRECTS = 10 };

/* Loaded at first use: libcurl brings some thirty libraries, which would slow every start. */
#define CURL_FUNCTIONS(EACH)                                                                       \
    EACH(global_init);                                                                             \
    EACH(easy_init);                                                                               \
    EACH(easy_setopt);                                                                             \
    EACH(easy_perform);                                                                            \
    EACH(easy_strerror);                                                                           \
    EACH(easy_cleanup)
#define DECLARE(name) __typeof__ (&curl_##name)(name)
#define FIND(name)                                                                                 \
    curl.name = dlsym(library, "curl_" #name);                                                     \
    missing |= !curl.name

static struct {
    bool loaded;
    CURL_FUNCTIONS(DECLARE);
} curl;

static void load_library(void)
{
    /* A wheel has loaded its own copy already, under another name. */
    bool is_linked = dlsym(RTLD_DEFAULT, "curl_easy_init") != NULL;
    void *library = is_linked ? RTLD_DEFAULT : dlopen("libcurl.so.4", RTLD_LAZY);
    if (!is_linked && !library)
        return;
    bool missing = false;
    CURL_FUNCTIONS(FIND);
    curl.loaded = !missing && curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

static void release_handle(void *handle)
{
    curl.easy_cleanup(handle);
}

typedef struct transfer {
    fsp_run *run;
    uint8_t *bytes;
    size_t size, limit;
    fsp_status status; /* why a callback stopped it */
    char reason[CURL_ERROR_SIZE];
} transfer;

static size_t on_bytes(char *bytes, size_t item_size, size_t items, void *handle)
{
    transfer *job = handle;
    size_t count = item_size * items;
    if (count > job->limit - job->size) {
        job->status = run_fail(job->run, FSP_ERROR_DATA,
                               "the server sent more than the %zu bytes expected", job->limit);
        return 0;
    }
    memcpy(job->bytes + job->size, bytes, count);
    job->size += count;
    return count;
}

/* libcurl calls this at least once a second, also while it waits. */
static int on_progress(void *handle, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    transfer *job = handle;
    if (job->status == FSP_OK)
        job->status = run_progress(job->run, (double)job->size / (double)job->limit);
    return job->status != FSP_OK;
}

static bool configure(CURL *handle, const char *address, transfer *job)
{
    const char *protocols = strncasecmp(address, "http:", 5) == 0 ? "http,https" : "https";
#define SET(option, value) (curl.easy_setopt(handle, CURLOPT_##option, value) == CURLE_OK)
    return SET(URL, address) && SET(PROTOCOLS_STR, protocols) && SET(FOLLOWLOCATION, 1L) &&
           SET(MAXREDIRS, (long)MOST_REDIRECTS) && SET(FAILONERROR, 1L) && SET(NOSIGNAL, 1L) &&
           SET(USERAGENT, "facespace/" FSP_VERSION) &&
           SET(CONNECTTIMEOUT, (long)PATIENCE_SECONDS) &&
           SET(LOW_SPEED_TIME, (long)PATIENCE_SECONDS) &&
           SET(LOW_SPEED_LIMIT, (long)SLOWEST_BYTES_PER_SECOND) && SET(ERRORBUFFER, job->reason) &&
           SET(WRITEFUNCTION, on_bytes) && SET(WRITEDATA, job) && SET(NOPROGRESS, 0L) &&
           SET(XFERINFOFUNCTION, on_progress) && SET(XFERINFODATA, job);
#undef SET
}

fsp_status download(fsp_run *run, const char *address, size_t limit, uint8_t **bytes, size_t *size)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, load_library);
    transfer *job;
    TRY_SCRATCH(run, job, 1);
    *job = (transfer){.run = run, .limit = limit};
    TRY_SCRATCH(run, job->bytes, limit);

    CURL *handle = NULL;
    if (curl.loaded) {
        handle = curl.easy_init();
        FSP_TRY(arena_adopt(run, &run->scratch, handle, release_handle));
    }
    if (!handle || !configure(handle, address, job))
        return run_fail(run, FSP_ERROR_FILE, "downloading needs libcurl 7.85 or later");
    CURLcode outcome = curl.easy_perform(handle);
    FSP_TRY(job->status);
    if (outcome != CURLE_OK)
        return run_fail(run, FSP_ERROR_FILE, "%s",
                        *job->reason ? job->reason : curl.easy_strerror(outcome));
    *bytes = job->bytes;
    *size = job->size;
    return FSP_OK;
}
