/* WebP, on libwebp. The image is a file's first frame; transparency is ignored. */
#include "io/images/format.h"
#include "io/images/orientation.h"
#include "io/images/signatures.h"

#include <webp/decode.h>
#include <webp/demux.h>

static void release_chunks(void *chunks)
{
    WebPDemuxDelete(chunks);
}

/* Scratch keeps the chunks. libwebp's iterators own nothing. */
static fsp_status open_frame(fsp_run *run, byte_span file, WebPDemuxer **chunks,
                             WebPIterator *frame)
{
    *chunks = WebPDemux(&(WebPData){file.bytes, file.size});
    if (!*chunks)
        return image_damaged(run, &webp_format, "the file is incomplete");
    FSP_TRY(arena_adopt(run, &run->scratch, *chunks, release_chunks));
    if (!WebPDemuxGetFrame(*chunks, 1, frame))
        return image_damaged(run, &webp_format, "it has no pixels");
    return FSP_OK;
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    WebPDemuxer *chunks;
    WebPIterator frame = {0};
    FSP_TRY(open_frame(run, file, &chunks, &frame));
    header->size = (image_size){(size_t)frame.width, (size_t)frame.height};
    WebPChunkIterator exif;
    if (!WebPDemuxGetChunk(chunks, "EXIF", 1, &exif))
        return FSP_OK;
    return exif_orientation(run, (byte_span){exif.chunk.bytes, exif.chunk.size},
                            &header->orientation);
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    WebPDemuxer *chunks;
    WebPIterator frame = {0};
    FSP_TRY(open_frame(run, file, &chunks, &frame));
    image_size size = {(size_t)frame.width, (size_t)frame.height};
    size_t stride = RGB_CHANNELS * size.width;
    uint8_t *samples;
    TRY_SCRATCH(run, samples, stride * size.height);
    if (!WebPDecodeRGBInto(frame.fragment.bytes, frame.fragment.size, samples, stride * size.height,
                           (int)stride))
        return image_damaged(run, &webp_format, "it cannot be decoded");
    return raster_from_rgb(run, samples, size, stride, coloured, image);
}

const image_format webp_format = {"WebP", is_webp, measure, decode, .short_header = false};
