#include "face/networks/fetch.h"

#include "base/output.h"
#include "base/text.h"
#include "face/networks/store.h"
#include "io/download.h"

#include <bzlib.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { UNPACKED_BETWEEN_POLLS = 1 << 20 };

/* A mirror keeps the makers' files, packed as they are, in one folder. */
static fsp_status address_of(fsp_run *run, const network_file *network, const char **address)
{
    const char *mirror = getenv("FACESPACE_MODELS_MIRROR");
    *address = network->address;
    if (mirror && *mirror)
        TRY_TEXT(run, *address, "%s%s%s", mirror, mirror[strlen(mirror) - 1] == '/' ? "" : "/",
                 strrchr(network->address, '/') + 1);
    return FSP_OK;
}

static void end_unpacking(void *stream)
{
    BZ2_bzDecompressEnd(stream);
}

/* Replaces the bytes with what they unpack to, as far as `limit`. Damage ends them early, and is
 * left for the checksum to find. */
static fsp_status unpack_bzip2(fsp_run *run, size_t limit, uint8_t **bytes, size_t *size)
{
    bz_stream *stream;
    TRY_SCRATCH(run, stream, 1);
    *stream = (bz_stream){.next_in = (char *)*bytes, .avail_in = (unsigned)*size};
    TRY_SCRATCH(run, *bytes, limit);
    stream->next_out = (char *)*bytes;
    int outcome = BZ2_bzDecompressInit(stream, 0, 0);
    FSP_TRY(arena_adopt(run, &run->scratch, stream, end_unpacking));
    for (*size = 0; outcome == BZ_OK && stream->avail_out == 0 && *size < limit;
         *size = stream->total_out_lo32) {
        FSP_TRY(run_poll(run));
        stream->avail_out = (unsigned)min_size(limit - *size, UNPACKED_BETWEEN_POLLS);
        outcome = BZ2_bzDecompress(stream);
    }
    return outcome == BZ_MEM_ERROR ? run_fail(run, FSP_ERROR_MEMORY, "out of memory") : FSP_OK;
}

/* The network's verified content, in scratch. */
static fsp_status receive(fsp_run *run, const network_file *network, const char *address,
                          uint8_t **bytes)
{
    size_t size;
    FSP_TRY(download(run, address, network->size, bytes, &size));
    if (strcmp(strrchr(network->address, '.'), ".bz2") == 0)
        FSP_TRY(unpack_bzip2(run, network->size, bytes, &size));
    if (!network_is_sound(network, *bytes, size))
        return run_fail(run, FSP_ERROR_DATA, "what arrived does not have the makers' SHA-256");
    return FSP_OK;
}

/* Makes each folder on the way to a file. */
static fsp_status make_folders(fsp_run *run, const char *file)
{
    for (const char *slash = strchr(file + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder;
        TRY_TEXT(run, folder, "%.*s", (int)(slash - file), file);
        if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            return run_fail(run, FSP_ERROR_FILE,
                            "cannot make the folder %s: %s; name another in FACESPACE_MODELS",
                            folder, strerror(errno));
    }
    return FSP_OK;
}

static fsp_status fetch(fsp_run *run, const network_file *network, const char *folder)
{
    const char *address, *path;
    uint8_t *bytes;
    FSP_TRY(address_of(run, network, &address));
    fsp_status status = receive(run, network, address, &bytes);
    if (status != FSP_OK && status != FSP_CANCELLED)
        run_set_message(run, "cannot download %s: %s; try again, or put %s in %s yourself", address,
                        run->message, network->name, folder);
    FSP_TRY(status);

    output_file *output;
    TRY_TEXT(run, path, "%s/%s", folder, network->name);
    FSP_TRY(make_folders(run, path));
    FSP_TRY(output_open(run, path, OUTPUT_SHARED, &output));
    fwrite(bytes, 1, network->size, output->stream);
    return output_commit(run, output);
}

fsp_status networks_fetch(fsp_run *run)
{
    const char *folder;
    FSP_TRY(store_folder(run, &folder));
    if (!folder)
        return run_fail(run, FSP_ERROR_USAGE,
                        "HOME is not set; name a folder for the networks in FACESPACE_MODELS");
    network_state states[NETWORK_COUNT];
    size_t total = 0;
    for (size_t i = 0; i < NETWORK_COUNT; i++) {
        FSP_TRY(store_state(run, &network_files[i], &states[i]));
        total += states[i] == NETWORK_READY ? 0 : network_files[i].size;
    }
    for (size_t i = 0; i < NETWORK_COUNT; i++) {
        const network_file *network = &network_files[i];
        if (states[i] == NETWORK_READY)
            continue;
        progress_scope outer = progress_enter(run, (double)network->size / (double)total);
        FSP_TRY(fetch(run, network, folder));
        FSP_TRY(progress_leave(run, outer));
        if (states[i] == NETWORK_DAMAGED)
            run_warn(run, "%s was damaged, and has been replaced", network->name);
    }
    return FSP_OK;
}
