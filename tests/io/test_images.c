#include "io/images/image.h"
#include "support/files.h"
#include "synthetic_faces.h"

#include <gif_lib.h>
#include <png.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <unistd.h>
#include <webp/encode.h>

enum { WIDTH = 45, HEIGHT = 52, EXIF_SIZE = 32, EXIF_PREFIX = 6 };

#define FILE_OF(literal) temporary_file("image", literal, sizeof(literal) - 1)
#define IMAGE_OF(width, height, ...) ((grey_image){{width, height}, (const uint8_t[]){__VA_ARGS__}})

static fsp_status try_read(const char *path)
{
    grey_image image;
    return image_read(test_run(), path, (image_size){0}, &image);
}

static grey_image decoded(const char *path)
{
    grey_image image = {0};
    image_size size = {0};
    assert_ok(image_read(test_run(), path, size, &image));
    assert_ok(image_measure(test_run(), path, &size));
    assert_memory_equal(&size, &image.size, sizeof size);
    return image;
}

/* From the path, which must agree with decoding the file's bytes. */
static colour_image decoded_in_colour(const char *path)
{
    raster image = {0}, from_bytes = {0};
    byte_span file;
    file.bytes = (uint8_t *)file_content(path, &file.size);
    assert_ok(image_read_raster(test_run(), path, (image_size){0}, true, &image));
    assert_ok(image_decode(test_run(), file, (image_size){0}, true, &from_bytes));
    assert_memory_equal(&from_bytes.size, &image.size, sizeof image.size);
    assert_memory_equal(from_bytes.pixels, image.pixels, 3 * image.size.width * image.size.height);
    return (colour_image){image.size, image.pixels};
}

/* The same size, and samples within `worst` levels, and within 1.5 on average. */
static void assert_alike(const char *path, raster image, raster expected, int worst)
{
    assert_memory_equal(&image.size, &expected.size, sizeof image.size);
    size_t count = image.size.width * image.size.height * (image.coloured ? 3 : 1);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        int error = abs(image.pixels[i] - expected.pixels[i]);
        if (error > worst)
            fail_msg("%s: sample %zu is off by %d", path, i, error);
        total += error;
    }
    assert_near(total / (double)count, 0, 1.5);
}

static raster grey_raster(grey_image image)
{
    return (raster){image.size, false, image.pixels};
}

/* Both when it is read as grey, and when it is read in colour and then made grey. */
static void assert_reads_as(const char *path, grey_image expected, int worst)
{
    grey_image faded = {0};
    assert_ok(grey_from_colour(test_run(), decoded_in_colour(path), &faded));
    assert_alike(path, grey_raster(decoded(path)), grey_raster(expected), worst);
    assert_alike(path, grey_raster(faded), grey_raster(expected), worst);
}

static void assert_colours(const char *path, colour_image expected, int worst)
{
    colour_image image = decoded_in_colour(path);
    assert_alike(path, (raster){image.size, true, image.pixels},
                 (raster){expected.size, true, expected.pixels}, worst);
}

static grey_image face(size_t width, size_t height)
{
    uint8_t *pixels = test_zeros(width, height);
    synthetic_face(0, 0, width, height, 1, pixels);
    return (grey_image){{width, height}, pixels};
}

/* Each pixel's value in `copies` bytes, then `spare` bytes of 0. */
static uint8_t *repeated(grey_image image, size_t copies, size_t spare)
{
    size_t count = image.size.width * image.size.height;
    uint8_t *samples = test_zeros(count, copies + spare);
    for (size_t i = 0; i < count; i++)
        memset(samples + i * (copies + spare), image.pixels[i], copies);
    return samples;
}

static uint8_t *exif_block(int orientation)
{
    uint8_t *block = memcpy(test_zeros(EXIF_SIZE, 1),
                            "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01", 24);
    block[25] = (uint8_t)orientation;
    return block;
}

typedef struct png_form {
    int colour_type, depth, interlace, orientation;
} png_form;

/* A palette is the grey ramp reversed. The EXIF block follows the pixels. */
static const char *png_file(image_size size, png_form form, const uint8_t *samples)
{
    const char *path = temporary_path("image");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, size.width, size.height, form.depth, form.colour_type, form.interlace,
                 0, 0);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[255 - i] = (png_color){i, i, i};
    if (form.colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 256);
        png_set_tRNS(png, info, (const png_byte[]){0}, 1, NULL);
    }
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t y = 0; y < size.height; y++)
            png_write_row(png, samples + y * png_get_rowbytes(png, info));
    if (form.orientation)
        png_write_chunk(png, (png_const_bytep) "eXIf", exif_block(form.orientation) + EXIF_PREFIX,
                        EXIF_SIZE - EXIF_PREFIX);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return path;
}

static const char *jpeg_file(image_size size, int format, const uint8_t *samples, int flags,
                             int orientation)
{
    tjhandle handle = tjInitCompress();
    uint8_t *jpeg = NULL;
    unsigned long length = 0;
    assert_int_equal(tjCompress2(handle, samples, size.width, 0, size.height, format, &jpeg,
                                 &length, format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_444, 100,
                                 flags),
                     0);
    const char *path = temporary_path("image");
    FILE *file = fopen(path, "wb");
    fwrite((const uint8_t[]){0xFF, 0xD8, 0xFF, 0xE1, 0, EXIF_SIZE + 2}, 1, 6, file);
    fwrite(exif_block(orientation), 1, EXIF_SIZE, file);
    fwrite(jpeg + 2, 1, length - 2, file);
    fclose(file);
    tjFree(jpeg);
    tjDestroy(handle);
    return path;
}

