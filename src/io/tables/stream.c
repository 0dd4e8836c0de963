/* A stream may never end, so it is held to the limits while it is copied. */
#include "io/tables/stream.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/images/format.h"
#include "io/tables/formats/foreign.h"
#include "io/tables/records.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum {
    CHUNK = 1 << 18,
    MARGIN = 1000 /* of lines and columns that hold no values */
};

typedef struct stream_extent {
    size_t bytes, lines;
    bool text;                                            /* with a line for each row */
    size_t line_bytes, separators[sizeof SEPARATORS - 1]; /* of the unfinished line */
} stream_extent;

typedef struct copying {
    const char *path;
    FILE *source, *target;
    const char *name; /* of the target, until it is removed */
    size_t limit;
    bool encoded; /* text is not yet UTF-8 */
    stream_extent seen;
} copying;

static void end_inflating(void *stream)
{
    inflateEnd(stream);
}

static void remove_file(void *path)
{
    unlink(path);
}

static void close_file(void *file)
{
    fclose(file);
}

static fsp_status cannot_copy(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_FILE,
                    "cannot copy it into a temporary file: %s; TMPDIR chooses the folder",
                    strerror(errno));
}

static size_t count_of(char sought, const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == sought;
    return count;
}

static fsp_status check_lines(fsp_run *run, stream_extent *seen, const char *chunk, size_t length)
{
    size_t ends = count_of('\n', chunk, length);
    const char *last_end = memrchr(chunk, ends ? '\n' : '\r', length);
    if (last_end) {
        seen->lines += ends ? ends : count_of('\r', chunk, length);
        seen->line_bytes = 0;
        memset(seen->separators, 0, sizeof seen->separators);
        length -= (size_t)(last_end + 1 - chunk);
        chunk = last_end + 1;
    }
    if (seen->lines > LIMIT_ROWS + MARGIN)
        return run_fail(run, FSP_ERROR_DATA, "it goes on past the limit of %u rows", LIMIT_ROWS);
    seen->line_bytes += length;
    if (seen->line_bytes > LIMIT_LINE_BYTES)
        return run_fail(run, FSP_ERROR_DATA, "line %zu is past the limit of %u bytes",
                        seen->lines + 1, LIMIT_LINE_BYTES);
    for (size_t k = 0; k < COUNT_OF(seen->separators); k++) {
        seen->separators[k] += count_of(SEPARATORS[k], chunk, length);
        if (seen->separators[k] > LIMIT_FEATURES + MARGIN)
            return run_fail(run, FSP_ERROR_DATA, "line %zu is past the limit of %u columns",
                            seen->lines + 1, LIMIT_FEATURES);
    }
    return FSP_OK;
}

fsp_status stream_explain(fsp_run *run, const table_request *request, fsp_status status)
{
    const image_format *format =
        status == FSP_ERROR_DATA
            ? image_format_of((byte_span){(const uint8_t *)request->content, request->size})
            : NULL;
    if (!format)
        return status;
    return run_fail(run, status,
                    "this is a %s image, and only tables are read from a pipe or a gzip file; save "
                    "it as a plain file and give that path",
                    format->name);
}

static fsp_status check_start(fsp_run *run, copying *job, const char *chunk, size_t length)
{
    table_request start = {.path = "", .content = chunk, .size = length};
    FSP_TRY(foreign_check(run, job->path, (cell){chunk, length}));
    job->seen.text = !is_binary(&start) && !market_recognises(&start);
    if (job->seen.text && !job->encoded && !is_utf16(&start)) /* refuses what has no format */
        return stream_explain(run, &start, records_begin(run, chunk, length, &(record_cursor){0}));
    return FSP_OK;
}

/* Creates the temporary file and unlinks it at once, so that not even a killed process leaves it
 * behind. A MATLAB 7.3 file keeps its name, which libmatio needs. */
