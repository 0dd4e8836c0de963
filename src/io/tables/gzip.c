#include "io/tables/gzip.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { CHUNK = 1 << 18 };

static void close_source(void *source)
{
    gzclose(source);
}

static void close_target(void *target)
{
    fclose(target);
}

static fsp_status cannot_unpack(fsp_run *run)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot unpack it into a temporary file: %s",
                    strerror(errno));
}

static fsp_status copy_stream(fsp_run *run, gzFile source, size_t limit, FILE *target)
{
    char *chunk;
    TRY_SCRATCH(run, chunk, CHUNK);
    size_t total = 0;
    for (int got; (got = gzread(source, chunk, CHUNK)) > 0;) {
        total += (size_t)got;
        if (total > limit)
            return run_fail(run, FSP_ERROR_DATA,
                            "it unpacks past the limit of %zu bytes; unpack it with gunzip", limit);
        if (fwrite(chunk, (size_t)got, 1, target) != 1)
            return cannot_unpack(run);
    }
    int code;
    gzerror(source, &code);
    if (code != Z_OK)
        return run_fail(run, FSP_ERROR_DATA, "the gzip file is %s; copy or compress it again",
                        code == Z_BUF_ERROR ? "truncated" : "damaged");
    return fflush(target) == 0 ? FSP_OK : cannot_unpack(run);
}

fsp_status gzip_unpack(fsp_run *run, const char *path, size_t limit, const char **unpacked)
{
    gzFile source = gzopen(path, "rbe");
    if (!source)
        return cannot_unpack(run);
    FSP_TRY(arena_adopt(run, &run->scratch, source, close_source));
    FILE *target = tmpfile();
    if (!target)
        return cannot_unpack(run);
    FSP_TRY(arena_adopt(run, &run->scratch, target, close_target));
    FSP_TRY(copy_stream(run, source, limit, target));
    TRY_POINTER(*unpacked, text_format(run, &run->scratch, "/dev/fd/%d", fileno(target)));
    return FSP_OK;
}