TEST(pnm_in_every_form)
{
    grey_image ramp = IMAGE_OF(3, 1, 0, 51, 255), bits = IMAGE_OF(3, 2, 0, 255, 0, 255, 255, 0);
    assert_reads_as(FILE_OF("P5 3 1 255\n\0\x33\xFF"), ramp, 0);
    assert_reads_as(FILE_OF("P5\r\n3 1\r\n255\r\n\0\x33\xFF"), ramp, 0);
    assert_reads_as(FILE_OF("P5\n# a\n3 # b\n1\n5# c\n\0\1\5"), ramp, 0);
    assert_reads_as(FILE_OF("P5 3 1 1000\n\0\0\0\xC8\x03\xE8"), ramp, 0);
    assert_reads_as(FILE_OF("P2\r\n3 1\r\n65535\r\n0 13107\r\n65535"), ramp, 0);
    const char *long_header = test_format("P2\n#%900s\n3 1 255 0 51 255", "");
    assert_reads_as(temporary_file("image", long_header, strlen(long_header)), ramp, 0);
    assert_reads_as(FILE_OF("P5 2 1 255\n\n "), IMAGE_OF(2, 1, '\n', ' '), 0);
    assert_reads_as(FILE_OF("P1 3 2 101 0 0 1"), bits, 0);
    assert_reads_as(FILE_OF("P4 3 2\n\xA0\x20"), bits, 0);
    assert_reads_as(FILE_OF("P3 3 1 1 1 0 0 0 1 0 0 0 1"), IMAGE_OF(3, 1, 76, 150, 29), 0);
    assert_reads_as(FILE_OF("P6 1 1 255\n\xFF\xFF\0"), IMAGE_OF(1, 1, 226), 0);
}

TEST(png_in_every_form)
{
    static const struct {
        png_form form;
        size_t copies, alpha;
    } forms[] = {
        {{PNG_COLOR_TYPE_GRAY, 8, 0, 0}, 1, 0},       {{PNG_COLOR_TYPE_GRAY, 16, 1, 0}, 2, 0},
        {{PNG_COLOR_TYPE_GRAY_ALPHA, 8, 0, 0}, 1, 1}, {{PNG_COLOR_TYPE_RGB, 8, 1, 0}, 3, 0},
        {{PNG_COLOR_TYPE_RGB_ALPHA, 16, 0, 0}, 6, 2},
    };
    const grey_image images[] = {face(WIDTH, HEIGHT), face(1, 3)};
    for (const grey_image *image = images; image < images + COUNT_OF(images); image++)
        for (size_t f = 0; f < COUNT_OF(forms); f++) {
            const uint8_t *samples = repeated(*image, forms[f].copies, forms[f].alpha);
            assert_reads_as(png_file(image->size, forms[f].form, samples), *image, 0);
        }
    grey_image ramp = IMAGE_OF(3, 1, 0, 85, 255);
    png_form palette = {PNG_COLOR_TYPE_PALETTE, 8, 0, 0}, two_bits = {PNG_COLOR_TYPE_GRAY, 2, 0, 0};
    assert_reads_as(png_file(ramp.size, palette, (const uint8_t[]){255, 170, 0}), ramp, 0);
    assert_reads_as(png_file(ramp.size, two_bits, (const uint8_t[]){0x1C}), ramp, 0);
}

TEST(jpeg_in_grey_colour_and_inks)
{
    grey_image image = face(WIDTH, HEIGHT);
    assert_reads_as(jpeg_file(image.size, TJPF_GRAY, image.pixels, 0, 1), image, 2);
    assert_reads_as(jpeg_file(image.size, TJPF_RGB, repeated(image, 3, 0), TJFLAG_PROGRESSIVE, 1),
                    image, 2);
    const uint8_t half_black_red[] = {255, 0, 0, 128};
    assert_reads_as(jpeg_file((image_size){1, 1}, TJPF_CMYK, half_black_red, 0, 1),
                    IMAGE_OF(1, 1, 38), 1);
}

TEST(exif_orientation_is_applied)
{
    static const uint8_t upright[8][6] = {
        {10, 20, 30, 40, 50, 60}, {30, 20, 10, 60, 50, 40}, {60, 50, 40, 30, 20, 10},
        {40, 50, 60, 10, 20, 30}, {10, 40, 20, 50, 30, 60}, {40, 10, 50, 20, 60, 30},
        {60, 30, 50, 20, 40, 10}, {30, 60, 20, 50, 10, 40},
    };
    const image_size wide = {3, 2}, tall = {2, 3};
    for (int tag = 1; tag <= 8; tag++) {
        grey_image expected = {tag < 5 ? wide : tall, upright[tag - 1]};
        assert_reads_as(png_file(wide, (png_form){PNG_COLOR_TYPE_GRAY, 8, 0, tag}, upright[0]),
                        expected, 0);
        assert_reads_as(jpeg_file(wide, TJPF_GRAY, upright[0], 0, tag), expected, 2);
    }
}

TEST(a_large_jpeg_is_reduced_to_no_less_than_twice_the_wanted_size)
{
    grey_image large = face(402, 200), image = {0};
    const char *path = jpeg_file(large.size, TJPF_GRAY, large.pixels, 0, 6);
    assert_ok(image_read(test_run(), path, (image_size){20, 50}, &image));
    assert_int_equal(image.size.width, 50);
    assert_int_equal(image.size.height, 101);
}

static void assert_refused_at_any_length(const char *path)
{
    assert_ok(try_read(path));
    FILE *file = fopen(path, "rb");
    fseek(file, 0, SEEK_END);
    for (long length = ftell(file); length-- > 0;) {
        assert_int_equal(truncate(path, length), 0);
        arena mark = test_run()->scratch;
        assert_fails(try_read(path), FSP_ERROR_DATA, "replace or remove it");
        arena_rewind(&test_run()->scratch, mark);
    }
    fclose(file);
}

