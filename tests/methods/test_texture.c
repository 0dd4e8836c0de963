/* haar and lbp against their definitions, pixel by pixel. */
#include "support/support.h"

#include <math.h>

static const int sizes[][2] = {{23, 17}, {3, 30}, {2, 1}};

/* Three images of few grey levels, so that neighbours often tie. */
static fsp_data *noise_images(int width, int height)
{
    size_t pixels = (size_t)width * height;
    uint8_t *bytes = test_zeros(3, pixels);
    random_stream stream = {1};
    for (size_t i = 0; i < 3 * pixels; i++)
        bytes[i] = (uint8_t)(40 * random_below(&stream, 6));
    return table_data((fsp_table){
        .rows = 3, .features = pixels, .bytes = bytes, .width = width, .height = height});
}

/* Of the last image, whose border is repeated outwards. */
static double pixel(const fsp_data *images, int x, int y)
{
    size_t column = min_size(x < 0 ? 0 : x, images->width - 1);
    size_t line = min_size(y < 0 ? 0 : y, images->height - 1);
    return images->bytes[2 * images->features + line * images->width + column];
}

static int cells(size_t pixels, int grid)
{
    return (int)min_size(pixels, grid);
}

static int edge(size_t pixels, int grid, int cell)
{
    return cell * (int)pixels / cells(pixels, grid);
}

typedef struct tiling {
    const fsp_data *images;
    int grid, wide, high;
} tiling;

static double mean(tiling t, int column, int line)
{
    size_t width = t.images->width, height = t.images->height;
    double sum = 0, count = 0;
    for (int y = edge(height, t.grid, line * t.high); y < edge(height, t.grid, (line + 1) * t.high);
         y++)
        for (int x = edge(width, t.grid, column * t.wide);
             x < edge(width, t.grid, (column + 1) * t.wide); x++) {
            sum += pixel(t.images, x, y);
            count++;
        }
    return sum / count;
}

static double plain_contrast(tiling t, int kind, int x, int y)
{
    double a = mean(t, x, y);
    switch (kind) {
    case 0:
        return a - mean(t, x + 1, y);
    case 1:
        return a - mean(t, x, y + 1);
    case 2:
        return mean(t, x + 1, y) - (a + mean(t, x + 2, y)) / 2;
    case 3:
        return mean(t, x, y + 1) - (a + mean(t, x, y + 2)) / 2;
    default:
        return (a - mean(t, x + 1, y) - mean(t, x, y + 1) + mean(t, x + 1, y + 1)) / 2;
    }
}

static const double *assert_contrasts(tiling t, const double *feature)
{
    static const int parts[][2] = {{2, 1}, {1, 2}, {3, 1}, {1, 3}, {2, 2}};
    for (int kind = 0; kind < 5; kind++)
        for (int y = 0; (y + parts[kind][1]) * t.high <= cells(t.images->height, t.grid); y++)
            for (int x = 0; (x + parts[kind][0]) * t.wide <= cells(t.images->width, t.grid); x++)
                assert_near(*feature++, plain_contrast(t, kind, x, y), 1e-10);
    return feature;
}

TEST(haar_features_are_contrasts_of_rectangles)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const fsp_data *images = noise_images(sizes[i][0], sizes[i][1]);
        const fsp_data *result = transformed(fitted("haar(grid=13)", images), images);
        const double *feature = result->reals + 2 * result->features;
        for (int high = 1; high <= 13; high *= 2)
            for (int wide = 1; wide <= 13; wide *= 2)
                feature = assert_contrasts((tiling){images, 13, wide, high}, feature);
        assert_ptr_equal(feature, result->reals + 3 * result->features);
    }
}

TEST(haar_features_are_bounded)
{
    const fsp_data *images = noise_images(300, 200);
    assert_int_equal(transformed(fitted("haar", images), images)->features, 3652);
    fsp_model *model;
    assert_fails(try_fit("haar", noise_images(1, 1), &model), FSP_ERROR_DATA, "two pixels");
}

static bool is_uniform(int pattern)
{
    int changes = 0;
    for (int k = 0; k < 8; k++)
        changes += (pattern >> k & 1) != (pattern >> (k + 1) % 8 & 1);
    return changes <= 2;
}

static int plain_bin(const fsp_data *images, int radius, int x, int y)
{
    static const int ring[8][2] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0},
                                   {1, 1},   {0, 1},  {-1, 1}, {-1, 0}};
    int pattern = 0, bin = 0;
    for (int k = 0; k < 8; k++)
        if (pixel(images, x + radius * ring[k][0], y + radius * ring[k][1]) >= pixel(images, x, y))
            pattern += 1 << k;
    for (int lower = 0; lower < pattern; lower++)
        bin += is_uniform(lower);
    return is_uniform(pattern) ? bin : 58;
}

static void assert_histograms(const fsp_data *images, int grid, int radius)
{
    const char *stage = test_format("lbp(grid=%d, radius=%d)", grid, radius);
    const fsp_data *result = transformed(fitted(stage, images), images);
    size_t width = images->width, height = images->height;
    int across = cells(width, grid), count = across * cells(height, grid);
    assert_int_equal(result->features, 59 * count);
    const double *feature = result->reals + 2 * result->features;
    for (int cell = 0; cell < count; cell++) {
        double counts[59] = {0}, total = 0;
        for (int y = edge(height, grid, cell / across); y < edge(height, grid, cell / across + 1);
             y++)
            for (int x = edge(width, grid, cell % across); x < edge(width, grid, cell % across + 1);
                 x++) {
                counts[plain_bin(images, radius, x, y)]++;
                total++;
            }
        for (int bin = 0; bin < 59; bin++)
            assert_near(*feature++, sqrt(counts[bin] / total), 1e-12);
    }
}

TEST(lbp_features_are_histograms_of_uniform_patterns)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_histograms(noise_images(sizes[i][0], sizes[i][1]), 4, 1);
        assert_histograms(noise_images(sizes[i][0], sizes[i][1]), 1, 3);
    }
}

RUN_TESTS(TEST_CASE(haar_features_are_contrasts_of_rectangles),
          TEST_CASE(haar_features_are_bounded),
          TEST_CASE(lbp_features_are_histograms_of_uniform_patterns))
