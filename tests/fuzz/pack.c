/* Packs a fuzzer's input into a zip. */
#include "data/npy.h"
#include "fuzz/support.h"

#include <string.h>
#include <zip.h>

#define MARK "\n@@@ "
enum { MARK_SIZE = sizeof MARK - 1, MOST_ARRAY_BYTES = 1 << 18 };

/* Cuts or repeats an array's values to fit its header, or no changed shape would be accepted. */
static fsp_status fit_values(fsp_run *run, byte_span *entry)
{
    size_t start;
    npy_header header;
    if (entry->size < NPY_PREFIX_SIZE || npy_header_size(run, entry->bytes, &start) != FSP_OK ||
        start >= entry->size || npy_parse(run, entry->bytes, entry->size, &header) != FSP_OK)
        return FSP_OK;
    size_t size = start + npy_count(&header) * header.item_size;
    if (size == entry->size || size > MOST_ARRAY_BYTES)
        return FSP_OK;
    uint8_t *fitted;
    TRY_SCRATCH(run, fitted, size);
    for (size_t i = 0; i < size; i++)
        fitted[i] = i < entry->size ? entry->bytes[i] : fitted[i - (entry->size - start)];
    *entry = (byte_span){fitted, size};
    return FSP_OK;
}

/* The first line names the entry. */
static fsp_status add_entry(fsp_run *run, zip_t *zip, const uint8_t *start, const uint8_t *end)
{
    const uint8_t *line_end = memchr(start, '\n', (size_t)(end - start));
    if (!line_end)
        return FSP_OK;
    char *name;
    size_t length = (size_t)(line_end - start);
    TRY_SCRATCH_ZEROS(run, name, length + 1);
    memcpy(name, start, length);
    byte_span entry = {line_end + 1, (size_t)(end - line_end - 1)};
    FSP_TRY(fit_values(run, &entry));
    zip_source_t *source = zip_source_buffer(zip, entry.bytes, entry.size, 0);
    zip_int64_t index = zip_file_add(zip, name, source, 0);
    if (index < 0)
        zip_source_free(source);
    else
        zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    return FSP_OK;
}

static void free_source(void *source)
{
    zip_source_free(source);
}

static fsp_status read_source(fsp_run *run, zip_source_t *source, byte_span *file)
{
    zip_stat_t facts;
    uint8_t *bytes;
    if (zip_source_stat(source, &facts) != 0 || zip_source_open(source) != 0)
        return run_fail(run, FSP_ERROR_DATA, "the input has no entries");
    TRY_SCRATCH(run, bytes, facts.size);
    REQUIRE(zip_source_read(source, bytes, facts.size) == (zip_int64_t)facts.size);
    *file = (byte_span){bytes, facts.size};
    return FSP_OK;
}

fsp_status fuzz_pack(fsp_run *run, byte_span input, byte_span *file)
{
    *file = input;
    if (!HAS_BYTES(input, 0, MARK))
        return FSP_OK;
    zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
    FSP_TRY(arena_adopt(run, &run->scratch, source, free_source));
    zip_source_keep(source);
    zip_t *zip = zip_open_from_source(source, ZIP_TRUNCATE, NULL);
    const uint8_t *end = input.bytes + input.size;
    fsp_status status = FSP_OK;
    for (const uint8_t *next = input.bytes; next && status == FSP_OK;) {
        const uint8_t *start = next + MARK_SIZE;
        next = memmem(start, (size_t)(end - start), MARK, MARK_SIZE);
        status = add_entry(run, zip, start, next ? next : end);
    }
    REQUIRE(zip_close(zip) == 0);
    return status == FSP_OK ? read_source(run, source, file) : status;
}