/* With a comment before the frame. The palette is the grey ramp reversed, with full blue if
 * `bluish`. */
static const char *gif_file(grey_image image, bool interlaced, bool bluish)
{
    const char *path = temporary_path("image");
    int width = (int)image.size.width, height = (int)image.size.height;
    GifFileType *gif = EGifOpenFileName(path, false, NULL);
    assert_non_null(gif);
    gif->SWidth = width;
    gif->SHeight = height;
    gif->SColorResolution = 8;
    GifColorType greys[256];
    gif->SColorMap = &(ColorMapObject){.ColorCount = 256, .BitsPerPixel = 8, .Colors = greys};
    for (int i = 0; i < 256; i++)
        greys[i] = (GifColorType){255 - i, 255 - i, bluish ? 255 : 255 - i};
    uint8_t *indices = repeated(image, 1, 0), comment[] = "a face";
    for (int i = 0; i < width * height; i++)
        indices[i] = 255 - indices[i];
    ExtensionBlock extension = {sizeof comment, comment, COMMENT_EXT_FUNC_CODE};
    SavedImage frame = {{0, 0, width, height, interlaced, NULL}, indices, 1, &extension};
    gif->SavedImages = &frame;
    gif->ImageCount = 1;
    assert_int_equal(EGifSpew(gif), GIF_OK);
    return path;
}

TEST(gif_plain_interlaced_and_cut_short)
{
    grey_image image = face(WIDTH, HEIGHT);
    assert_reads_as(gif_file(image, false, false), image, 0);
    const char *path = gif_file(image, true, false);
    assert_reads_as(path, image, 0);
    for (off_t length = 1200; length > 6; length -= 7) {
        assert_int_equal(truncate(path, length), 0);
        assert_fails(try_read(path), FSP_ERROR_DATA, "the GIF image is damaged");
    }
}

static void overwrite(const char *path, long offset, const void *bytes, size_t count)
{
    FILE *file = fopen(path, "r+b");
    fseek(file, offset, SEEK_SET);
    fwrite(bytes, 1, count, file);
    fclose(file);
}

static size_t offset_of(const char *path, const char *marker)
{
    size_t size;
    const char *bytes = file_content(path, &size);
    const char *found = memmem(bytes, size, marker, strlen(marker));
    assert_non_null(found);
    return (size_t)(found - bytes);
}

static const char *bmp_file(grey_image image)
{
    const char *path = temporary_path("image");
    assert_true(
        stbi_write_bmp(path, image.size.width, image.size.height, 3, repeated(image, 3, 0)));
    return path;
}

TEST(bmp_whole_cut_short_and_too_large)
{
    enum { WIDTH_AT = 18, HEIGHT_AT = 22, COMPRESSION_AT = 30 };
    assert_reads_as(bmp_file(face(WIDTH, HEIGHT)), face(WIDTH, HEIGHT), 0);
    assert_refused_at_any_length(bmp_file(face(12, 12)));
    const char *path = bmp_file(IMAGE_OF(1, 2, 10, 20));
    overwrite(path, HEIGHT_AT, "\xFE\xFF\xFF\xFF", 4);
    assert_reads_as(path, IMAGE_OF(1, 2, 20, 10), 0);
    overwrite(path, WIDTH_AT, "\0\x50\0\0\0\x50\0\0", 8);
    assert_fails(try_read(path), FSP_ERROR_DATA, "past the limit");
    overwrite(path, COMPRESSION_AT, "\1", 1);
    assert_fails(try_read(path), FSP_ERROR_DATA, "run-length BMP images are not supported");
}

typedef struct tiff_form {
    int colours, alpha, depth, compression, tile;
    uint32_t tag, value; /* one more field, if any */
} tiff_form;

static void write_tiles(TIFF *tiff, image_size size, size_t side, size_t bytes,
                        const uint8_t *samples)
{
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, (uint32_t)side);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, (uint32_t)side);
    for (size_t top = 0; top < size.height; top += side)
        for (size_t left = 0; left < size.width; left += side) {
            uint8_t *tile = test_zeros(side * side, bytes);
            for (size_t y = top; y < min_size(top + side, size.height); y++)
                memcpy(tile + (y - top) * side * bytes, samples + (y * size.width + left) * bytes,
                       min_size(side, size.width - left) * bytes);
            assert_true(TIFFWriteTile(tiff, tile, left, top, 0, 0) > 0);
        }
}

