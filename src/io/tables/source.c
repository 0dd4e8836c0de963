#include "io/tables/source.h"

#include "io/tables/cell.h"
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
        if (!starts_with(request, "\x1F\x8B"))
            return FSP_OK;
        arena_rewind(&run->scratch, mark);
    }
    struct rlimit memory = {RLIM_INFINITY, RLIM_INFINITY}; /* a larger copy could not be mapped */
    getrlimit(RLIMIT_AS, &memory);
    FSP_TRY(stream_copy(run, request->path, min_size(LIMIT_UNPACKED_BYTES, memory.rlim_cur),
                        &request->path));
    return map_file(run, request);
}

static fsp_status convert_utf16(fsp_run *run, table_request *request)
{
    char *from = (char *)request->content, *text;
    size_t left = request->size, room = left / 2 * 3;
    TRY_SCRATCH(run, text, room);
    char *next = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return run_fail(run, FSP_ERROR_MEMORY, "the system cannot convert UTF-16 text");
    iconv(converter, &from, &left, &next, &room);
    iconv_close(converter);
    if (left || next == text)
        return run_fail(run, FSP_ERROR_DATA, "the UTF-16 text is empty or damaged; save it again");
    request->mapped = false;
    request->content = text;
    request->size = (size_t)(next - text);
    return FSP_OK;
}

fsp_status source_open(fsp_run *run, table_request *request)
{
    FSP_TRY(map_unpacked(run, request));
    return is_utf16(request) ? convert_utf16(run, request) : FSP_OK;
}

void source_release(const table_request *request)
{
    if (request->mapped)
        madvise((void *)request->content, request->size, MADV_DONTNEED);
}
