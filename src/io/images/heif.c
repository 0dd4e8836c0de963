/* HEIC and AVIF, on libheif where the build found it. The image is a file's primary one, which
 * libheif itself turns upright. */
#include "base/text.h"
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
    EACH(get_version);                                                                             \
    EACH(get_version_number);                                                                      \
    EACH(nclx_color_profile_free);                                                                 \
    EACH(image_get_bits_per_pixel_range);                                                          \
    EACH(image_get_chroma_format);                                                                 \
    EACH(image_get_nclx_color_profile);                                                            \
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
    if (error.code == heif_error_Memory_allocation_error &&
        error.subcode != heif_suberror_Security_limit_exceeded)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    if (error.code == heif_error_Unsupported_feature)
        return run_fail(run, FSP_ERROR_DATA, "libheif %s cannot read it (%s); convert it to PNG",
                        heif.get_version(), error.message);
    const char *cause;
    TRY_TEXT(run, cause, "%.*s", (int)strcspn(error.message, "\n"), error.message);
    return image_damaged(run, &heif_format, cause);
}

/* Before 1.18, libheif takes the links between the images in a photo from iOS 18 for an error. */
static fsp_status read_structure(fsp_run *run, struct heif_context *context, byte_span file)
{
    enum { VERSION_FOR_IOS_18 = 1 << 24 | 18 << 16 };
    struct heif_error error =
        heif.context_read_from_memory_without_copy(context, file.bytes, file.size, NULL);
    bool is_cut_short = error.subcode == heif_suberror_End_of_data ||
                        error.subcode == heif_suberror_Invalid_box_size ||
                        error.subcode == heif_suberror_No_meta_box;
    if (error.code == heif_error_Ok || is_cut_short ||
        heif.get_version_number() >= VERSION_FOR_IOS_18)
        return checked(run, error);
    return run_fail(run, FSP_ERROR_DATA,
                    "libheif %s cannot read it (%s); photos from iOS 18 need libheif 1.18 or "
                    "later, so install that, or convert the photo to JPEG",
                    heif.get_version(), error.message);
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
    FSP_TRY(read_structure(run, context, file));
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

/* One channel of a decoded picture. */
typedef struct heif_plane {
    image_size size;
    const uint8_t *bytes;
    size_t stride;
} heif_plane;

static fsp_status get_plane(fsp_run *run, const struct heif_image *picture,
                            enum heif_channel channel, heif_plane *plane)
{
    int stride = 0;
    plane->bytes = heif.image_get_plane_readonly(picture, channel, &stride);
    plane->stride = (size_t)stride;
    plane->size = (image_size){(size_t)heif.image_get_width(picture, channel),
                               (size_t)heif.image_get_height(picture, channel)};
    return plane->bytes ? FSP_OK : image_damaged(run, &heif_format, "it has no pixels");
}

/* Scratch keeps the picture. */
static fsp_status decode_as(fsp_run *run, const struct heif_image_handle *handle,
                            enum heif_colorspace space, enum heif_chroma chroma,
                            struct heif_image **picture)
{
    FSP_TRY(checked(run, heif.decode_image(handle, picture, space, chroma, NULL)));
    return arena_adopt(run, &run->scratch, *picture, release_picture);
}

static bool is_all_grey(heif_plane rgb)
{
    for (size_t y = 0; y < rgb.size.height; y++)
        for (size_t x = 0; x < rgb.size.width; x++) {
            const uint8_t *pixel = rgb.bytes + y * rgb.stride + RGB_CHANNELS * x;
            if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
                return false;
        }
    return true;
}

static bool has_limited_range(const struct heif_image *picture)
{
    struct heif_color_profile_nclx *profile;
    if (heif.image_get_nclx_color_profile(picture, &profile).code != heif_error_Ok)
        return false;
    bool limited = !profile->full_range_flag;
    heif.nclx_color_profile_free(profile);
    return limited;
}

/* In video's limited range, black is 16 and white 235, or those shifted up to the depth. */
static fsp_status read_limited_grey(fsp_run *run, const struct heif_image *picture, bool coloured,
                                    raster *image)
{
    heif_plane grey;
    FSP_TRY(get_plane(run, picture, heif_channel_Y, &grey));
    int depth = heif.image_get_bits_per_pixel_range(picture, heif_channel_Y);
    size_t shift = depth > 8 ? (size_t)depth - 8 : 0;
    size_t black = (size_t)16 << shift, white = (size_t)235 << shift;
    uint16_t *samples;
    TRY_SCRATCH(run, samples, grey.size.width * grey.size.height);
    for (size_t y = 0; y < grey.size.height; y++) {
        const void *line = grey.bytes + y * grey.stride;
        for (size_t x = 0; x < grey.size.width; x++) {
            size_t sample = shift ? ((const uint16_t *)line)[x] : ((const uint8_t *)line)[x];
            samples[y * grey.size.width + x] =
                (uint16_t)(min_size(max_size(sample, black), white) - black);
        }
    }
    deep_image deep = {grey.size, 1, samples, .maximum = (uint16_t)(white - black)};
    return raster_from_deep(run, deep, coloured, image);
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    struct heif_image_handle *handle;
    struct heif_image *picture;
    heif_plane rgb;
    FSP_TRY(open_primary(run, file, &handle));
    FSP_TRY(decode_as(run, handle, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &picture));
    FSP_TRY(get_plane(run, picture, heif_channel_interleaved, &rgb));
    /* libheif ignores the range when it makes RGB of a monochrome image, and only decoding it as
     * stored shows whether it is one. */
    if (is_all_grey(rgb)) {
        FSP_TRY(decode_as(run, handle, heif_colorspace_undefined, heif_chroma_undefined, &picture));
        if (heif.image_get_chroma_format(picture) == heif_chroma_monochrome &&
            has_limited_range(picture))
            return read_limited_grey(run, picture, coloured, image);
    }
    return raster_from_rgb(run, rgb.bytes, rgb.size, rgb.stride, coloured, image);
}

const image_format heif_format = {"HEIC or AVIF", matches, measure, decode, .short_header = false};

#else

const image_format heif_format = {.name = "HEIC or AVIF", .matches = matches};

#endif
