/* A stream may never end, so it is held to the limits while it is copied. */
#include "io/tables/stream.h"

#include "base/limits.h"
#include "base/text.h"
#include "io/images/format.h"
#include "io/tables/records.h"

#include <stdio.h>
#include <zlib.h>

enum {
    CHUNK = 1 << 18,
    LINE_BYTES = 32 * LIMIT_FEATURES,
    MARGIN = 1000 /* of lines and columns that hold no values */
};

typedef struct stream_extent {
    size_t bytes, lines;
    bool text;                                            /* with a line for each row */
    size_t line_bytes, separators[sizeof SEPARATORS - 1]; /* of the unfinished line */
} stream_extent;

static void close_stream(void *stream)
{
    gzclose(stream);
}

static void close_file(void *file)
{
    fclose(file);
}

static fsp_status cannot_copy(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot copy it into a temporary file: %s",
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
    if (seen->line_bytes > LINE_BYTES)
        return run_fail(run, FSP_ERROR_DATA, "line %zu is past the limit of %d bytes",
                        seen->lines + 1, LINE_BYTES);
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

static fsp_status check_chunk(fsp_run *run, stream_extent *seen, const char *chunk, size_t length,
                              size_t limit)
{
    if (!seen->bytes) {
        table_request start = {.path = "", .content = chunk, .size = length};
        seen->text = !mat_recognises(&start) && !numpy_recognises(&start) &&
                     !h5ad_recognises(&start) && !market_recognises(&start);
        if (seen->text && !is_utf16(&start)) /* refuses what is of no format at all */
            FSP_TRY(stream_explain(run, &start,
                                   records_begin(run, chunk, length, &(record_cursor){0})));
    }
    seen->bytes += length;
    if (seen->bytes > limit)
        return run_fail(run, FSP_ERROR_DATA,
                        "it goes on past the limit of %zu bytes%s; save it as a plain file", limit,
                        limit < LIMIT_UNPACKED_BYTES ? ", which is all the memory allowed" : "");
    return seen->text ? check_lines(run, seen, chunk, length) : FSP_OK;
}

static fsp_status copy_chunks(fsp_run *run, gzFile stream, size_t limit, FILE *target)
{
    char *chunk;
    TRY_SCRATCH(run, chunk, CHUNK);
    stream_extent seen = {0};
    for (int got; (got = gzread(stream, chunk, CHUNK)) > 0;) {
        FSP_TRY(check_chunk(run, &seen, chunk, (size_t)got, limit));
        if (fwrite(chunk, (size_t)got, 1, target) != 1)
            return cannot_copy(run);
        FSP_TRY(run_poll(run));
    }
    FSP_TRY(run_poll(run));
    int code;
    gzerror(stream, &code);
    if (code == Z_ERRNO)
        return cannot_read(run);
    if (code != Z_OK)
        return run_fail(run, FSP_ERROR_DATA, "the gzip file is %s; copy or compress it again",
                        code == Z_BUF_ERROR ? "truncated" : "damaged");
    return fflush(target) == 0 ? FSP_OK : cannot_copy(run);
}

fsp_status stream_copy(fsp_run *run, const char *path, size_t limit, const char **copy)
{
    gzFile stream = gzopen(path, "rbe");
    if (!stream)
        return cannot_read(run);
    FSP_TRY(arena_adopt(run, &run->scratch, stream, close_stream));
    FILE *target = tmpfile();
    if (!target)
        return cannot_copy(run);
    FSP_TRY(arena_adopt(run, &run->scratch, target, close_file));
    FSP_TRY(copy_chunks(run, stream, limit, target));
    TRY_TEXT(run, *copy, "/dev/fd/%d", fileno(target));
    return FSP_OK;
}
