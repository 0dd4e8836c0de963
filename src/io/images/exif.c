#include "io/images/orientation.h"

#include <libexif/exif-data.h>
#include <string.h>

static void release_exif(void *exif)
{
    exif_data_unref(exif);
}

fsp_status exif_orientation(fsp_run *run, byte_span exif, int *orientation)
{
    static const char prefix[] = "Exif\0"; /* libexif needs it */
    size_t missing = has_bytes(exif, 0, prefix, sizeof prefix) ? 0 : sizeof prefix;
    uint8_t *block;
    TRY_SCRATCH(run, block, missing + exif.size);
    memcpy(block, prefix, missing);
    memcpy(block + missing, exif.bytes, exif.size);

    ExifData *tags = exif_data_new_from_data(block, (unsigned)(missing + exif.size));
    FSP_TRY(arena_adopt(run, &run->scratch, tags, release_exif));
    const ExifEntry *entry = exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(tags);
    *orientation = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        *orientation = exif_get_short(entry->data, order);
    return FSP_OK;
}
