#include "face/embed/description.h"

#include "base/document.h"
#include "base/text.h"
#include "face/networks/store.h"

#include <math.h>
#include <string.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 1024, LONGEST_NAME = 40 };

#define ARCFACE_CROP                                                                               \
    "\"size\": [112, 112], \"channels\": \"rgb\", \"landmarks\": [[38.2946, 51.6963], "            \
    "[73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]"

static const struct {
    const char *name, *text;
} built_in[] = {
    {"sface", "{\"name\": \"sface\", \"file\": \"face_recognition_sface_2021dec.onnx\", "
              "\"mean\": [0, 0, 0], \"divisor\": 1, " ARCFACE_CROP "}"},
    {"arcface", "{\"name\": \"arcface\", \"file\": \"w600k_r50.onnx\", "
                "\"mean\": [127.5, 127.5, 127.5], \"divisor\": 127.5, " ARCFACE_CROP "}"},
};

bool is_embedder_name(const char *text)
{
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length > 0 && length <= LONGEST_NAME && !text[length];
}

static fsp_status read_landmarks(fsp_run *run, json_t *list, embedder *usage)
{
    bool sound = json_array_size(list) == EMBEDDER_LANDMARKS;
    for (size_t i = 0; sound && i < EMBEDDER_LANDMARKS; i++) {
        double *x = &usage->landmarks[i][0], *y = &usage->landmarks[i][1];
        sound = json_unpack(json_array_get(list, i), "[FF!]", x, y) == 0 && *x >= 0 &&
                *x < (double)usage->width && *y >= 0 && *y < (double)usage->height;
    }
    if (!sound || usage->landmarks[1][0] - usage->landmarks[0][0] < 1)
        return run_fail(run, FSP_ERROR_DATA,
                        "\"landmarks\" must be five points [x, y] inside the crop, beginning with "
                        "the eye on the picture's left");
    return FSP_OK;
}

static fsp_status read_scaling(fsp_run *run, json_t *means, json_t *divisor, embedder *usage)
{
    double mean[3];
    bool sound = json_unpack(means, "[FFF!]", &mean[0], &mean[1], &mean[2]) == 0;
    for (size_t c = 0; sound && c < 3; c++) {
        sound = fabs(mean[c]) <= 255;
        usage->mean[c] = sound ? (float)mean[c] : 0;
    }
    if (!sound)
        return run_fail(run, FSP_ERROR_DATA,
                        "\"mean\" must be [red, green, blue], on the scale of 0 to 255");
    double value = json_number_value(divisor);
    if (value < 1e-6 || value > 1e6)
        return run_fail(run, FSP_ERROR_DATA, "\"divisor\" must be a number from 1e-6 to 1e6");
    usage->scale = (float)(1 / value);
    return FSP_OK;
}

/* `path` is left as the description has it. */
static fsp_status parse(fsp_run *run, const char *text, size_t length, embedder_description *found)
{
    json_error_t error;
    json_t *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        return run_fail(run, FSP_ERROR_DATA, "line %d is not JSON: %s", error.line, error.text);
    FSP_TRY(document_own(run, root));

    const char *channels;
    json_t *size, *mean, *divisor, *landmarks;
    if (json_unpack_ex(root, &error, JSON_STRICT, "{ss ss so ss so so so}", "name", &found->name,
                       "file", &found->path, "size", &size, "channels", &channels, "mean", &mean,
                       "divisor", &divisor, "landmarks", &landmarks))
        return run_fail(run, FSP_ERROR_DATA,
                        "a description has the keys name, file, size, channels, mean, divisor and "
                        "landmarks (%s)",
                        error.text);
    if (!is_embedder_name(found->name))
        return run_fail(run, FSP_ERROR_DATA, "\"name\" must be up to %d letters, digits, - and _",
                        LONGEST_NAME);
    json_int_t width, height;
    if (json_unpack(size, "[II!]", &width, &height) || width < SMALLEST_SIDE ||
        height < SMALLEST_SIDE || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return run_fail(run, FSP_ERROR_DATA, "\"size\" must be [width, height], each from %d to %d",
                        SMALLEST_SIDE, LARGEST_SIDE);
    found->usage = (embedder){
        .width = (size_t)width, .height = (size_t)height, .bgr = !strcmp(channels, "bgr")};
    if (!found->usage.bgr && strcmp(channels, "rgb") != 0)
        return run_fail(run, FSP_ERROR_DATA, "\"channels\" must be \"rgb\" or \"bgr\"");
    FSP_TRY(read_scaling(run, mean, divisor, &found->usage));
    return read_landmarks(run, landmarks, &found->usage);
}

static fsp_status read_built_in(fsp_run *run, const char *text, embedder_description *found)
{
    FSP_TRY(parse(run, text, strlen(text), found));
    const char *file = found->path;
    FSP_TRY(store_find(run, file, &found->path));
    if (!found->path)
        return run_fail(run, FSP_ERROR_FILE,
                        "the embedder %s needs %s; get it from its makers and put it in the folder "
                        "that 'facespace models' shows",
                        found->name, file);
    return FSP_OK;
}

static fsp_status read_file(fsp_run *run, const char *path, embedder_description *found)
{
    const uint8_t *text;
    size_t length;
    FSP_TRY(store_read(run, path, &text, &length));
    FSP_TRY(run_locate(run, parse(run, (const char *)text, length, found), path));
    const char *slash = strrchr(path, '/');
    if (slash && found->path[0] != '/')
        TRY_TEXT(run, found->path, "%.*s/%s", (int)(slash - path), path, found->path);
    return FSP_OK;
}

fsp_status description_find(fsp_run *run, const char *choice, embedder_description *found)
{
    const char *ending = strrchr(choice, '.');
    if (ending && !strcmp(ending, ".json"))
        return read_file(run, choice, found);
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (!strcmp(choice, built_in[i].name))
            return read_built_in(run, built_in[i].text, found);

    const char *file, *path = NULL;
    TRY_TEXT(run, file, "%s.json", choice);
    if (is_embedder_name(choice))
        FSP_TRY(store_find(run, file, &path));
    if (!path)
        return run_fail(run, FSP_ERROR_USAGE,
                        "there is no embedder '%s'; choose dlib, sface, arcface or the path of a "
                        "description, or put NAME.json in the folder that 'facespace models' shows",
                        choice);
    return read_file(run, path, found);
}
