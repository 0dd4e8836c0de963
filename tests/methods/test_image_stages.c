#include "methods/defaults.h"
#include "pipeline/fit/step.h"
#include "support/contract.h"

enum { WIDTH = 13, HEIGHT = 10, PIXELS = WIDTH * HEIGHT, ROWS = 4 };

static fsp_data *noise_images(void)
{
    fsp_data *images = blob_data(ROWS, PIXELS, 2, 1, 1);
    for (size_t j = 0; j < (size_t)ROWS * PIXELS; j++)
        ((double *)images->reals)[j] = fmin(rint(60 * fabs(images->reals[j])), UINT8_MAX);
    images->width = WIDTH;
    images->height = HEIGHT;
    return images;
}

static const double *output_of(const char *pipeline, const fsp_data *images)
{
    const double *values;
    assert_ok(data_reals(test_run(), transformed(fitted(pipeline, images), images), &values));
    return values;
}

static double pixel(const double *image, int x, int y)
{
    return image[(int)fmin(fmax(y, 0), HEIGHT - 1) * WIDTH + (int)fmin(fmax(x, 0), WIDTH - 1)];
}

static double gaussian_average(const double *image, double centre_x, double centre_y, double sigma)
{
    double sum = 0, total = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double across = (x - centre_x) / sigma, down = (y - centre_y) / sigma;
            if (fmax(fabs(across), fabs(down)) > 3)
                continue;
            double weight = exp(-(across * across + down * down) / 2);
            sum += weight * pixel(image, x, y);
            total += weight;
        }
    return sum / total;
}

static double power_mean(const double *image, double exponent, double cap)
{
    double sum = 0;
    for (size_t j = 0; j < PIXELS; j++)
        sum += pow(fmin(fabs(image[j]), cap), exponent);
    return pow(sum / PIXELS, 1 / exponent);
}

TEST(resize_samples_a_ramp_at_the_new_pixels_centres)
{
    fsp_data *images = noise_images();
    for (size_t j = 0; j < (size_t)ROWS * PIXELS; j++)
        ((double *)images->reals)[j] = (double)j;
    const double *doubled = output_of("resize(width=26, height=20)", images);
    for (int row = 0; row < ROWS; row++)
        for (int y = 4; y < 16; y++)
            for (int x = 4; x < 22; x++)
                assert_near(doubled[(row * 20 + y) * 26 + x],
                            row * PIXELS + (y / 2.0 - 0.25) * WIDTH + x / 2.0 - 0.25, 1e-9);
}

TEST(the_logarithm_is_of_pixels_over_their_mean)
{
    const fsp_data *images = noise_images();
    const double *result = output_of("illumination(offset=0.05)", moved_data(images, 1e-3, 0));
    double mean = power_mean(images->reals, 1, INFINITY);
    for (size_t j = 0; j < PIXELS; j++)
        assert_near(result[j], log(images->reals[j] / mean + 0.05), 1e-5);
}

TEST(tan_triggs_follows_its_definition)
{
    const fsp_data *images = noise_images();
    double powers[PIXELS], filtered[PIXELS];
    for (size_t j = 0; j < PIXELS; j++)
        powers[j] = pow(images->reals[j], 0.2);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            filtered[y * WIDTH + x] =
                gaussian_average(powers, x, y, 1) - gaussian_average(powers, x, y, 2);
    for (int pass = 0; pass < 2; pass++) {
        double contrast = power_mean(filtered, 0.1, pass ? 10 : INFINITY);
        for (size_t j = 0; j < PIXELS; j++)
            filtered[j] /= contrast;
    }
    const double *result = output_of("illumination(method=tan_triggs)", images);
    for (size_t j = 0; j < PIXELS; j++)
        assert_near(result[j], 10 * tanh(filtered[j] / 10), 1e-3);
}

static void direction_channel(const double *image, double direction, double *channel)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double across = pixel(image, x + 1, y) - pixel(image, x - 1, y);
            double down = pixel(image, x, y + 1) - pixel(image, x, y - 1);
            channel[y * WIDTH + x] =
                hypot(across, down) * fmax(cos(atan2(down, across) - direction) - 0.4, 0);
        }
}

