/* libzip finds the entry, and ISA-L inflates it. With libzip's own zlib, that took longer than all
 * the rest of loading a workbook. */
#include "io/tables/formats/xlsx/entry.h"

#include <isa-l/igzip_lib.h>

enum { PIECE = 1 << 18 };

struct zip_entry {
    zip_file_t *file;
    bool deflated;
    uint32_t checksum;
    struct inflate_state inflater;
    uint8_t read[PIECE], inflated[PIECE];
};

static void close_file(void *file)
{
    zip_fclose(file);
}

fsp_status entry_open(fsp_run *run, arena *owner, zip_t *zip, const zip_stat_t *facts,
                      zip_entry **result)
{
    TRY_ALLOC(run, owner, *result, 1);
    zip_entry *entry = *result;
    entry->deflated = facts->comp_method == ZIP_CM_DEFLATE;
    entry->checksum = facts->crc;
    isal_inflate_init(&entry->inflater);
    entry->inflater.crc_flag = ISAL_GZIP_NO_HDR; /* bare data, with the checksum that zip has too */
    entry->file = zip_fopen_index(zip, facts->index, entry->deflated ? ZIP_FL_COMPRESSED : 0);
    if (!entry->file)
        return run_fail(run, FSP_ERROR_DATA, "%s", zip_strerror(zip));
    return arena_adopt(run, owner, entry->file, close_file);
}

static fsp_status read_stored(fsp_run *run, zip_entry *entry, cell *piece)
{
    zip_int64_t got = zip_fread(entry->file, entry->read, PIECE);
    if (got < 0)
        return run_fail(run, FSP_ERROR_DATA, "%s", zip_file_strerror(entry->file));
    *piece = (cell){(const char *)entry->read, (size_t)got};
    return FSP_OK;
}

fsp_status entry_read(fsp_run *run, zip_entry *entry, cell *piece)
{
    if (!entry->deflated)
        return read_stored(run, entry, piece);
    struct inflate_state *state = &entry->inflater;
    state->next_out = entry->inflated;
    state->avail_out = PIECE;
    while (state->avail_out == PIECE && state->block_state != ISAL_BLOCK_FINISH) {
        if (!state->avail_in) {
            FSP_TRY(read_stored(run, entry, piece));
            state->next_in = entry->read;
            state->avail_in = (uint32_t)piece->length;
        }
        uint32_t offered = state->avail_in;
        bool sound = isal_inflate(state) == ISAL_DECOMP_OK;
        bool finished = state->block_state == ISAL_BLOCK_FINISH;
        bool stuck = !finished && state->avail_in == offered && state->avail_out == PIECE;
        if (!sound || stuck || (finished && state->crc != entry->checksum))
            return run_fail(run, FSP_ERROR_DATA, "a part cannot be unpacked");
    }
    *piece = (cell){(const char *)entry->inflated, PIECE - state->avail_out};
    return FSP_OK;
}
