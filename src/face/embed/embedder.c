#include "face/embed/embedder.h"

#include "base/text.h"
#include "face/embed/description.h"
#include "face/embed/dlib_resnet.h"
#include "face/networks/store.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_DIMENSIONS = 4096 };

static const embedder dlib_usage = {
    .width = 150,
    .height = 150,
    .landmarks = {{47.5, 44}, {101.5, 44}, {74.5, 75.4}, {50, 101.7}, {99, 101.7}},
    .dimensions = 128,
    .mean = {122.782f, 117.001f, 104.298f},
    .scale = 1.0f / 256,
};

static tensor input_shape(const embedder *e)
{
    return (tensor){.rank = 4, .sizes = {1, 3, e->height, e->width}};
}

/* ---- Embedding ---- */

static fsp_status answer_for(fsp_run *run, const embedder *e, const uint8_t *crop, bool mirrored,
                             tensor *answer)
{
    tensor input = input_shape(e);
    float *planes;
    TRY_SCRATCH(run, planes, tensor_size(&input));
    input.values = planes;
    for (size_t plane = 0; plane < 3; plane++) {
        size_t colour = e->bgr ? 2 - plane : plane;
        float mean = e->mean[colour], scale = e->scale;
        for (size_t y = 0; y < e->height; y++) {
            const uint8_t *row = crop + y * e->width * 3 + colour;
            for (size_t x = 0; x < e->width; x++)
                *planes++ = ((float)row[3 * (mirrored ? e->width - 1 - x : x)] - mean) * scale;
        }
    }
    return network_run(run, e->net, &input, NULL, 1, answer);
}

static fsp_status embed(fsp_run *run, const embedder *e, const uint8_t *crop, float *vector)
{
    tensor plain, mirrored;
    FSP_TRY(answer_for(run, e, crop, false, &plain));
    FSP_TRY(answer_for(run, e, crop, true, &mirrored));
    bool sound = tensor_size(&plain) == e->dimensions && tensor_size(&mirrored) == e->dimensions;
    for (size_t i = 0; sound && i < e->dimensions; i++) {
        vector[i] = (plain.values[i] + mirrored.values[i]) / 2;
        sound = isfinite(vector[i]);
    }
    if (!sound)
        return run_fail(run, FSP_ERROR_NUMERIC,
                        "the network %s did not give %zu finite numbers; check its description",
                        e->identity, e->dimensions);
    return FSP_OK;
}

fsp_status embedder_embed(fsp_run *run, const embedder *e, const uint8_t *crop, float *vector)
{
    arena mark = run->scratch;
    fsp_status status = embed(run, e, crop, vector);
    arena_rewind(&run->scratch, mark);
    return status;
}

/* ---- dlib's network ---- */

static fsp_status read_dlib(fsp_run *run, const void *path, network_source *source)
{
    const uint8_t *bytes;
    size_t size;
    FSP_TRY(store_read(run, path, &bytes, &size));
    if (!network_is_sound(&network_files[NETWORK_DLIB], bytes, size))
        return run_fail(run, FSP_ERROR_DATA,
                        "%s is damaged, or not dlib's network; " HOW_TO_GET_NETWORKS,
                        (const char *)path);
    source->name = path;
    source->input = input_shape(&dlib_usage);
    source->tolerates_bfloat16 = true;
    return dlib_resnet_convert(run, bytes, size, source);
}

static fsp_status open_dlib(fsp_run *run, arena *owner, embedder *e)
{
    const network_file *file = &network_files[NETWORK_DLIB];
    const char *path;
    FSP_TRY(store_require(run, file->name, &path));
    *e = dlib_usage;
    TRY_POINTER(e->identity, text_format(run, owner, "dlib:%s", file->sha256));
    return network_open(run, path, read_dlib, path, &e->net);
}

bool embedder_available(void)
{
    fsp_run quiet = {0};
    const char *path;
    bool found = store_find(&quiet, network_files[NETWORK_DLIB].name, &path) == FSP_OK && path;
    arena_free(&quiet.scratch);
    return found && runtime_available();
}

/* ---- Described networks ---- */