static const char *tiff_of_samples(image_size size, tiff_form form, uint8_t *samples)
{
    const char *path = temporary_path("image");
    TIFF *tiff = TIFFOpen(path, "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)size.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, form.colours + form.alpha);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, form.depth);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 form.colours == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, form.compression);
    if (form.alpha)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    if (form.tag)
        TIFFSetField(tiff, form.tag, form.value);
    if (form.tile)
        write_tiles(tiff, size, form.tile, (form.colours + form.alpha) * form.depth / 8, samples);
    else
        assert_true(TIFFWriteEncodedStrip(tiff, 0, samples, TIFFStripSize(tiff)) > 0);
    TIFFClose(tiff);
    return path;
}

/* Any alpha is 0. */
static const char *tiff_file(grey_image image, tiff_form form)
{
    size_t copies = form.colours * form.depth / 8, spare = form.alpha * form.depth / 8;
    return tiff_of_samples(image.size, form, repeated(image, copies, spare));
}

static tiff_form grey_tiff(int compression, uint32_t tag, uint32_t value)
{
    return (tiff_form){1, 0, 8, compression, 0, tag, value};
}

TEST(tiff_in_every_form)
{
    grey_image image = face(WIDTH, HEIGHT);
    for (int bits = 0; bits < 32; bits++) {
        tiff_form form = {.colours = bits & 1 ? 3 : 1,
                          .alpha = (bits & 2) != 0,
                          .depth = bits & 4 ? 16 : 8,
                          .compression = bits & 8 ? COMPRESSION_LZW : COMPRESSION_NONE,
                          .tile = bits & 16};
        assert_reads_as(tiff_file(image, form), image, 0);
    }
    assert_reads_as(tiff_file(image, grey_tiff(COMPRESSION_JPEG, TIFFTAG_JPEGQUALITY, 100)), image,
                    2);
}

TEST(tiff_orientation_is_applied)
{
    grey_image image = face(WIDTH, HEIGHT);
    for (int tag = 1; tag <= 8; tag++) {
        grey_image upright =
            decoded(png_file(image.size, (png_form){.depth = 8, .orientation = tag}, image.pixels));
        tiff_form form = grey_tiff(COMPRESSION_NONE, TIFFTAG_ORIENTATION, tag);
        assert_reads_as(tiff_file(image, form), upright, 0);
        form.tile = 16;
        assert_reads_as(tiff_file(image, form), upright, 0);
    }
}

TEST(bad_tiff_is_refused)
{
    grey_image image = face(WIDTH, HEIGHT);
    const char *path =
        tiff_file(image, grey_tiff(COMPRESSION_NONE, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT));
    assert_fails(try_read(path), FSP_ERROR_DATA, "signed and floating-point TIFF");
    path =
        tiff_file(image, grey_tiff(COMPRESSION_NONE, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE));
    assert_fails(try_read(path), FSP_ERROR_DATA, "camera raw");
    path = tiff_file(image, grey_tiff(COMPRESSION_JPEG, TIFFTAG_JPEGQUALITY, 100));
    overwrite(path, 200, "\xFF\xD9", 2);
    assert_fails(try_read(path), FSP_ERROR_DATA, "the TIFF image is damaged");
    assert_int_equal(truncate(path, 300), 0);
    assert_fails(try_read(path), FSP_ERROR_DATA, "the TIFF image is damaged");
}

TEST(webp_whole_and_cut_short)
{
    grey_image image = face(WIDTH, HEIGHT);
    uint8_t *bytes;
    size_t size = WebPEncodeLosslessRGB(repeated(image, 3, 0), WIDTH, HEIGHT, 3 * WIDTH, &bytes);
    const char *path = temporary_file("image", bytes, size);
    WebPFree(bytes);
    assert_reads_as(path, image, 0);
    assert_refused_at_any_length(path);
}

/* Each channel is another face. */
static colour_image colourful(size_t width, size_t height)
{
    uint8_t *pixels = test_zeros(width * height, 3), *channel = test_zeros(width, height);
    for (size_t c = 0; c < 3; c++) {
        synthetic_face(c, 0, width, height, 1, channel);
        for (size_t i = 0; i < width * height; i++)
            pixels[3 * i + c] = channel[i];
    }
    return (colour_image){{width, height}, pixels};
}

TEST(colours_come_through_every_format)
{
    colour_image image = colourful(WIDTH, HEIGHT);
    image_size size = image.size;
    for (int interlace = 0; interlace < 2; interlace++)
        assert_colours(
            png_file(size, (png_form){PNG_COLOR_TYPE_RGB, 8, interlace, 0}, image.pixels), image,
            0);
    assert_colours(jpeg_file(size, TJPF_RGB, image.pixels, 0, 1), image, 4);
    for (int tile = 0; tile <= 16; tile += 16) {
        tiff_form form = {.colours = 3, .depth = 8, .compression = COMPRESSION_NONE, .tile = tile};
        assert_colours(tiff_of_samples(size, form, (uint8_t *)image.pixels), image, 0);
    }
    assert_true(stbi_write_bmp(temporary_path("image"), WIDTH, HEIGHT, 3, image.pixels));
    assert_colours(temporary_path("image"), image, 0);
    uint8_t *webp;
    size_t length = WebPEncodeLosslessRGB(image.pixels, WIDTH, HEIGHT, 3 * WIDTH, &webp);
    assert_colours(temporary_file("image", webp, length), image, 0);
    WebPFree(webp);

    colour_image pair = {{2, 1}, (const uint8_t[]){51, 51, 255, 102, 102, 255}};
    assert_colours(gif_file(IMAGE_OF(2, 1, 51, 102), false, true), pair, 0);
    assert_colours(FILE_OF("P6 2 1 255\n\x33\x33\xFF\x66\x66\xFF"), pair, 0);
    assert_colours(FILE_OF("P3 2 1 5 1 1 5 2 2 5"), pair, 0);
    assert_colours(FILE_OF("P5 1 1 255\n\x33"), (colour_image){{1, 1}, (uint8_t[]){51, 51, 51}}, 0);
    const uint8_t half_black_orange[] = {255, 128, 0, 128};
    assert_colours(jpeg_file((image_size){1, 1}, TJPF_CMYK, half_black_orange, 0, 1),
                   (colour_image){{1, 1}, (uint8_t[]){128, 64, 0}}, 1);
}

/* Orange above blue, from libheif's encoder. libheif pads the lines of an image of this width. */
TEST(colours_come_through_avif)
{
#ifndef FSP_HAVE_HEIF
    skip();
#endif
    static const char avif[] =
        "\x00\x00\x00\x1C\x66\x74\x79\x70\x61\x76\x69\x66\x00\x00\x00\x00\x61\x76\x69\x66\x6D\x69"
        "\x66\x31\x6D\x69\x61\x66\x00\x00\x00\xEA\x6D\x65\x74\x61\x00\x00\x00\x00\x00\x00\x00\x21"
        "\x68\x64\x6C\x72\x00\x00\x00\x00\x00\x00\x00\x00\x70\x69\x63\x74\x00\x00\x00\x00\x00\x00"
        "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x0E\x70\x69\x74\x6D\x00\x00\x00\x00\x00\x01\x00"
        "\x00\x00\x22\x69\x6C\x6F\x63\x00\x00\x00\x00\x44\x40\x00\x01\x00\x01\x00\x00\x00\x00\x01"
        "\x0E\x00\x01\x00\x00\x00\x00\x00\x00\x00\x21\x00\x00\x00\x23\x69\x69\x6E\x66\x00\x00\x00"
        "\x00\x00\x01\x00\x00\x00\x15\x69\x6E\x66\x65\x02\x00\x00\x00\x00\x01\x00\x00\x61\x76\x30"
        "\x31\x00\x00\x00\x00\x6A\x69\x70\x72\x70\x00\x00\x00\x4B\x69\x70\x63\x6F\x00\x00\x00\x13"
        "\x63\x6F\x6C\x72\x6E\x63\x6C\x78\x00\x02\x00\x02\x00\x06\x80\x00\x00\x00\x0C\x61\x76\x31"
        "\x43\x81\x20\x02\x00\x00\x00\x00\x14\x69\x73\x70\x65\x00\x00\x00\x00\x00\x00\x00\x12\x00"
        "\x00\x00\x10\x00\x00\x00\x10\x70\x69\x78\x69\x00\x00\x00\x00\x03\x08\x08\x08\x00\x00\x00"
        "\x17\x69\x70\x6D\x61\x00\x00\x00\x00\x00\x00\x00\x01\x00\x01\x04\x81\x82\x03\x84\x00\x00"
        "\x00\x29\x6D\x64\x61\x74\x12\x00\x0A\x08\x38\x10\xE3\xEC\x20\x40\x40\xD2\x32\x13\x44\x30"
        "\x00\x00\x14\xE6\x29\xE9\x92\x85\xDB\x34\x0D\x6F\xAD\x0B\xE6\x4E\xE0";
    uint8_t pixels[16][18][3];
    for (size_t y = 0; y < 16; y++)
        for (size_t x = 0; x < 18; x++)
            memcpy(pixels[y][x], y < 8 ? (uint8_t[]){200, 100, 30} : (uint8_t[]){30, 100, 200}, 3);
    assert_colours(FILE_OF(avif), (colour_image){{18, 16}, (uint8_t *)pixels}, 3);
}

/* Black, grey and white stripes, from libavif's encoder. */
TEST(monochrome_avif_of_limited_range_reaches_black_and_white)
{
#ifndef FSP_HAVE_HEIF
    skip();
#endif
    static const char avif[] =
        "\x00\x00\x00\x1C\x66\x74\x79\x70\x61\x76\x69\x66\x00\x00\x00\x00\x61\x76\x69\x66\x6D\x69"
        "\x66\x31\x6D\x69\x61\x66\x00\x00\x00\xE9\x6D\x65\x74\x61\x00\x00\x00\x00\x00\x00\x00\x21"
        "\x68\x64\x6C\x72\x00\x00\x00\x00\x00\x00\x00\x00\x70\x69\x63\x74\x00\x00\x00\x00\x00\x00"
        "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x0E\x70\x69\x74\x6D\x00\x00\x00\x00\x00\x01\x00"
        "\x00\x00\x1E\x69\x6C\x6F\x63\x00\x00\x00\x00\x44\x00\x00\x01\x00\x01\x00\x00\x00\x01\x00"
        "\x00\x01\x0D\x00\x00\x00\x1A\x00\x00\x00\x28\x69\x69\x6E\x66\x00\x00\x00\x00\x00\x01\x00"
        "\x00\x00\x1A\x69\x6E\x66\x65\x02\x00\x00\x00\x00\x01\x00\x00\x61\x76\x30\x31\x43\x6F\x6C"
        "\x6F\x72\x00\x00\x00\x00\x68\x69\x70\x72\x70\x00\x00\x00\x49\x69\x70\x63\x6F\x00\x00\x00"
        "\x14\x69\x73\x70\x65\x00\x00\x00\x00\x00\x00\x00\x10\x00\x00\x00\x10\x00\x00\x00\x0E\x70"
        "\x69\x78\x69\x00\x00\x00\x00\x01\x08\x00\x00\x00\x0C\x61\x76\x31\x43\x81\x00\x1C\x00\x00"
        "\x00\x00\x13\x63\x6F\x6C\x72\x6E\x63\x6C\x78\x00\x01\x00\x0D\x00\x06\x00\x00\x00\x00\x17"
        "\x69\x70\x6D\x61\x00\x00\x00\x00\x00\x00\x00\x01\x00\x01\x04\x01\x02\x83\x04\x00\x00\x00"
        "\x22\x6D\x64\x61\x74\x12\x00\x0A\x08\x18\x0C\xFF\xD8\x60\x21\xA0\xC4\x32\x0C\x44\x00\x00"
        "\xB0\x70\x8F\xC0\xEC\x33\x2F\xD5\x60";
    uint8_t pixels[16][16];
    for (size_t y = 0; y < 16; y++)
        memset(pixels[y], y < 4 ? 0 : y < 8 ? 100 : 255, 16);
    assert_reads_as(FILE_OF(avif), (grey_image){{16, 16}, (uint8_t *)pixels}, 1);
    const char *path = FILE_OF(avif);
    overwrite(path, (long)offset_of(path, "pitm"), "free", 4);
    assert_fails(try_read(path), FSP_ERROR_DATA, "No 'pitm' box");
    assert_fails(try_read(temporary_file("image", avif, 100)), FSP_ERROR_DATA, "is damaged");
}

TEST(colours_stay_together_when_turned)
{
    colour_image image = colourful(WIDTH, HEIGHT);
    uint8_t channel[WIDTH * HEIGHT], upright[3 * WIDTH * HEIGHT];
    for (int tag = 2; tag <= 8; tag++) {
        grey_image turned = {0};
        for (size_t c = 0; c < 3; c++) {
            for (size_t i = 0; i < COUNT_OF(channel); i++)
                channel[i] = image.pixels[3 * i + c];
            turned =
                decoded(png_file(image.size, (png_form){.depth = 8, .orientation = tag}, channel));
            for (size_t i = 0; i < COUNT_OF(channel); i++)
                upright[3 * i + c] = turned.pixels[i];
        }
        assert_colours(
            png_file(image.size, (png_form){PNG_COLOR_TYPE_RGB, 8, 0, tag}, image.pixels),
            (colour_image){turned.size, upright}, 0);
    }
}

TEST(a_large_jpeg_is_reduced_in_colour_too)
{
    colour_image large = colourful(400, 200);
    raster image = {0};
    const char *path = jpeg_file(large.size, TJPF_RGB, large.pixels, 0, 1);
    assert_ok(image_read_raster(test_run(), path, (image_size){50, 20}, true, &image));
    uint8_t means[50][100][3];
    for (size_t y = 0; y < 50; y++)
        for (size_t x = 0; x < 100; x++)
            for (size_t c = 0; c < 3; c++) {
                unsigned sum = 0;
                for (size_t i = 0; i < 16; i++)
                    sum += large.pixels[3 * ((4 * y + i / 4) * 400 + 4 * x + i % 4) + c];
                means[y][x][c] = (uint8_t)((sum + 8) / 16);
            }
    assert_alike(path, image, (raster){{100, 50}, true, (uint8_t *)means}, 4);
}

static fsp_status try_decode(const char *bytes)
{
    raster image;
    byte_span file = {(const uint8_t *)bytes, strlen(bytes)};
    return image_decode(test_run(), file, (image_size){0}, true, &image);
}

TEST(bad_bytes_in_memory_are_refused)
{
    assert_fails(try_decode(""), FSP_ERROR_DATA, "empty");
    assert_fails(try_decode("words"), FSP_ERROR_DATA, "not a PNM");
    assert_fails(try_decode("P6 2"), FSP_ERROR_DATA, "ends early");
    assert_fails(try_decode("P6 2 1 255 abcde"), FSP_ERROR_DATA, "ends early");
    assert_fails(try_decode("P6 20000 20000 255 "), FSP_ERROR_DATA, "past the limit");
}

TEST(truncated_files_are_refused)
{
    grey_image image = face(12, 12);
    assert_refused_at_any_length(FILE_OF("P5 2 2 65535\nabcdefgh"));
    assert_refused_at_any_length(FILE_OF("P2 2 2 9\n1 2 3 4"));
    assert_refused_at_any_length(png_file(image.size, (png_form){.depth = 8}, image.pixels));
    assert_refused_at_any_length(jpeg_file(image.size, TJPF_GRAY, image.pixels, 0, 1));
    assert_refused_at_any_length(
        jpeg_file(image.size, TJPF_GRAY, image.pixels, TJFLAG_PROGRESSIVE, 1));
}

TEST(bad_files_name_their_cause)
{
    assert_fails(try_read(FILE_OF("")), FSP_ERROR_DATA, "empty");
    assert_fails(try_read(FILE_OF("P1\tP2\n1\t2\n")), FSP_ERROR_DATA, "the file is not a PNM");
    assert_fails(try_read(FILE_OF("\xFF\n")), FSP_ERROR_DATA, "JPEG XL images are not supported");
    assert_fails(try_read(FILE_OF("P5 0 4 255\n")), FSP_ERROR_DATA, "no pixels");
    assert_fails(try_read(FILE_OF("P5 1 1 0\na")), FSP_ERROR_DATA, "maximum value");
    assert_fails(try_read(FILE_OF("P2 1 1 9\n10")), FSP_ERROR_DATA, "above its maximum");
    assert_fails(try_read(FILE_OF("P2 1 1 9\nx")), FSP_ERROR_DATA, "where a number should");
    assert_fails(try_read(FILE_OF("P5 20000 20000 255\n")), FSP_ERROR_DATA, "past the limit");
    assert_fails(try_read(FILE_OF("P5 99999999999999999999 1 255\n")), FSP_ERROR_DATA, "too large");
    assert_fails(try_read(temporary_path("absent")), FSP_ERROR_FILE, "No such file");

    grey_image image = face(WIDTH, HEIGHT);
    const char *path = png_file(image.size, (png_form){.depth = 8}, image.pixels);
    overwrite(path, 200, "overwritten", 11);
    assert_fails(try_read(path), FSP_ERROR_DATA, "the PNG image is damaged");
}

/* The file, with `count` bytes put in before the one at `offset`. */
static const char *with_insertion(const char *path, size_t offset, const void *bytes, size_t count)
{
    size_t size;
    const char *old = file_content(path, &size);
    char *longer = test_zeros(size + count, 1);
    memcpy(longer, old, offset);
    memcpy(longer + offset, bytes, count);
    memcpy(longer + offset + count, old + offset, size - offset);
    return temporary_file("image", longer, size + count);
}

TEST(harmless_oddities_of_a_jpeg_change_no_pixel)
{
    colour_image source = colourful(WIDTH, HEIGHT);
    const char *path = jpeg_file(source.size, TJPF_RGB, source.pixels, 0, 6);
    colour_image colour = decoded_in_colour(path);
    grey_image grey = decoded(path);
    overwrite(path, (long)offset_of(path, "JFIF") + 5, "\3", 1);
    overwrite(path, (long)offset_of(path, "\xFF\xDA") + 11, "\0\0\0", 3);
    with_insertion(path, offset_of(path, "\xFF\xD9"), test_zeros(300, 1), 300);
    with_insertion(path, offset_of(path, "\xFF\xDB"), source.pixels, 100);
    with_insertion(path, offset_of(path, "\xFF\xE1"), "\0\0\0", 3);
    assert_colours(path, colour, 0);
    assert_alike(path, grey_raster(decoded(path)), grey_raster(grey), 0);
    assert_refused_at_any_length(path);
}

TEST(a_jpeg_whose_scan_is_damaged_is_refused)
{
    grey_image image = face(WIDTH, HEIGHT);
    const char *path = jpeg_file(image.size, TJPF_GRAY, image.pixels, 0, 1);
    size_t size, scan = offset_of(path, "\xFF\xDA") + 10;
    with_insertion(path, scan, file_content(path, &size) + scan, 600);
    assert_fails(try_read(path), FSP_ERROR_DATA, "the JPEG image is damaged");
    path = jpeg_file(image.size, TJPF_GRAY, image.pixels, 0, 1);
    overwrite(path, (long)scan + 300, "\xFF\xD9", 2);
    assert_fails(try_read(path), FSP_ERROR_DATA, "the JPEG image is damaged");
}

TEST(a_gap_before_the_pixels_of_a_bmp_is_skipped)
{
    enum { OFFSET_AT = 10, HEADERS = 54 };
    colour_image image = colourful(12, 12);
    for (size_t gap = 2; gap < 5000; gap *= 7) {
        assert_true(stbi_write_bmp(temporary_path("image"), 12, 12, 3, image.pixels));
        const char *path =
            with_insertion(temporary_path("image"), HEADERS, test_zeros(gap, 1), gap);
        overwrite(path, OFFSET_AT, (uint8_t[]){(HEADERS + gap) % 256, (HEADERS + gap) / 256}, 2);
        assert_colours(path, image, 0);
        if (gap < 100)
            assert_refused_at_any_length(path);
    }
}

static unsigned at_depth(uint8_t level, int bits)
{
    return (level * ((1U << bits) - 1) + 127) / 255;
}

typedef struct tiff_variant {
    int depth, used, photometric, extras;
    bool planar;
} tiff_variant;

/* In big-endian strips of five lines. The extra samples are unassociated alpha of 0. */
static const char *tiff_variant_file(raster image, tiff_variant form)
{
    const char *path = temporary_path("image");
    size_t channels = channel_count(image.coloured), stored = channels + form.extras;
    size_t planes = form.planar ? stored : 1, per_pixel = stored / planes;
    TIFF *tiff = TIFFOpen(path, "wb");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)image.size.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)image.size.height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 5);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)stored);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, form.depth);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, form.photometric);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, form.extras, (uint16_t[]){EXTRASAMPLE_UNASSALPHA, 0});
    if (form.used % 2) /* which no reader could guess */
        TIFFSetField(tiff, TIFFTAG_MAXSAMPLEVALUE, at_depth(255, form.used));
    for (size_t plane = 0; plane < planes; plane++)
        for (size_t y = 0; y < image.size.height; y++) {
            uint8_t *line = test_zeros(image.size.width * per_pixel, 2);
            for (size_t i = 0; i < image.size.width * per_pixel; i++) {
                size_t c = plane + i % per_pixel, pixel = y * image.size.width + i / per_pixel;
                uint8_t level = c < channels ? image.pixels[pixel * channels + c] : 0;
                unsigned sample = at_depth(
                    form.photometric == PHOTOMETRIC_MINISWHITE ? 255 - level : level, form.used);
                if (form.depth == 16)
                    ((uint16_t *)line)[i] = (uint16_t)sample;
                else
                    for (size_t bit = i * form.depth, left = form.depth; left--; bit++)
                        line[bit / 8] |= (sample >> left & 1) << (7 - bit % 8);
            }
            assert_int_equal(TIFFWriteScanline(tiff, line, y, plane), 1);
        }
    TIFFClose(tiff);
    return path;
}