static fsp_status create_target(fsp_run *run, copying *job, const char *chunk, size_t length)
{
    const char *folder = secure_getenv("TMPDIR");
    char *name;
    TRY_TEXT(run, name, "%s/facespace-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int file = mkostemp(name, O_CLOEXEC);
    if (file < 0)
        return cannot_copy(run);
    bool named = starts_with(&(table_request){.content = chunk, .size = length}, "MATLAB 7.3");
    if (!named)
        unlink(name);
    job->target = fdopen(file, "wb");
    if (!job->target) {
        close(file);
        return cannot_copy(run);
    }
    FSP_TRY(arena_adopt(run, &run->scratch, job->target, close_file));
    job->name = name;
    if (named)
        return arena_adopt(run, &run->scratch, name, remove_file);
    TRY_TEXT(run, job->name, "/dev/fd/%d", file);
    return FSP_OK;
}

static fsp_status put(fsp_run *run, copying *job, const char *chunk, size_t length)
{
    if (!job->target) {
        FSP_TRY(check_start(run, job, chunk, length));
        FSP_TRY(create_target(run, job, chunk, length));
    }
    job->seen.bytes += length;
    if (job->seen.bytes > job->limit)
        return run_fail(
            run, FSP_ERROR_DATA,
            "it goes on past the limit of %zu bytes%s; save it as a plain file", job->limit,
            job->limit < LIMIT_UNPACKED_BYTES ? ", which is all the memory allowed" : "");
    if (job->seen.text)
        FSP_TRY(check_lines(run, &job->seen, chunk, length));
    if (fwrite(chunk, 1, length, job->target) != length)
        return cannot_copy(run);
    return run_poll(run);
}

/* `length` is 0 at the end. */
static fsp_status get(fsp_run *run, const copying *job, char *chunk, size_t *length)
{
    *length = fread(chunk, 1, CHUNK, job->source);
    FSP_TRY(run_poll(run));
    return ferror(job->source) ? cannot_read(run) : FSP_OK;
}

static fsp_status refuse_gzip(fsp_run *run, const char *fault)
{
    return run_fail(run, FSP_ERROR_DATA, "the gzip file %s; copy or compress it again", fault);
}

/* Not gzread, which drops in silence whatever follows the last member. */
static fsp_status unpack(fsp_run *run, copying *job, char *packed, size_t length)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS, GZIP_START = 0x1F };
    z_stream *stream;
    char *chunk;
    TRY_SCRATCH_ZEROS(run, stream, 1);
    TRY_SCRATCH(run, chunk, CHUNK);
    if (inflateInit2(stream, GZIP_WINDOW) != Z_OK)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    FSP_TRY(arena_adopt(run, &run->scratch, stream, end_inflating));
    size_t filled = 0;
    int code = Z_OK;
    while (length) {
        stream->next_in = (Bytef *)packed;
        stream->avail_in = (uInt)length;
        while (stream->avail_in) {
            if (code == Z_STREAM_END && !*stream->next_in) { /* padding */
                stream->next_in++;
                stream->avail_in--;
                continue;
            }
            if (code == Z_STREAM_END && *stream->next_in != GZIP_START)
                return refuse_gzip(run, "goes on with data that is not compressed");
            if (code == Z_STREAM_END)
                inflateReset(stream);
            stream->next_out = (Bytef *)chunk + filled;
            stream->avail_out = (uInt)(CHUNK - filled);
            code = inflate(stream, Z_NO_FLUSH);
            if (code != Z_OK && code != Z_STREAM_END)
                return refuse_gzip(run, "is damaged");
            filled = (CHUNK - stream->avail_out) % CHUNK;
            if (!stream->avail_out)
                FSP_TRY(put(run, job, chunk, CHUNK));
        }
        FSP_TRY(get(run, job, packed, &length));
    }
    return code == Z_STREAM_END ? put(run, job, chunk, filled) : refuse_gzip(run, "is truncated");
}

static fsp_status pass_on(fsp_run *run, copying *job, char *chunk, size_t length)
{
    do {
        FSP_TRY(put(run, job, chunk, length));
        FSP_TRY(get(run, job, chunk, &length));
    } while (length);
    return FSP_OK;
}

fsp_status stream_copy(fsp_run *run, table_request *request, size_t limit)
{
    copying job = {request->path, fopen(request->path, "rbe"), .limit = limit,
                   .encoded = encoding_of(request)};
    if (!job.source)
        return cannot_read(run);
    FSP_TRY(arena_adopt(run, &run->scratch, job.source, close_file));
    char *chunk;
    size_t length;
    TRY_SCRATCH(run, chunk, CHUNK);
    FSP_TRY(get(run, &job, chunk, &length));
    FSP_TRY(is_gzip(&(table_request){.content = chunk, .size = length})
                ? unpack(run, &job, chunk, length)
                : pass_on(run, &job, chunk, length));
    request->path = job.name;
    return fflush(job.target) == 0 ? FSP_OK : cannot_copy(run);
}