TEST(sift_follows_its_definition)
{
    enum { DIRECTIONS = 7, ACROSS = 4, DOWN = 3, CELLS = ACROSS * DOWN };
    const fsp_data *images = noise_images();
    double channel[PIXELS], pooled[CELLS][DIRECTIONS], sums[CELLS] = {0}, mean = 0;
    for (int k = 0; k < DIRECTIONS; k++) {
        direction_channel(images->reals + PIXELS, 2 * M_PI * k / DIRECTIONS, channel);
        for (int cell = 0; cell < CELLS; cell++) {
            int column = cell % ACROSS, line = cell / ACROSS;
            pooled[cell][k] = gaussian_average(channel, 4 * column, 0.5 + 4 * line, 1.2);
            sums[cell] += pooled[cell][k];
            mean += pooled[cell][k] / CELLS;
        }
    }
    const double *result =
        output_of("sift(orientations=7, sigma=1.2, step=4, softness=0.5, threshold=0.4)", images);
    for (int cell = 0; cell < CELLS; cell++)
        for (int k = 0; k < DIRECTIONS; k++)
            assert_near(result[(CELLS + cell) * DIRECTIONS + k],
                        sqrt(pooled[cell][k] / (sums[cell] + 0.5 * mean)), 1e-5);
}

static fsp_data training_output(const char *text, const fsp_data *images)
{
    const chain_link *link = &fitted(text, images)->fitted.links[0];
    fsp_data output;
    assert_ok(step_pass_training(test_run(), link->step, &link->state, images, &output));
    fsp_data widened = data_reshaped(&output, data_form_of(&output));
    assert_ok(data_reals(test_run(), &output, &widened.reals));
    return widened;
}

/* Pixel (x, y) of the block's images is their source's (origin + direction x, y - down). */
static void assert_block(const fsp_data *output, size_t block, int origin, int direction, int down)
{
    const fsp_data *images = noise_images();
    for (size_t row = 0; row < ROWS; row++) {
        const double *copy = output->reals + (block * ROWS + row) * PIXELS;
        assert_int_equal(output->labels[block * ROWS + row], images->labels[row]);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                assert_near(pixel(copy, x, y),
                            pixel(images->reals + row * PIXELS, origin + direction * x, y - down),
                            0);
    }
}

TEST(mirror_adds_reversed_lines)
{
    fsp_data output = training_output("mirror", noise_images());
    assert_int_equal(output.rows, 2 * ROWS);
    assert_block(&output, 0, 0, 1, 0);
    assert_block(&output, 1, WIDTH - 1, -1, 0);
}

TEST(shift_adds_four_moves_while_they_fit)
{
    fsp_data *images = as_bytes(noise_images());
    fsp_data output = training_output("shift(pixels=3, max_rows=20)", images);
    assert_int_equal(output.rows, 5 * ROWS);
    const int moves[][2] = {{0, 0}, {3, 0}, {-3, 0}, {0, 3}, {0, -3}};
    for (size_t block = 0; block < COUNT_OF(moves); block++)
        assert_block(&output, block, -moves[block][0], 1, moves[block][1]);
    assert_int_equal(training_output("shift(max_rows=19)", images).rows, ROWS);
}

TEST(the_default_pipeline_works_at_the_size_of_the_crops)
{
    const fsp_model *model = fitted("resize | illumination | sift", noise_images());
    assert_int_equal(model->fitted.links[0].state.output.width, FACE_CROP_WIDTH);
    assert_int_equal(model->fitted.links[0].state.output.height, FACE_CROP_HEIGHT);
    assert_near(
        accuracy_on(
            fitted("resize | illumination | mirror | shift | sift | ridge | knn(metric=cosine)",
                   noise_images()),
            noise_images()),
        1, 0);
}

RUN_TESTS(TEST_CASE(resize_samples_a_ramp_at_the_new_pixels_centres),
          TEST_CASE(the_logarithm_is_of_pixels_over_their_mean),
          TEST_CASE(tan_triggs_follows_its_definition), TEST_CASE(sift_follows_its_definition),
          TEST_CASE(mirror_adds_reversed_lines), TEST_CASE(shift_adds_four_moves_while_they_fit),
          TEST_CASE(the_default_pipeline_works_at_the_size_of_the_crops))