TEST(tiff_of_any_depth_with_planes_and_extra_samples)
{
    static const int depths[][2] = {{8, 8},   {10, 10}, {12, 12}, {14, 14},
                                    {16, 10}, {16, 11}, {16, 12}, {16, 16}};
    grey_image grey = face(WIDTH, HEIGHT);
    colour_image colour = colourful(WIDTH, HEIGHT);
    for (size_t d = 0; d < COUNT_OF(depths); d++)
        for (int i = 0; i < 6; i++) {
            tiff_variant form = {depths[d][0], depths[d][1], PHOTOMETRIC_RGB, i / 2, i % 2};
            assert_colours(tiff_variant_file((raster){colour.size, true, colour.pixels}, form),
                           colour, 0);
            form.photometric = PHOTOMETRIC_MINISBLACK;
            assert_reads_as(tiff_variant_file(grey_raster(grey), form), grey, 0);
            form.photometric = PHOTOMETRIC_MINISWHITE;
            assert_reads_as(tiff_variant_file(grey_raster(grey), form), grey, 0);
        }
}

static const uint8_t *in_16_bits(const uint8_t *levels, size_t count, int bits)
{
    uint8_t *samples = test_zeros(count, 2);
    for (size_t i = 0; i < count; i++) {
        samples[2 * i] = at_depth(levels[i], bits) / 256;
        samples[2 * i + 1] = at_depth(levels[i], bits) % 256;
    }
    return samples;
}

