#include "data/resize.h"
#include "support/support.h"

#include <math.h>

/* Source width and height, then the target's. */
static const size_t shapes[][4] = {
    {92, 112, 32, 32}, {168, 192, 84, 96}, {17, 9, 40, 31}, {33, 20, 33, 7},  {20, 33, 3, 33},
    {1, 1, 5, 4},      {37, 41, 1, 1},     {300, 3, 7, 9},  {19, 21, 19, 21}, {3, 3000, 2, 2},
};

static double catmull_rom(size_t from, size_t source_size, size_t to, size_t size)
{
    double ratio = (double)source_size / (double)size;
    double x = fabs((double)from + 0.5 - ((double)to + 0.5) * ratio) / fmax(ratio, 1);
    return x < 1 ? (1 - x) * (1 + x - 1.5 * x * x) : x < 2 ? (1 - x) * (2 - x) * (2 - x) / 2 : 0;
}

static double defined_pixel(const fsp_data *source, const fsp_data *result, size_t pixel)
{
    double sum = 0, total = 0;
    for (size_t y = 0; y < source->height; y++) {
        double down = catmull_rom(y, source->height, pixel / result->width, result->height);
        for (size_t x = 0; down != 0 && x < source->width; x++) {
            double weight =
                down * catmull_rom(x, source->width, pixel % result->width, result->width);
            sum += weight * source->bytes[y * source->width + x];
            total += weight;
        }
    }
    return sum / total;
}

static uint8_t *random_bytes(size_t count)
{
    random_stream random = {count};
    uint8_t *bytes = test_zeros(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_bits(&random);
    return bytes;
}

static fsp_data two_images(const size_t *shape, const uint8_t *bytes)
{
    return (fsp_data){.rows = 2,
                      .features = shape[0] * shape[1],
                      .width = shape[0],
                      .height = shape[1],
                      .bytes = bytes};
}

static fsp_data resized(const fsp_data *source, const size_t *shape)
{
    fsp_data result =
        data_reshaped(source, (data_form){shape[2] * shape[3], shape[2], shape[3], 0, NULL});
    assert_ok(resize_rows(test_run(), source, &result));
    arena_move(&test_run()->scratch, &result.memory);
    return result;
}

TEST(bytes_and_reals_follow_the_definition)
{
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        fsp_data bytes = two_images(shapes[s], random_bytes(2 * shapes[s][0] * shapes[s][1]));
        fsp_data reals = two_images(shapes[s], NULL), second = data_slice(&bytes, 1, 1);
        assert_ok(data_reals(test_run(), &bytes, &reals.reals));
        fsp_data from_bytes = resized(&bytes, shapes[s]), from_reals = resized(&reals, shapes[s]);
        for (size_t j = 0; j < from_bytes.features; j++) {
            double expected = defined_pixel(&second, &from_bytes, j);
            assert_near(from_reals.reals[from_reals.features + j], expected, 1e-9);
            assert_near(from_bytes.bytes[from_bytes.features + j], fmin(fmax(expected, 0), 255),
                        0.6);
        }
    }
}

TEST(white_stays_white)
{
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        size_t count = 2 * shapes[s][0] * shapes[s][1];
        fsp_data white = two_images(shapes[s], memset(test_zeros(count, 1), 255, count));
        fsp_data result = resized(&white, shapes[s]);
        for (size_t j = 0; j < 2 * result.features; j++)
            assert_int_equal(result.bytes[j], 255);
    }
}

TEST(each_colour_is_resized_as_a_grey_image_is)
{
    fsp_run *run = test_run();
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const size_t *shape = shapes[s];
        size_t before = shape[0] * shape[1], after = shape[2] * shape[3];
        const resizer *how;
        assert_ok(resizer_make(run, &run->scratch, shape[0], shape[1], shape[2], shape[3], &how));
        uint8_t *source = random_bytes(3 * before), *target = test_zeros(after, 3);
        uint8_t *channel = test_zeros(before, 1), *expected = test_zeros(after, 1);
        assert_ok(resize_rgb(run, how, source, target));
        for (size_t c = 0; c < 3; c++) {
            for (size_t i = 0; i < before; i++)
                channel[i] = source[3 * i + c];
            assert_ok(resize_bytes(run, how, channel, expected));
            for (size_t i = 0; i < after; i++)
                assert_int_equal(target[3 * i + c], expected[i]);
        }
    }
}

RUN_TESTS(TEST_CASE(each_colour_is_resized_as_a_grey_image_is),
          TEST_CASE(bytes_and_reals_follow_the_definition), TEST_CASE(white_stays_white))
