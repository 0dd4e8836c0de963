/* HEIC and AVIF, on libheif where the build found it. The image is a file's primary one, which
 * libheif itself turns upright. */
#include "io/images/format.h"

static bool matches(byte_span start)
{
    return HAS_BYTES(start, 4, "ftyphei") || HAS_BYTES(start, 4, "ftypmif1") ||
           HAS_BYTES(start, 4, "ftypavif");
}

#ifdef FSP_HAVE_HEIF

#include <dlfcn.h>
#include <libheif/heif.h>
#include <pthread.h>

/* Loaded at first use: linking libheif and its video codecs adds 4 ms to every start. */
#define HEIF_FUNCTIONS(EACH)                                                                       \
    EACH(init);                                                                                    \
    EACH(context_alloc);                                                                           \
    EACH(context_free);                                                                            \
    EACH(context_get_primary_image_handle);                                                        \
    EACH(context_read_from_memory_without_copy);                                                   \
    EACH(decode_image);                                                                            \
    EACH(image_get_height);                                                                        \
    EACH(image_get_plane_readonly);                                                                \
    EACH(image_get_width);                                                                         \
    EACH(image_handle_get_height);                                                                 \
    EACH(image_handle_get_width);                                                                  \
    EACH(image_handle_release);                                                                    \
    EACH(image_release)
#define DECLARE(name) __typeof__ (&heif_##name)(name)
#define FIND(name)                                                                                 \
    heif.name = dlsym(library, "heif_" #name);                                                     \
    missing |= !heif.name

static struct {
    bool loaded;
    HEIF_FUNCTIONS(DECLARE);
} heif;

static void load_library(void)
{
    void *library = dlopen("libheif.so.1", RTLD_LAZY);
    if (!library)
        return;
    bool missing = false;
    HEIF_FUNCTIONS(FIND);
    heif.loaded = !missing && heif.init(NULL).code == heif_error_Ok;
}

static void release_context(void *context)
{
    heif.context_free(context);
}

static void release_handle(void *handle)
{
    heif.image_handle_release(handle);
}

static void release_picture(void *picture)
{
    heif.image_release(picture);
}

static fsp_status checked(fsp_run *run, struct heif_error error)
{
    if (error.code == heif_error_Ok)
        return FSP_OK;
    if (error.code == heif_error_Unsupported_feature)
        return image_unsupported(run, "such HEIC or AVIF");
    return image_damaged(run, &heif_format, "it cannot be decoded");
}

/* Scratch keeps the handle. */
static fsp_status open_primary(fsp_run *run, byte_span file, struct heif_image_handle **handle)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, load_library);
    if (!heif.loaded)
        return run_fail(
            run, FSP_ERROR_DATA,
            "HEIC and AVIF images need libheif; install it, or convert the image to PNG");
    struct heif_context *context = heif.context_alloc();
    FSP_TRY(arena_adopt(run, &run->scratch, context, release_context));
    FSP_TRY(checked(
        run, heif.context_read_from_memory_without_copy(context, file.bytes, file.size, NULL)));
    FSP_TRY(checked(run, heif.context_get_primary_image_handle(context, handle)));
    return arena_adopt(run, &run->scratch, *handle, release_handle);
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    struct heif_image_handle *handle;
    FSP_TRY(open_primary(run, file, &handle));
    header->size = (image_size){(size_t)heif.image_handle_get_width(handle),
                                (size_t)heif.image_handle_get_height(handle)};
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    struct heif_image_handle *handle;
    struct heif_image *picture;
    FSP_TRY(open_primary(run, file, &handle));
    FSP_TRY(checked(run, heif.decode_image(handle, &picture, heif_colorspace_RGB,
                                           heif_chroma_interleaved_RGB, NULL)));
    FSP_TRY(arena_adopt(run, &run->scratch, picture, release_picture));
    const enum heif_channel channel = heif_channel_interleaved;
    int stride;
    const uint8_t *samples = heif.image_get_plane_readonly(picture, channel, &stride);
    if (!samples)
        return image_damaged(run, &heif_format, "it has no pixels");
    image_size size = {(size_t)heif.image_get_width(picture, channel),
                       (size_t)heif.image_get_height(picture, channel)};
    return raster_from_rgb(run, samples, size, (size_t)stride, coloured, image);
}

const image_format heif_format = {"HEIC or AVIF", matches, measure, decode, .short_header = false};

#else

const image_format heif_format = {.name = "HEIC or AVIF", .matches = matches};

#endif
