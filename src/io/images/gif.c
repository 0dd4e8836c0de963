/* GIF, on giflib. The image is a file's first frame; transparency is ignored. */
#include "io/images/format.h"
#include "io/images/signatures.h"

#include <gif_lib.h>
#include <string.h>

static int supply_bytes(GifFileType *gif, GifByteType *bytes, int wanted)
{
    byte_span *unread = gif->UserData;
    size_t count = min_size((size_t)wanted, unread->size);
    memcpy(bytes, unread->bytes, count);
    *unread = (byte_span){unread->bytes + count, unread->size - count};
    return (int)count;
}

static void close_gif(void *gif)
{
    DGifCloseFile(gif, NULL);
}

static fsp_status failure(fsp_run *run, int code)
{
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    const char *cause =
        code == D_GIF_ERR_READ_FAILED ? "the file ends early" : GifErrorString(code);
    return image_damaged(run, &gif_format, cause ? cause : "it cannot be decoded");
}

static bool skip_extension(GifFileType *gif)
{
    int kind;
    GifByteType *block;
    int outcome = DGifGetExtension(gif, &kind, &block);
    while (outcome == GIF_OK && block)
        outcome = DGifGetExtensionNext(gif, &block);
    return outcome == GIF_OK;
}

/* Reads up to the first frame's pixels. Scratch keeps the decoder open. */
static fsp_status open_frame(fsp_run *run, byte_span file, GifFileType **opened)
{
    byte_span *unread;
    TRY_COPY(run, &run->scratch, unread, &file, 1);
    int code = D_GIF_ERR_READ_FAILED;
    GifFileType *gif = DGifOpen(unread, supply_bytes, &code);
    if (!gif)
        return failure(run, code);
    FSP_TRY(arena_adopt(run, &run->scratch, gif, close_gif));
    *opened = gif;
    for (GifRecordType record; DGifGetRecordType(gif, &record) == GIF_OK;) {
        if (record == TERMINATE_RECORD_TYPE)
            return image_damaged(run, &gif_format, "it has no pixels");
        if (record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif) == GIF_OK)
            return FSP_OK;
        if (record != EXTENSION_RECORD_TYPE || !skip_extension(gif))
            break;
    }
    return failure(run, gif->Error);
}

static image_size frame_size(const GifFileType *gif)
{
    return (image_size){(size_t)gif->Image.Width, (size_t)gif->Image.Height};
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    GifFileType *gif;
    FSP_TRY(open_frame(run, file, &gif));
    header->size = frame_size(gif);
    return FSP_OK;
}

static fsp_status read_lines(fsp_run *run, GifFileType *gif, size_t top, size_t step,
                             uint8_t *pixels)
{
    image_size size = frame_size(gif);
    for (size_t y = top; y < size.height; y += step)
        if (DGifGetLine(gif, pixels + y * size.width, gif->Image.Width) != GIF_OK)
            return failure(run, gif->Error);
    return FSP_OK;
}

static fsp_status read_indices(fsp_run *run, GifFileType *gif, uint8_t *pixels)
{
    static const size_t passes[][2] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    if (!gif->Image.Interlace)
        return read_lines(run, gif, 0, 1, pixels);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        FSP_TRY(read_lines(run, gif, passes[i][0], passes[i][1], pixels));
    return FSP_OK;
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    GifFileType *gif;
    FSP_TRY(open_frame(run, file, &gif));
    const ColorMapObject *palette = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    if (!palette)
        return image_damaged(run, &gif_format, "it has no palette");
    uint8_t shades[UINT8_MAX + 1][RGB_CHANNELS] = {0}, *indices, *pixels;
    for (int i = 0; i < palette->ColorCount; i++) {
        GifColorType colour = palette->Colors[i];
        convert_pixels((uint8_t[]){colour.Red, colour.Green, colour.Blue}, RGB_CHANNELS, 1,
                       coloured, shades[i], 1);
    }

    image_size size = frame_size(gif);
    size_t count = size.width * size.height, channels = channel_count(coloured);
    TRY_SCRATCH(run, pixels, count * channels);
    indices = pixels + count * (channels - 1); /* each pixel lands on indices already read */
    FSP_TRY(read_indices(run, gif, indices));
    for (size_t i = 0; i < count; i++)
        copy_pixel(pixels + i * channels, shades[indices[i]], coloured);
    *image = (raster){size, coloured, pixels};
    return FSP_OK;
}

const image_format gif_format = {"GIF", is_gif, measure, decode, .short_header = false};