static fsp_status read_described(fsp_run *run, const void *argument, network_source *source)
{
    const embedder_description *description = argument;
    const uint8_t *bytes;
    FSP_TRY(store_read(run, description->path, &bytes, &source->graph_size));
    source->name = description->path;
    source->graph = bytes;
    source->input = input_shape(&description->usage);
    TRY_TEXT(run, source->digest, "%s", sha256_of(bytes, source->graph_size).digits);
    return FSP_OK;
}

/* The key changes with the file, so that a process sees a network that has been replaced. */
static fsp_status open_network(fsp_run *run, const embedder_description *description, network **net)
{
    struct stat file;
    if (stat(description->path, &file) != 0)
        return run_fail(run, FSP_ERROR_FILE, "cannot read %s: %s", description->path,
                        strerror(errno));
    const char *key;
    TRY_TEXT(run, key, "%zux%zu, inode %ju, %jd bytes, changed %jd.%ld, %s",
             description->usage.width, description->usage.height, (uintmax_t)file.st_ino,
             (intmax_t)file.st_size, (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec,
             description->path);
    return network_open(run, key, read_described, description, net);
}

/* Model files record this, so the text that is hashed must stay as it is. */
static fsp_status identify(fsp_run *run, arena *owner, const char *name, embedder *e)
{
    text_builder facts = text_in(&run->scratch);
    FSP_TRY(text_append(run, &facts, "%s %zu %zu %s", network_digest(e->net), e->width, e->height,
                        e->bgr ? "bgr" : "rgb"));
    const float scaling[] = {e->mean[0], e->mean[1], e->mean[2], e->scale};
    for (size_t i = 0; i < COUNT_OF(scaling); i++)
        FSP_TRY(text_append(run, &facts, " %s", real_format(scaling[i]).characters));
    for (size_t i = 0; i < EMBEDDER_LANDMARKS; i++)
        FSP_TRY(text_append(run, &facts, " %s %s", real_format(e->landmarks[i][0]).characters,
                            real_format(e->landmarks[i][1]).characters));
    TRY_POINTER(e->identity,
                text_format(run, owner, "%s:%s", name,
                            sha256_of((const uint8_t *)facts.characters, facts.length).digits));
    return FSP_OK;
}

static fsp_status open_described(fsp_run *run, arena *owner, const char *choice, embedder *e)
{
    embedder_description description;
    FSP_TRY(description_find(run, choice, &description));
    *e = description.usage;
    FSP_TRY(open_network(run, &description, &e->net));

    uint8_t *black;
    tensor answer;
    TRY_SCRATCH_ZEROS(run, black, e->height * e->width * 3);
    FSP_TRY(answer_for(run, e, black, false, &answer));
    e->dimensions = tensor_size(&answer);
    if (e->dimensions < 2 || e->dimensions > MOST_DIMENSIONS)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s gives %zu numbers for a face, but an embedder must give 2 to %d",
                        description.path, e->dimensions, MOST_DIMENSIONS);
    return identify(run, owner, description.name, e);
}

/* ---- Opening ---- */

fsp_status embedder_open(fsp_run *run, arena *owner, const char *choice, const embedder **opened)
{
    embedder *e;
    TRY_ALLOC(run, owner, e, 1);
    *opened = e;
    return !choice || !strcmp(choice, "dlib") ? open_dlib(run, owner, e)
                                              : open_described(run, owner, choice, e);
}

fsp_status embedder_open_recorded(fsp_run *run, arena *owner, const char *identity,
                                  const char *choice, const embedder **opened)
{
    if (!choice) {
        TRY_TEXT(run, choice, "%.*s", (int)strcspn(identity, ":"), identity);
        if (!is_embedder_name(choice))
            return run_fail(run, FSP_ERROR_DATA, "the model's record of its network is damaged");
    }
    FSP_TRY(run_locate(run, embedder_open(run, owner, choice, opened), "the model's network"));
    if (strcmp((*opened)->identity, identity) != 0)
        return run_fail(run, FSP_ERROR_DATA,
                        "the model's vectors were made by the network %s, not %s; use the same "
                        "file and description, or train again",
                        identity, (*opened)->identity);
    return FSP_OK;
}
