#include "io/images/jpeg_encode.h"

#ifdef FSP_WITHOUT_CODECS

#include "io/images/png_encode.h"

/* It gives the refusal of a build without codecs. */
fsp_status jpeg_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    return png_encode(run, image, file, file_size);
}

#else

#include <turbojpeg.h>

enum { QUALITY = 90 };

static void release_encoder(void *handle)
{
    tjDestroy(handle);
}

fsp_status jpeg_encode(fsp_run *run, const raster *image, const uint8_t **file, size_t *file_size)
{
    tjhandle encoder = tjInitCompress();
    FSP_TRY(arena_adopt(run, &run->scratch, encoder, release_encoder));
    int width = (int)image->size.width, height = (int)image->size.height;
    int sampling = image->coloured ? TJSAMP_420 : TJSAMP_GRAY;
    unsigned long size = tjBufSize(width, height, sampling);
    uint8_t *bytes;
    TRY_SCRATCH(run, bytes, size);
    if (tjCompress2(encoder, image->pixels, width, 0, height,
                    image->coloured ? TJPF_RGB : TJPF_GRAY, &bytes, &size, sampling, QUALITY,
                    TJFLAG_NOREALLOC) != 0)
        return run_fail(run, FSP_ERROR_MEMORY, "cannot make a JPEG image: %s",
                        tjGetErrorStr2(encoder));
    *file = bytes;
    *file_size = size;
    return FSP_OK;
}

#endif
