#include "io/images/encode.h"

#ifdef FSP_WITHOUT_CODECS

fsp_status png_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    (void)image, (void)file, (void)file_size;
    return run_fail(run, FSP_ERROR_USAGE,
                    "this build has no image codecs, so it cannot write pictures; build facespace "
                    "with FACESPACE_CODECS=ON");
}

fsp_status jpeg_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    return png_encode(run, image, file, file_size);
}

#else

#include <png.h>
#include <turbojpeg.h>

enum { JPEG_QUALITY = 92 };

fsp_status png_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->size.width,
                     .height = (png_uint_32)image->size.height,
                     .format = image->coloured ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, size);
    if (!png_image_write_to_memory(&png, bytes, &size, 0, image->pixels, 0, NULL))
        return run_fail(run, FSP_ERROR_MEMORY, "cannot make a PNG image: %s", png.message);
    *file = bytes;
    *file_size = size;
    return FSP_OK;
}

static void release_compressor(void *compressor)
{
    tjDestroy(compressor);
}

/* Colour keeps its full resolution, or the edges of lettering would bleed. */
fsp_status jpeg_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    int width = (int)image->size.width, height = (int)image->size.height;
    int sampling = image->coloured ? TJSAMP_444 : TJSAMP_GRAY;
    unsigned long size = tjBufSize(width, height, sampling);
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, size);
    tjhandle compressor = tjInitCompress();
    FSP_TRY(arena_adopt(run, &run->scratch, compressor, release_compressor));
    if (tjCompress2(compressor, image->pixels, width, 0, height,
                    image->coloured ? TJPF_RGB : TJPF_GRAY, &bytes, &size, sampling, JPEG_QUALITY,
                    TJFLAG_NOREALLOC) != 0)
        return run_fail(run, FSP_ERROR_MEMORY, "cannot make a JPEG image: %s",
                        tjGetErrorStr2(compressor));
    *file = bytes;
    *file_size = size;
    return FSP_OK;
}

#endif