TEST(sixteen_bits_are_scaled_by_those_in_use)
{
    grey_image grey = face(WIDTH, HEIGHT);
    colour_image colour = colourful(WIDTH, HEIGHT);
    size_t area = (size_t)WIDTH * HEIGHT;
    for (int bits = 8; bits <= 16; bits += 2) {
        assert_reads_as(
            png_file(grey.size, (png_form){.depth = 16}, in_16_bits(grey.pixels, area, bits)), grey,
            0);
        assert_colours(png_file(colour.size, (png_form){PNG_COLOR_TYPE_RGB, 16, 1, 0},
                                in_16_bits(colour.pixels, 3 * area, bits)),
                       colour, 0);
    }
    assert_reads_as(FILE_OF("P2 3 1 65535 0 819 4095"), IMAGE_OF(3, 1, 0, 51, 255), 0);
    /* Dark bytes that were widened stay dark. */
    assert_reads_as(FILE_OF("P2 3 1 65535 0 257 2570"), IMAGE_OF(3, 1, 0, 1, 10), 0);
    assert_reads_as(FILE_OF("P2 3 1 65535 0 256 2560"), IMAGE_OF(3, 1, 0, 1, 10), 0);
}

/* The JPEGs' own loss is up to 10 levels. */
TEST(odd_files_of_one_picture)
{
    static const struct {
        const char *name;
        int worst;
    } cases[] = {
        {"sos_zeros.jpg", 10},
        {"pad_before_eoi.jpg", 10},
        {"pad_before_exif.jpg", 10},
        {"pad_between_segments.jpg", 10},
        {"jfif2.jpg", 10},
        {"gap2.bmp", 0},
        {"12bit.tif", 0},
        {"16with12.tif", 0},
        {"rgba2.tif", 0},
        {"ga_white_planar.tif", 0},
#ifdef FSP_HAVE_HEIF
        {"grey_limited.avif", 8},
#endif
    };
    const char *folder = case_path("photos");
    grey_image expected = decoded(test_format("%s/expected.png", folder));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reads_as(test_format("%s/%s", folder, cases[i].name), expected, cases[i].worst);
    assert_int_equal(decoded(test_format("%s/rgb24_with_table.bmp", folder)).size.width, 8);
#ifdef FSP_HAVE_HEIF
    const char *from_ios = test_format("%s/ios18_like.heic", folder);
    if (try_read(from_ios) != FSP_OK)
        assert_fails(try_read(from_ios), FSP_ERROR_DATA, "need libheif 1.18");
#endif
}

