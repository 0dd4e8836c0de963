/* Netpbm's PBM, PGM and PPM: P1 to P3 hold their samples as text, P4 to P6 as bytes. */
#include "io/images/pnm.h"

#include "io/images/format.h"

typedef struct pnm_reader {
    const uint8_t *at, *end;
    bool is_text, is_bitmap;
    size_t width, height, channels, maximum;
} pnm_reader;

static bool is_space(uint8_t character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_digit(uint8_t character)
{
    return character >= '0' && character <= '9';
}

static void skip_comment(pnm_reader *reader)
{
    if (reader->at < reader->end && *reader->at == '#')
        while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
            reader->at++;
}

static void skip_gap(pnm_reader *reader)
{
    for (skip_comment(reader); reader->at < reader->end && is_space(*reader->at);
         skip_comment(reader))
        reader->at++;
}

/* A table's header may begin with "P1" and a tab too, but no number follows. */
static bool matches(byte_span start)
{
    if (start.size < 3 || start.bytes[0] != 'P' || start.bytes[1] < '1' || start.bytes[1] > '6')
        return false;
    pnm_reader reader = {.at = start.bytes + 2, .end = start.bytes + start.size};
    skip_gap(&reader);
    return reader.at > start.bytes + 2 && (reader.at == reader.end || is_digit(*reader.at));
}

static fsp_status ends_early(fsp_run *run)
{
    return image_damaged(run, &pnm_format, "the file ends early");
}

static fsp_status read_number(fsp_run *run, pnm_reader *reader, bool one_digit, size_t *number)
{
    skip_gap(reader);
    if (reader->at == reader->end)
        return ends_early(run);
    if (!is_digit(*reader->at))
        return image_damaged(run, &pnm_format, "other text stands where a number should");
    uint64_t value = 0;
    do {
        value = value * 10 + (uint64_t)(*reader->at++ - '0');
        if (value > UINT32_MAX)
            return image_damaged(run, &pnm_format, "a number is too large");
    } while (!one_digit && reader->at < reader->end && is_digit(*reader->at));
    *number = (size_t)value;
    return FSP_OK;
}

static fsp_status read_header(fsp_run *run, byte_span file, pnm_reader *reader)
{
    if (!matches(file))
        return ends_early(run);
    int kind = file.bytes[1] - '1';
    *reader = (pnm_reader){.at = file.bytes + 2,
                           .end = file.bytes + file.size,
                           .is_text = kind < 3,
                           .is_bitmap = kind % 3 == 0,
                           .channels = kind % 3 == 2 ? 3 : 1,
                           .maximum = 1};
    FSP_TRY(read_number(run, reader, false, &reader->width));
    FSP_TRY(read_number(run, reader, false, &reader->height));
    if (!reader->is_bitmap)
        FSP_TRY(read_number(run, reader, false, &reader->maximum));
    if (reader->maximum == 0 || reader->maximum > UINT16_MAX)
        return image_damaged(run, &pnm_format, "its maximum value is not from 1 to 65535");
    skip_comment(reader);
    if (reader->at == reader->end)
        return ends_early(run);
    if (!is_space(*reader->at++))
        return image_damaged(run, &pnm_format, "no space follows its header");
    return FSP_OK;
}

static fsp_status measure(fsp_run *run, byte_span file, image_header *header)
{
    pnm_reader reader;
    FSP_TRY(read_header(run, file, &reader));
    header->size = (image_size){reader.width, reader.height};
    return FSP_OK;
}

/* Exact for binary samples, and a lower bound for text. */
static size_t line_size(const pnm_reader *reader)
{
    if (reader->is_bitmap && !reader->is_text)
        return (reader->width + 7) / 8;
    return reader->width * reader->channels *
           (reader->maximum > UINT8_MAX && !reader->is_text ? 2 : 1);
}

pnm_extent pnm_extent_of(byte_span start)
{
    if (!matches(start))
        return (pnm_extent){.needs_more = start.size < 3};
    fsp_run quiet = {0};
    pnm_reader reader = {0};
    if (read_header(&quiet, start, &reader) != FSP_OK)
        return (pnm_extent){.needs_more = reader.at == reader.end};
    size_t size;
    if (__builtin_mul_overflow(line_size(&reader), reader.height, &size) ||
        __builtin_add_overflow(size, (size_t)(reader.at - start.bytes), &size))
        size = SIZE_MAX;
    return (pnm_extent){.size = size, .maximum = reader.maximum};
}

static size_t binary_sample(const pnm_reader *reader, size_t i)
{
    if (reader->is_bitmap)
        return reader->at[i / 8] >> (7 - i % 8) & 1;
    return reader->maximum > UINT8_MAX ? reader->at[2 * i] << 8 | reader->at[2 * i + 1]
                                       : reader->at[i];
}

static fsp_status read_line(fsp_run *run, pnm_reader *reader, uint16_t *samples)
{
    for (size_t i = 0; i < reader->width * reader->channels; i++) {
        size_t sample;
        if (reader->is_text)
            FSP_TRY(read_number(run, reader, reader->is_bitmap, &sample));
        else
            sample = binary_sample(reader, i);
        if (sample > reader->maximum)
            return image_damaged(run, &pnm_format, "a pixel is above its maximum value");
        samples[i] = (uint16_t)sample;
    }
    if (!reader->is_text)
        reader->at += line_size(reader);
    return FSP_OK;
}

static fsp_status convert(fsp_run *run, pnm_reader *reader, raster *image)
{
    uint16_t *samples;
    size_t length = reader->width * reader->channels;
    TRY_SCRATCH(run, samples, length * reader->height);
    for (size_t y = 0; y < reader->height; y++)
        FSP_TRY(read_line(run, reader, samples + y * length));
    deep_image deep = {image->size, reader->channels, samples, (uint16_t)reader->maximum,
                       .inverted = reader->is_bitmap};
    return raster_from_deep(run, deep, image->coloured, image);
}

static fsp_status decode(fsp_run *run, byte_span file, image_size wanted, bool coloured,
                         raster *image)
{
    (void)wanted;
    pnm_reader reader;
    FSP_TRY(read_header(run, file, &reader));
    size_t needed = line_size(&reader) * reader.height, left = (size_t)(reader.end - reader.at);
    if (left < needed)
        return ends_early(run);
    /* A header written on Windows ends in CR LF, where the format has one byte. */
    if (left == needed + 1 && reader.at[-1] == '\r' && reader.at[0] == '\n')
        reader.at++;
    *image = (raster){{reader.width, reader.height}, coloured, reader.at};
    bool holds_bytes = !reader.is_text && reader.maximum == UINT8_MAX;
    if (holds_bytes && reader.channels == RGB_CHANNELS)
        return raster_from_rgb(run, reader.at, image->size, line_size(&reader), coloured, image);
    return holds_bytes && !coloured ? FSP_OK : convert(run, &reader, image);
}

const image_format pnm_format = {"PNM", matches, measure, decode, .short_header = true};
