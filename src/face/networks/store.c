#include "face/networks/store.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

const network_file network_files[NETWORK_COUNT] = {
    [NETWORK_YUNET] = {.name = "yunet_n_dynamic.onnx",
                       .purpose = "finds faces",
                       .address = "https://github.com/ShiqiYu/libfacedetection.train/raw/"
                                  "0047ac24afb1a50a0c6105001c89d1b5b805dbf1/onnx/"
                                  "yunet_n_dynamic.onnx",
                       .licence = "Apache-2.0",
                       .sha256 = "104ee26c71d5c270ce79a6b3dced91c91013260d29a6bf18f9296c5b8c4c2b12",
                       .size = 322906},
    [NETWORK_DLIB] = {.name = "dlib_face_recognition_resnet_model_v1.dat",
                      .purpose = "tells faces apart",
                      .address = "https://github.com/davisking/dlib-models/raw/master/"
                                 "dlib_face_recognition_resnet_model_v1.dat.bz2",
                      .licence = "public domain",
                      .sha256 = "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
                      .size = 22466066}};

fsp_status store_folder(fsp_run *run, const char **folder)
{
    const char *named = getenv("FACESPACE_MODELS"), *data = getenv("XDG_DATA_HOME"),
               *home = getenv("HOME");
    *folder = NULL;
    if (named && *named)
        TRY_TEXT(run, *folder, "%s", named);
    else if (data && *data == '/') /* XDG has a relative path ignored */
        TRY_TEXT(run, *folder, "%s/facespace/models", data);
    else if (home && *home)
        TRY_TEXT(run, *folder, "%s/.local/share/facespace/models", home);
    return FSP_OK;
}

fsp_status store_find(fsp_run *run, const char *name, const char **path)
{
    const char *folder, *candidate;
    *path = NULL;
    FSP_TRY(store_folder(run, &folder));
    if (!folder)
        return FSP_OK;
    TRY_TEXT(run, candidate, "%s/%s", folder, name);
    struct stat facts;
    if (stat(candidate, &facts) == 0 && S_ISREG(facts.st_mode))
        *path = candidate;
    return FSP_OK;
}

fsp_status store_require(fsp_run *run, const char *name, const char **path)
{
    FSP_TRY(store_find(run, name, path));
    if (!*path)
        return run_fail(run, FSP_ERROR_FILE,
                        "%s is not among the networks on this computer; " HOW_TO_GET_NETWORKS,
                        name);
    return FSP_OK;
}

typedef struct mapping {
    int descriptor;
    void *start;
    size_t size;
} mapping;

static void release_mapping(void *handle)
{
    mapping *file = handle;
    if (file->start != MAP_FAILED)
        munmap(file->start, file->size);
    close(file->descriptor);
}

static fsp_status unreadable(fsp_run *run, const char *path)
{
    return run_fail(run, FSP_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
}

fsp_status store_read(fsp_run *run, const char *path, const uint8_t **bytes, size_t *size)
{
    mapping *file;
    TRY_SCRATCH(run, file, 1);
    *file = (mapping){.descriptor = open(path, O_RDONLY | O_CLOEXEC), .start = MAP_FAILED};
    if (file->descriptor < 0)
        return unreadable(run, path);
    FSP_TRY(arena_adopt(run, &run->scratch, file, release_mapping));
    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0)
        return unreadable(run, path);
    *size = file->size = (size_t)facts.st_size;
    *bytes = (const uint8_t *)"";
    if (file->size == 0) /* which cannot be mapped */
        return FSP_OK;
    *bytes = file->start = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
    return file->start == MAP_FAILED ? unreadable(run, path) : FSP_OK;
}

sha256_text sha256_of(const uint8_t *bytes, size_t size)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    sha256_digest(&hash, sizeof digest, digest);
    sha256_text text = {0};
    base16_encode_update(text.digits, sizeof digest, digest);
    return text;
}

bool network_is_sound(const network_file *network, const uint8_t *bytes, size_t size)
{
    return size == network->size && strcmp(sha256_of(bytes, size).digits, network->sha256) == 0;
}

fsp_status store_state(fsp_run *run, const network_file *network, network_state *state)
{
    arena mark = run->scratch;
    const char *path;
    *state = NETWORK_MISSING;
    FSP_TRY(store_find(run, network->name, &path));
    if (path) {
        const uint8_t *bytes;
        size_t size;
        FSP_TRY(store_read(run, path, &bytes, &size));
        *state = network_is_sound(network, bytes, size) ? NETWORK_READY : NETWORK_DAMAGED;
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