static bool is_supported_case(const char *name)
{
#ifndef FSP_HAVE_HEIF
    if (strstr(name, ".heic"))
        return false;
#endif
    return strcmp(name, "rle8.bmp") != 0;
}

TEST(one_face_saved_in_many_ways)
{
    const char *folder = case_path("images");
    grey_image original = decoded(test_format("%s/p5.pgm", folder));
    FILE *list = fopen(case_path("images.tsv"), "r");
    assert_non_null(list);
    size_t cases = 0;
    for (char name[64], rule[64]; fscanf(list, "%63s %63s", name, rule) == 2; cases++) {
        const char *path = test_format("%s/%s", folder, name);
        if (!is_supported_case(name))
            assert_fails(try_read(path), FSP_ERROR_DATA, "images are not supported");
        else if (strcmp(rule, "reject") == 0)
            assert_fails(try_read(path), FSP_ERROR_DATA, "replace or remove it");
        else
            assert_reads_as(path, original, strcmp(rule, "approx") == 0 ? 8 : 0);
    }
    fclose(list);
    assert_true(cases > 0);
}

RUN_TESTS(TEST_CASE(pnm_in_every_form), TEST_CASE(png_in_every_form),
          TEST_CASE(jpeg_in_grey_colour_and_inks), TEST_CASE(exif_orientation_is_applied),
          TEST_CASE(a_large_jpeg_is_reduced_to_no_less_than_twice_the_wanted_size),
          TEST_CASE(gif_plain_interlaced_and_cut_short), TEST_CASE(truncated_files_are_refused),
          TEST_CASE(bmp_whole_cut_short_and_too_large), TEST_CASE(tiff_in_every_form),
          TEST_CASE(tiff_orientation_is_applied), TEST_CASE(bad_tiff_is_refused),
          TEST_CASE(webp_whole_and_cut_short), TEST_CASE(bad_files_name_their_cause),
          TEST_CASE(colours_come_through_every_format), TEST_CASE(colours_come_through_avif),
          TEST_CASE(monochrome_avif_of_limited_range_reaches_black_and_white),
          TEST_CASE(colours_stay_together_when_turned),
          TEST_CASE(a_large_jpeg_is_reduced_in_colour_too),
          TEST_CASE(bad_bytes_in_memory_are_refused), TEST_CASE(one_face_saved_in_many_ways),
          TEST_CASE(harmless_oddities_of_a_jpeg_change_no_pixel),
          TEST_CASE(a_jpeg_whose_scan_is_damaged_is_refused),
          TEST_CASE(a_gap_before_the_pixels_of_a_bmp_is_skipped),
          TEST_CASE(tiff_of_any_depth_with_planes_and_extra_samples),
          TEST_CASE(sixteen_bits_are_scaled_by_those_in_use), TEST_CASE(odd_files_of_one_picture))
