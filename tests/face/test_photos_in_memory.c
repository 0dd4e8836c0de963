#include "support/support.h"

enum { WIDTH = 5, HEIGHT = 3, AREA = WIDTH * HEIGHT, GAP = 3, HEADER = 11 };

static const uint8_t *colour_file(void)
{
    uint8_t *file = test_zeros(HEADER + 3 * AREA, 1);
    snprintf((char *)file, HEADER + 1, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (size_t i = 0; i < 3 * (size_t)AREA; i++)
        file[HEADER + i] = (uint8_t)(i * i * 7);
    return file;
}

/* `order` has the source's channel for each of a pixel's bytes. The last line has no gap. */
static fsp_photo with_gaps(const uint8_t *source, size_t channels, fsp_photo_format format,
                           const char *order)
{
    size_t depth = strlen(order), stride = WIDTH * depth + GAP, size = HEIGHT * stride - GAP;
    uint8_t *bytes = test_zeros(size, 1);
    for (size_t i = 0; i < AREA; i++)
        for (size_t c = 0; c < depth; c++)
            bytes[i / WIDTH * stride + i % WIDTH * depth + c] =
                source[i * channels + (size_t)(order[c] - '0')];
    return (fsp_photo){.label = "ann",
                       .bytes = bytes,
                       .size = size,
                       .format = format,
                       .width = WIDTH,
                       .height = HEIGHT,
                       .stride = stride};
}

TEST(every_format_gives_the_row_of_the_file)
{
    const uint8_t *file = colour_file(), *rgb = file + HEADER;
    uint8_t grey[AREA];
    for (size_t i = 0; i < AREA; i++)
        grey[i] = (uint8_t)((299 * rgb[3 * i] + 587 * rgb[3 * i + 1] + 114 * rgb[3 * i + 2] + 500) /
                            1000);
    const fsp_photo photos[] = {
        {.label = "bob", .path = temporary_file("bob.ppm", file, HEADER + 3 * AREA)},
        {.label = "ann", .bytes = file, .size = HEADER + 3 * AREA},
        with_gaps(rgb, 3, FSP_PHOTO_RGB, "012"),
        with_gaps(rgb, 3, FSP_PHOTO_BGR, "210"),
        with_gaps(rgb, 3, FSP_PHOTO_RGBA, "0121"),
        with_gaps(grey, 1, FSP_PHOTO_GREY, "0"),
    };
    fsp_data *data;
    assert_ok(fsp_photos_load(test_context(), photos, COUNT_OF(photos), NULL, &data));
    fsp_table table = fsp_data_table(keep_data(data));
    assert_int_equal(table.rows, COUNT_OF(photos));
    assert_int_equal(table.classes, 2);
    assert_string_equal(table.row_names[0], "photo 2");
    for (size_t row = 0; row < table.rows; row++)
        assert_memory_equal(table.bytes + row * AREA, grey, AREA);
}

static void expect_refusal(fsp_photo photo, const char *words)
{
    fsp_data *data;
    assert_fails(fsp_photos_load(test_context(), &photo, 1, NULL, &data), FSP_ERROR_USAGE, words);
    assert_null(data);
}

TEST(fields_that_do_not_agree_are_refused)
{
    const fsp_photo sound = with_gaps(colour_file() + HEADER, 3, FSP_PHOTO_RGB, "012");
#define WITH_FIELD(field, value, words)                                                            \
    do {                                                                                           \
        fsp_photo photo = sound;                                                                   \
        photo.field = value;                                                                       \
        expect_refusal(photo, words);                                                              \
    } while (0)
    WITH_FIELD(size, sound.size - 1, "too few");
    WITH_FIELD(stride, SIZE_MAX / 2 + 1, "too few");
    WITH_FIELD(stride, WIDTH, "less than a line");
    WITH_FIELD(height, 0, "a width and a height");
    WITH_FIELD(format, FSP_PHOTO_ENCODED, "need a format");
    WITH_FIELD(bytes, NULL, "neither a path nor bytes");
    WITH_FIELD(label, NULL, "no label");
    WITH_FIELD(reserved[0], 1, "does not have");
}

RUN_TESTS(TEST_CASE(every_format_gives_the_row_of_the_file),
          TEST_CASE(fields_that_do_not_agree_are_refused))
