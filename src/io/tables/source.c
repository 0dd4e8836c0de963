#include "io/tables/source.h"

#include "base/limits.h"
#include "base/memory.h"
#include "io/tables/cell.h"
#include "io/tables/formats/foreign.h"
#include "io/tables/stream.h"

#include <fcntl.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void unmap(void *mapped)
{
    const cell *content = mapped;
    munmap((void *)content->text, content->length);
}

static fsp_status map_file(fsp_run *run, table_request *request)
{
    struct stat facts;
    if (stat(request->path, &facts) != 0)
        return cannot_read(run);
    if (facts.st_size == 0)
        return run_fail(run, FSP_ERROR_DATA, "the file is empty");
    cell *mapped;
    TRY_SCRATCH(run, mapped, 1);
    int file = open(request->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_read(run);
    request->size = (size_t)facts.st_size;
    request->content = mmap(NULL, request->size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (request->content == MAP_FAILED)
        return run_fail(run, FSP_ERROR_FILE, "cannot map its %zu bytes into memory: %s",
                        request->size, strerror(errno));
    request->mapped = true;
    *mapped = (cell){request->content, request->size};
    return arena_adopt(run, &run->scratch, mapped, unmap);
}

static fsp_status map_unpacked(fsp_run *run, table_request *request)
{
    struct stat facts;
    if (stat(request->path, &facts) != 0)
        return cannot_read(run);
    if (S_ISREG(facts.st_mode)) {
        arena mark = run->scratch;
        FSP_TRY(map_file(run, request));
        if (!is_gzip(request))
            return foreign_check(run, request->path, (cell){request->content, request->size});
        arena_rewind(&run->scratch, mark);
    }
    struct rlimit memory = {RLIM_INFINITY, RLIM_INFINITY}; /* a larger copy could not be mapped */
    getrlimit(RLIMIT_AS, &memory);
    FSP_TRY(stream_copy(run, request, min_size(LIMIT_UNPACKED_BYTES, memory.rlim_cur)));
    return map_file(run, request);
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

fsp_status source_decode(fsp_run *run, const char *encoding, bool cut_short, table_request *request)
{
    enum { MOST_GROWTH = 3 }; /* one byte, such as the euro sign, may become three */
    if (!encoding && !is_utf16(request))
        return FSP_OK;
    encoding = encoding ? encoding : "UTF-16";
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return run_fail(run, FSP_ERROR_USAGE,
                        "there is no encoding '%s'; give --encoding a name that 'iconv -l' lists, "
                        "such as windows-1252",
                        encoding);
    FSP_TRY(arena_adopt(run, &run->scratch, converter, close_converter));
    char *from = (char *)request->content, *text;
    size_t left = request->size, room = MOST_GROWTH * left;
    FSP_TRY(memory_check(run, (double)left, "convert the file to UTF-8 with iconv"));
    TRY_SCRATCH(run, text, room);
    char *next = text;
    iconv(converter, &from, &left, &next, &room);
    iconv(converter, NULL, NULL, &next, &room);
    if ((left && !cut_short) || next == text)
        return run_fail(run, FSP_ERROR_DATA,
                        "the %s text is empty, or damaged at byte %zu; save it again, or name "
                        "another --encoding",
                        encoding, request->size - left + 1);
    request->mapped = false;
    request->content = text;
    request->size = (size_t)(next - text);
    return FSP_OK;
}

fsp_status source_open(fsp_run *run, table_request *request)
{
    FSP_TRY(map_unpacked(run, request));
    return is_binary(request) ? FSP_OK : source_decode(run, encoding_of(request), false, request);
}
