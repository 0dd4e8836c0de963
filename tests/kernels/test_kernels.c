/* Every build of every kernel, against a plain definition and against the other builds. */
#include "support/support.h"

#include "kernels/kernels.h"
#include "methods/select/entropy.h"

#include <float.h>
#include <math.h>

enum { LONGEST = 70, ROWS = 13, GROUPS = 3 };

/* The source for 64-byte vectors, compiled for any processor. */
extern const kernel_table table_emulated;

static uint64_t digest;

/* For results whose every bit must be the same in all builds. */
static void must_agree(const void *results, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = seed_mix(digest, ((const uint8_t *)results)[i]);
}

static double *noise(size_t count, uint64_t seed)
{
    random_stream stream = {seed_mix(seed, count)};
    double *values = test_zeros(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 4 * random_uniform(&stream) - 2;
    return values;
}

static float *float_noise(size_t count, uint64_t seed)
{
    const double *values = noise(count, seed);
    float *floats = test_zeros(count, sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)values[i];
    return floats;
}

/* From -largest to largest. */
static int16_t *int16_noise(size_t count, int largest, uint64_t seed)
{
    const double *values = noise(count, seed);
    int16_t *wholes = test_zeros(count, sizeof *wholes);
    for (size_t i = 0; i < count; i++)
        wholes[i] = (int16_t)(values[i] / 2 * largest);
    return wholes;
}

static void check_sums(const kernel_table *build, size_t count)
{
    const double *a = noise(count, 1), *b = noise(count, 2);
    double dot = 0, distance = 0;
    for (size_t j = 0; j < count; j++) {
        dot += a[j] * b[j];
        distance += (a[j] - b[j]) * (a[j] - b[j]);
    }
    double found[] = {build->vector->dot(a, b, count),
                      build->vector->squared_distance(a, b, count)};
    assert_near(found[0], dot, 1e-12);
    assert_near(found[1], distance, 1e-12);
    must_agree(found, sizeof found);
}

static void check_exponentials(const kernel_table *build, size_t count)
{
    const double extremes[] = {-INFINITY, -1e300, -800, 0};
    double *powers = noise(count, 1), *values = noise(count, 1);
    for (size_t i = 0; i < count; i++)
        values[i] = powers[i] = i % 9 < 4 ? extremes[i % 9] : -175 * powers[i] * powers[i];
    build->vector->exponentials(values, count);
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], exp(powers[i]), 5e-16 * exp(powers[i]));
}

static void check_gaussian(const kernel_table *build, size_t count)
{
    double *values = noise(count, 1), *norms = noise(count, 2);
    const double *products = noise(count, 1), gamma = 0.37, norm = 2;
    for (size_t i = 0; i < count; i++)
        norms[i] = (double)(i * i);
    build->vector->gaussian(values, count, gamma, norm, norms);
    for (size_t i = 0; i < count; i++) {
        double power = gamma * fmax(0, norm + norms[i] - 2 * products[i]);
        assert_near(values[i] / exp(-fmin(power, 230)), 1, 1e-14);
    }
}

static void check_block_product(const kernel_table *build, size_t rows)
{
    const size_t columns = 13;
    const double *a = noise(rows * columns, 1), *block = noise(columns * BLOCK_VECTORS, 2);
    const strided_matrix layouts[] = {{a, rows, columns, columns, 1}, {a, rows, columns, 1, rows}};
    for (const strided_matrix *m = layouts; m < layouts + COUNT_OF(layouts); m++) {
        double *sum = noise(rows * BLOCK_VECTORS, 3), *plain = noise(rows * BLOCK_VECTORS, 3);
        build->block_product->add(*m, block, sum);
        for (size_t i = 0; i < rows * BLOCK_VECTORS; i++) {
            for (size_t k = 0; k < columns; k++)
                plain[i] += a[i / BLOCK_VECTORS * m->row_step + k * m->column_step] *
                            block[k * BLOCK_VECTORS + i % BLOCK_VECTORS];
            assert_near(sum[i], plain[i], 1e-13);
        }
    }
}

static double real_at(const void *values, bool floats, size_t place)
{
    return floats ? ((const float *)values)[place] : ((const double *)values)[place];
}

static void *real_noise(bool floats, size_t count, uint64_t seed)
{
    return floats ? (void *)float_noise(count, seed) : noise(count, seed);
}

static void check_thin_product_in(const kernel_table *build, thin_precision precision, size_t size)
{
    bool floats = precision == THIN_FLOATS, holds_floats = precision != THIN_DOUBLES;
    size_t columns = THIN_LEAST_COLUMNS + 5 * (size - 1), count = 1 + size % 9,
           stride = columns + 3;
    thin_rows z = {precision,
                   real_noise(holds_floats, ROWS * columns, 1),
                   real_noise(floats, columns, 2),
                   float_noise(columns, 3),
                   ROWS,
                   columns,
                   64};
    const void *before = real_noise(floats, count * stride, 4);
    const void *factors = real_noise(floats, ROWS * count, 5);
    thin_vectors v = {real_noise(floats, count * stride, 4), count, stride};
    double *products = noise(ROWS * count, 6), tolerance = floats ? 1e-3 : 1e-11;
    build->thin_product->times(z, v, products, count);
    build->thin_product->add_combinations(z, factors, v);
    for (size_t c = 0; c < count; c++) {
        double dots[ROWS] = {0};
        for (size_t j = 0; j < stride; j++) {
            double weight = real_at(before, floats, c * stride + j), sum = weight;
            for (size_t i = 0; j < columns && i < ROWS; i++) {
                double value = real_at(z.values, holds_floats, i * columns + j) -
                               real_at(z.origin, floats, j) - (floats ? z.rest[j] : 0);
                dots[i] += value * weight;
                sum += value * real_at(factors, floats, i * count + c);
            }
            assert_near(real_at(v.values, floats, c * stride + j), sum, tolerance);
        }
        for (size_t i = 0; i < ROWS; i++)
            assert_near(products[i * count + c], dots[i], tolerance);
    }
}

static void check_thin_product(const kernel_table *build, size_t size)
{
    for (thin_precision precision = THIN_DOUBLES; precision <= THIN_FLOATS; precision++)
        check_thin_product_in(build, precision, size);
}

static void check_deviations(const kernel_table *build, size_t width)
{
    weighted_rows rows = {.floats = width % 3 == 0, .count = 1 + width % MOST_WEIGHTED_ROWS};
    for (size_t i = 0; i < rows.count; i++) {
        rows.values[i] = real_noise(rows.floats, width, i);
        rows.weights[i] = 0.3 + (double)i;
    }
    double *origin = noise(width, 5), *sums = noise(width, 6), *squares = noise(width, 7);
    const double *first_sums = noise(width, 6), *first_squares = noise(width, 7);
    build->columns->add_deviations(&rows, origin, width, sums, squares);
    for (size_t j = 0; j < width; j++) {
        double sum = first_sums[j], square = first_squares[j];
        for (size_t i = 0; i < rows.count; i++) {
            double deviation = real_at(rows.values[i], rows.floats, j) - origin[j];
            sum += rows.weights[i] * deviation;
            square += rows.weights[i] * deviation * deviation;
        }
        assert_near(sums[j], sum, 1e-13);
        assert_near(squares[j], square, 1e-13);
    }
    must_agree(sums, width * sizeof *sums);
    must_agree(squares, width * sizeof *squares);
}

static void check_bounds(const kernel_table *build, size_t size)
{
    const float outliers[] = {NAN, -INFINITY, 3};
    size_t count = 3 * size;
    double *doubles = noise(count, 1);
    float *floats = float_noise(count, 1);
    for (size_t k = 0; k < count; k++) {
        assert_false(build->columns->doubles_exceed(doubles, count, 2));
        assert_false(build->columns->floats_exceed(floats, count, 2));
        doubles[k] = floats[k] = outliers[k % COUNT_OF(outliers)];
        assert_true(build->columns->doubles_exceed(doubles, count, 2));
        assert_true(build->columns->floats_exceed(floats, count, 2));
        doubles[k] = floats[k] = -2;
    }
}

/* Small whole numbers, so that there are ties, which go to the first variable. */
static double *tied_noise(size_t count, uint64_t seed)
{
    double *values = noise(count, seed);
    for (size_t i = 0; i < count; i++)
        values[i] = round(values[i]);
    return values;
}

static void check_smo(const kernel_table *build, size_t size)
{
    size_t count = size * SMO_PADDING, riser = 0, partner = 0;
    const double *rising = tied_noise(count, 1), *falling = tied_noise(count, 2);
    double *moved = tied_noise(count, 3), lowest = INFINITY, most = 0, found_lowest;
    dual_variables all = {count, tied_noise(count, 3), noise(count, 4), noise(count, 5),
                          noise(count, 6)};
    for (size_t i = 0; i < count; i++) {
        all.diagonal[i] = 1 + (double)(i % 2);
        all.rise_bar[i] = i > 0 && all.rise_bar[i] > 0 ? INFINITY : 0;
        all.fall_bar[i] = i > 0 && all.fall_bar[i] > 0 ? INFINITY : 0;
        moved[i] -= 0.5 * (rising[i] - falling[i]);
        riser = all.rise_bar[i] == 0 && moved[i] > moved[riser] ? i : riser;
    }
    assert_int_equal(build->smo->move(&all, 0.5, rising, falling), riser);
    for (size_t i = 0; i < count; i++) {
        assert_near(all.residuals[i], moved[i], 0);
        if (all.fall_bar[i] != 0)
            continue;
        double curvature = all.diagonal[riser] + all.diagonal[i] - 2 * rising[i];
        double gain = pow(fmax(moved[riser] - moved[i], 0), 2) / fmax(curvature, LEAST_CURVATURE);
        partner = gain > most ? i : partner;
        most = fmax(most, gain);
        lowest = fmin(lowest, moved[i]);
    }
    assert_int_equal(build->smo->partner(&all, riser, rising, &found_lowest), partner);
    assert_near(found_lowest, lowest, 0);
}

/* Column j has its last level in about j of 15 rows, so cells run from even to full. Every third
 * row has low codes only, as in sparse data. */
static const uint8_t *skewed_block(random_stream *stream, size_t rows, size_t columns,
                                   size_t levels)
{
    uint8_t *block = test_zeros(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        bool last = random_below(stream, 15) < i % 16;
        block[i] = (uint8_t)(last ? levels - 1 : random_below(stream, levels));
        if (i / columns % 3 == 0)
            block[i] %= 4;
    }
    return block;
}

static const size_t level_counts[] = {1, 2, 3, 5, 16, 20, 33, 96, 97, 255, 256};
static const size_t group_sizes[] = {1, 2, 5, 17, 40, 96, 255, 256, 700};

static void check_contingency(const kernel_table *build, size_t setting)
{
    enum { MANY_GROUPS = 24 };
    size_t levels = level_counts[setting % COUNT_OF(level_counts)];
    size_t largest = group_sizes[setting % COUNT_OF(group_sizes)]; /* the counts are coprime */
    random_stream stream = {setting};
    uint32_t starts[MANY_GROUPS + 1] = {0, (uint32_t)largest};
    for (size_t g = 1; g < MANY_GROUPS; g++)
        starts[g + 1] = starts[g] + (uint32_t)random_below(&stream, largest + 1);
    size_t count = starts[MANY_GROUPS], columns = build->contingency->columns;
    uint32_t *rows = test_zeros(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = (uint32_t)random_below(&stream, count);
    const uint8_t *block = skewed_block(&stream, count, columns, levels);
    count_terms terms;
    assert_ok(count_terms_make(test_run(), count, &terms));

    int64_t sums[MOST_BLOCK_COLUMNS] = {0};
    build->contingency->add_cells(block, block, levels, (row_groups){rows, starts, MANY_GROUPS},
                                  &terms, sums);
    for (size_t j = 0; j < columns; j++) {
        int64_t plain = 0;
        for (size_t g = 0; g < MANY_GROUPS; g++) {
            size_t counts[BYTE_COUNTS] = {0};
            for (size_t i = starts[g]; i < starts[g + 1]; i++)
                counts[block[rows[i] * columns + j]]++;
            for (size_t code = 0; code < levels; code++)
                plain += terms.whole.values[counts[code]];
        }
        assert_int_equal(sums[j], plain);
    }
}

/* The best score among the splits of one column of ranks, or 0 if it has none. */
static double plain_gini(const int32_t *column, const gini_row *rows, const uint32_t *starts)
{
    double best = 0;
    for (size_t cut = 0; cut < starts[GROUPS]; cut++) {
        double weights[2] = {0}, squares[2] = {0};
        for (size_t c = 0; c < GROUPS; c++) {
            double sides[2] = {0};
            for (size_t i = starts[c]; i < starts[c + 1]; i++)
                sides[column[i * GINI_BLOCK] > column[cut * GINI_BLOCK]] += rows[i].weight;
            for (size_t side = 0; side < 2; side++) {
                weights[side] += sides[side];
                squares[side] += sides[side] * sides[side];
            }
        }
        if (weights[1] > 0)
            best = fmax(best, squares[0] / weights[0] + squares[1] / weights[1]);
    }
    return best;
}

static void check_gini(const kernel_table *build, size_t count)
{
    enum { RANKS_A_LEVEL = 4 };
    random_stream stream = {count};
    size_t levels = 1 + count % GINI_LEVELS;
    const uint32_t starts[GROUPS + 1] = {0, 1, (uint32_t)(count + 1) / 2, (uint32_t)count};
    int32_t ranks[GINI_FEW_ROWS * GINI_BLOCK] = {0}, coarse[COUNT_OF(ranks)] = {0};
    uint8_t codes[COUNT_OF(ranks)];
    gini_row rows[GINI_FEW_ROWS] = {0};
    for (uint32_t i = 0; i < count * GINI_BLOCK; i++) {
        ranks[i] = (int32_t)random_below(&stream, levels * RANKS_A_LEVEL);
        coarse[i] = ranks[i] / RANKS_A_LEVEL;
        codes[i] = (uint8_t)(coarse[i] * GINI_STEP);
        rows[i / GINI_BLOCK] =
            (gini_row){i / GINI_BLOCK, 1 + (int32_t)random_below(&stream, 1 << 24)};
    }
    float scores[2][GINI_BLOCK];
    gini_bounds bounds;
    build->gini->best_scores(codes, levels, rows, starts, GROUPS, scores[0]);
    build->gini->best_scores_of_few(ranks, rows, starts, GROUPS, scores[1]);
    build->gini->bound_scores(codes, rows, starts, GROUPS, &bounds);
    for (size_t j = 0; j < GINI_BLOCK; j++) {
        double of_levels = plain_gini(coarse + j, rows, starts), error = (GROUPS + 8) * FLT_EPSILON;
        double of_ranks = plain_gini(ranks + j, rows, starts);
        assert_near(scores[0][j], of_levels, error * of_levels);
        assert_near(scores[1][j], of_ranks, error * of_ranks);
        assert_near(bounds.least[j], of_levels, error * of_levels);
        assert_true(bounds.most[j] >= (1 - error) * of_ranks);
    }
    must_agree(scores, sizeof scores);
    must_agree(&bounds, sizeof bounds);
}

/* The most that a split of the list adds to the score of its rows. */
static double plain_gain(const uint32_t *list, size_t count, const weighted_row *weighted,
                         const uint32_t *class_weights)
{
    double left[GROUPS] = {0}, best = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        left[weighted[list[i]].slot] += weighted[list[i]].weight;
        double weights[3] = {0}, squares[3] = {0};
        for (size_t c = 0; c < GROUPS; c++) {
            double parts[3] = {left[c], class_weights[c] - left[c], class_weights[c]};
            for (size_t k = 0; k < 3; k++) {
                weights[k] += parts[k];
                squares[k] += parts[k] * parts[k];
            }
        }
        best =
            fmax(best, squares[0] / weights[0] + squares[1] / weights[1] - squares[2] / weights[2]);
    }
    return best;
}

static void check_dividing(const kernel_table *build, size_t count)
{
    random_stream stream = {count};
    uint8_t *goes_left = test_zeros(count, 1);
    uint32_t *rows = test_zeros(count, sizeof *rows), *right = test_zeros(count, sizeof *right);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)(count - 1 - i);
        goes_left[i] = (uint8_t)random_below(&stream, 2);
    }
    size_t lefts = build->gini->divide(rows, count, goes_left, rows, right), seen[2] = {0};
    for (size_t row = count; row-- > 0;)
        assert_int_equal((goes_left[row] ? rows : right)[seen[goes_left[row]]++], row);
    assert_int_equal(lefts, seen[1]);
}

/* Later lists are nearer to the order of the classes, and weights differ by up to a million times.
 */
static void check_gini_lists(const kernel_table *build, size_t size)
{
    enum { MOST_ROWS = 8 * GINI_FEW_ROWS };
    size_t count = size < 8 ? size : 8 * size, features = GINI_BLOCK - size % 3;
    random_stream stream = {size};
    weighted_row weighted[MOST_ROWS];
    uint32_t lists[GINI_BLOCK][MOST_ROWS], class_weights[GROUPS] = {0};
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t weight = 1U << (size % 2 ? random_below(&stream, 21) : 20);
        weighted[i] = (weighted_row){.weight = weight, .slot = (uint32_t)(i * GROUPS / count)};
        class_weights[weighted[i].slot] += weight;
        total += weight;
        for (size_t j = 0; j < GINI_BLOCK; j++) {
            size_t place = i - random_below(&stream, 1 + i / (1 + j));
            lists[j][i] = i;
            lists[j][i] = lists[j][place];
            lists[j][place] = i;
        }
    }
    gini_lists node = {*lists, *lists, features, count, MOST_ROWS, weighted, 0, GROUPS};
    gini_tally tallies[GROUPS];
    gini_gains gains;
    float wanted = (float)plain_gain(*lists, count, weighted, class_weights);
    build->gini->bound_gains(&node, class_weights, wanted, tallies, &gains);
    for (size_t j = 0; j < features; j++) {
        double gain = plain_gain(lists[j], count, weighted, class_weights);
        assert_true(gains.most[j] >= gain);
        if (gain > wanted) {
            assert_true(plain_gain(lists[j], (size_t)gains.after[j] + 1, weighted, class_weights) <
                            wanted ||
                        !gains.after[j]);
            assert_near(plain_gain(lists[j], (size_t)gains.until[j] + 1, weighted, class_weights),
                        gain, 0);
        }
        assert_true(gains.most[j] <= gain + 1e-4 * total + (count < 8 ? 0 : 32 << 20));
    }
}

static void check_resampling(const kernel_table *build, size_t width)
{
    size_t taps = 1 + width % 11,
           stride = (taps + RESAMPLE_GROUP - 1) / RESAMPLE_GROUP * RESAMPLE_GROUP;
    const uint8_t *source = (const uint8_t *)int16_noise(width * taps, INT16_MAX, 1);
    int16_t *down = int16_noise(stride, 2900, 2), *line = test_zeros(width + stride, sizeof *line);
    memset(down + taps, 0, (stride - taps) * sizeof *down);
    build->resample->vertical(source, width, down, taps, line);
    size_t *first = test_zeros(width, sizeof *first);
    for (size_t x = 0; x < width; x++) {
        double sum = 0;
        for (size_t t = 0; t < taps; t++)
            sum += down[t] * source[t * width + x];
        assert_near(line[x], floor(ldexp(sum, -RESAMPLE_VERTICAL_SHIFT)), 0);
        first[x] = 2 * x / 3;
    }

    const int16_t *across = int16_noise(width * stride, 12000, 3);
    uint8_t *pixels = test_zeros(width, 1);
    build->resample->horizontal(line, first, across, stride, width, pixels);
    for (size_t x = 0; x < width; x++) {
        double sum = 0;
        for (size_t t = 0; t < stride; t++)
            sum += across[x * stride + t] * line[first[x] + t];
        double rounded = floor(ldexp(sum, -RESAMPLE_HORIZONTAL_SHIFT) + 0.5);
        assert_near(pixels[x], fmin(fmax(rounded, 0), UINT8_MAX), 0);
    }
}

static float rectangle_sum(const uint32_t *sums, window_corners corners)
{
    const int32_t *at = corners.at;
    return (float)(int32_t)(sums[at[0]] - sums[at[1]] - sums[at[2]] + sums[at[3]]);
}

static float leaf_reached(const window_node *root, const uint32_t *sums, float norm)
{
    for (const window_node *node = root;;) {
        float feature = 0;
        for (size_t r = 0; r < WINDOW_RECTANGLES; r++)
            feature += node->weights[r] * rectangle_sum(sums, node->corners[r]);
        bool side = feature >= node->threshold * norm;
        if (!node->next[side])
            return node->leaves[side];
        node = root + node->next[side];
    }
}

static void check_cascade(const kernel_table *build, size_t count)
{
    const window_corners a = {{0, 3, 9, 14}}, b = {{1, 2, 7, 12}}, c = {{5, 6, 10, 11}};
    const window_node nodes[] = {{{a, b, c}, {1, -2, 3}, 0.1F, {0, 1}, {1, 0}, 0},
                                 {{b, c}, {-1, 2}, -0.2F, {0.25F, 2}, {0}, 1},
                                 {{c, a}, {1, -3}, 0.3F, {-1, 0.5F}, {0}, 0}};
    const size_t spacing = WINDOW_LANES + 3, size = count * spacing + 16;
    const int16_t *values = int16_noise(size, 100, 1);
    uint32_t *sums = test_zeros(size, sizeof *sums);
    for (size_t i = 0; i < size; i++)
        sums[i] = (uint32_t)values[i]; /* these wrap around */
    window_run *runs = test_zeros(count, sizeof *runs);
    for (size_t i = 0; i < count; i++)
        runs[i] = (window_run){(uint32_t)(i * spacing), 255 & ~(uint32_t)i};
    float *norms = test_zeros(size, sizeof *norms), area = 900, least_norm = 10, least_total = 1;
    build->haar_cascade->normalise(sums, sums + 1, a, area, least_norm, runs, count, norms);
    build->haar_cascade->apply_stage(sums, norms, nodes, COUNT_OF(nodes), least_total, runs, count);
    for (size_t i = 0; i < count; i++)
        for (size_t lane = 0, at = i * spacing; lane < WINDOW_LANES; lane++, at++) {
            float sum = rectangle_sum(sums + at, a);
            float spread = area * rectangle_sum(sums + at + 1, a) - sum * sum;
            assert_near(norms[at], sqrtf(fabsf(spread)), 0);
            float total = leaf_reached(nodes, sums + at, norms[at]) +
                          leaf_reached(nodes + 2, sums + at, norms[at]);
            bool alive =
                !(i >> lane & 1) && spread >= least_norm * least_norm && total >= least_total;
            assert_int_equal(runs[i].alive >> lane & 1, alive);
        }
}

static void check_encoding(const kernel_table *build, size_t count)
{
    const double *values = noise(count, 1), *centre = noise(count, 2), factor = 2000;
    int16_t *codes = test_zeros(count, sizeof *codes);
    int32_t squares = build->quantised->encode(values, centre, factor, count, codes);
    for (size_t j = 0; j < count; j++) {
        assert_near(codes[j], (values[j] - centre[j]) * factor, 0.5);
        squares -= codes[j] * codes[j];
    }
    assert_int_equal(squares, 0);
}

static quantised_vectors quantised_noise(size_t count, size_t pairs, uint64_t seed)
{
    quantised_vectors vectors = {test_zeros(2 * count * pairs, sizeof(int16_t)),
                                 float_noise(count, seed), float_noise(count, seed + 1), pairs};
    random_stream stream = {seed};
    for (size_t i = 0; i < 2 * count * pairs; i++)
        vectors.codes[i] = (int16_t)((int)random_below(&stream, 4001) - 2000);
    return vectors;
}

static void check_byte_estimates(const kernel_table *build, size_t quads)
{
    const size_t count = 3 * (size_t)BYTE_ROWS, order[] = {0, 2, 1, 3};
    quantised_vectors probe = quantised_noise(1, 2 * quads, 1);
    byte_vectors rows = {test_zeros(4 * quads, count), float_noise(count, 3), float_noise(count, 4),
                         quads};
    random_stream stream = {5};
    for (size_t i = 0; i < 4 * quads * count; i++)
        rows.codes[i] = (int8_t)((int)random_below(&stream, 255) - 127);
    float estimates[2 * BYTE_ROWS];
    build->quantised->estimate_bytes(&probe, &rows, BYTE_ROWS, BYTE_ROWS + 1, estimates);
    for (size_t row = BYTE_ROWS; row < count; row++) {
        double product = 0;
        for (size_t j = 0; j < 4 * quads; j++) {
            size_t quad = (row / BYTE_ROWS * quads + j / 4) * BYTE_ROWS + row % BYTE_ROWS;
            product += rows.codes[4 * quad + j % 4] * probe.codes[j - j % 4 + order[j % 4]];
        }
        product *= 2.0 * rows.scales[row] * probe.scales[0];
        assert_near(estimates[row - BYTE_ROWS], rows.squares[row] + probe.squares[0] - product,
                    1e-6 * (fabs(product) + 1));
    }
}

static void check_estimates(const kernel_table *build, size_t pairs)
{
    const size_t first = 2;
    quantised_vectors probes = quantised_noise(BLOCK_PROBES, pairs, 1);
    quantised_vectors rows = quantised_noise(first + ROWS + ROW_STEP, pairs, 3);
    float estimates[ROWS + ROW_STEP][BLOCK_PROBES];
    build->quantised->estimate(&probes, &rows, first, ROWS, (per_probe *)estimates);
    for (size_t row = first; row < first + ROWS; row++)
        for (size_t p = 0; p < BLOCK_PROBES; p++) {
            double product = 0;
            for (size_t j = 0; j < 2 * pairs; j++) {
                size_t in_block = 2 * (j / 2 * BLOCK_PROBES + p) + j % 2;
                product += rows.codes[2 * row * pairs + j] * probes.codes[in_block];
            }
            product *= 2.0 * rows.scales[row] * probes.scales[p];
            assert_near(estimates[row - first][p], rows.squares[row] + probes.squares[p] - product,
                        1e-6 * (fabs(product) + 1));
        }
}

/* With the groups' minima as limits, the candidates are exactly the places of those minima. */
static void check_minima_and_candidates(const kernel_table *build, size_t count)
{
    const float *estimates = float_noise(count * BLOCK_PROBES, 1);
    float *minima = float_noise(GROUPS * BLOCK_PROBES, 2);
    float *plain = float_noise(GROUPS * BLOCK_PROBES, 2);
    int32_t groups[LONGEST];
    for (size_t i = 0; i < count; i++) {
        groups[i] = (int32_t)(i / 2 % GROUPS);
        float *least = plain + groups[i] * BLOCK_PROBES;
        for (size_t p = 0; p < BLOCK_PROBES; p++)
            least[p] = fminf(least[p], estimates[i * BLOCK_PROBES + p]);
    }
    build->quantised->lower_minima((const per_probe *)estimates, groups, count,
                                   (per_probe *)minima);
    assert_memory_equal(minima, plain, GROUPS * BLOCK_PROBES * sizeof *plain);

    candidate_row candidates[LONGEST];
    uint32_t marked[LONGEST] = {0};
    for (size_t h = build->quantised->find_candidates((const per_probe *)estimates, groups, count,
                                                      (per_probe *)minima, candidates);
         h--;) {
        assert_int_not_equal(candidates[h].probes, 0);
        marked[candidates[h].row] = candidates[h].probes;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t p = 0; p < BLOCK_PROBES; p++)
            assert_int_equal(marked[i] >> p & 1, estimates[i * BLOCK_PROBES + p] ==
                                                     plain[groups[i] * BLOCK_PROBES + p]);
}

static void check_input_scaling(const kernel_table *build, size_t count)
{
    double *values = noise(count, 1), *mean = noise(count, 2), *scale = noise(count, 3);
    values[count / 2] *= 1e300;
    float *scaled = test_zeros(count, sizeof *scaled);
    build->neural->scale(values, mean, scale, count, scaled);
    for (size_t j = 0; j < count; j++) {
        double exact = (values[j] - mean[j]) * scale[j];
        assert_near(scaled[j], (float)fmin(fmax(exact, -LARGEST_INPUT), LARGEST_INPUT), 0);
    }
}

static void check_adam(const kernel_table *build, size_t count)
{
    const float penalty = 0.1F, rate = 0.01F, *before = float_noise(count, 1);
    adam_arrays arrays = {float_noise(count, 1), float_noise(count, 2), float_noise(count, 3),
                          float_noise(count, 4)};
    const float *means = float_noise(count, 3);
    for (size_t i = 0; i < count; i++)
        arrays.square[i] = (float)i;
    build->neural->adam(arrays, 1, count, penalty, rate);
    assert_near(arrays.values[0], before[0], 0);
    for (size_t i = 1; i < count; i++) {
        double slope = arrays.gradient[i] + penalty * before[i];
        double mean = 0.9 * means[i] + 0.1 * slope,
               square = 0.999 * (double)i + 0.001 * slope * slope;
        assert_near(arrays.values[i], before[i] - rate * mean / (sqrt(square) + 1e-8), 1e-6);
    }
    must_agree(arrays.values, count * sizeof(float));
}

/* Weights without a gradient decay, but not into subnormal numbers. */
static void check_idle_weights(const kernel_table *build, size_t seed)
{
    enum { COUNT = 19 };
    float gradient[COUNT] = {0}, mean[COUNT] = {0}, square[COUNT] = {0};
    float *values = float_noise(COUNT, seed);
    for (int t = 0; t < 80000; t++)
        build->neural->adam((adam_arrays){values, gradient, mean, square}, 0, COUNT, 1e-6F, 1e-3F);
    for (size_t i = 0; i < COUNT; i++) {
        assert_near(values[i], 0, 1e-3);
        assert_false(issubnormal(values[i]) || issubnormal(mean[i]) || issubnormal(square[i]));
    }
    must_agree(values, COUNT * sizeof *values);
}

static void check_boosted_splits(const kernel_table *build, size_t bins)
{
    const int16_t *gradients = int16_noise(bins, 1000, 1), *hessians = int16_noise(bins, 100, 2);
    gradient_pair *histogram = test_zeros(bins * BOOST_BLOCK, sizeof *histogram);
    split_terms terms = {.least_hessian = 120, .l2 = 30};
    for (size_t bin = 0; bin < bins; bin++) {
        gradient_pair pair = pair_of(gradients[bin], abs(hessians[bin]));
        terms.total += pair;
        for (size_t j = 0; j < BOOST_BLOCK; j++)
            histogram[(bin + j) % bins * BOOST_BLOCK + j] = pair;
    }
    float scores[BOOST_BLOCK];
    int32_t last_bins[BOOST_BLOCK];
    build->boosting->best_splits(histogram, bins, terms, scores, last_bins);
    for (size_t j = 0; j < BOOST_BLOCK; j++) {
        double gradient = 0, hessian = 0, best = 0, chosen = 0;
        for (size_t bin = 0; bin < bins; bin++) {
            gradient += gradient_of(histogram[bin * BOOST_BLOCK + j]);
            hessian += hessian_of(histogram[bin * BOOST_BLOCK + j]);
            double other = gradient_of(terms.total) - gradient;
            double rest = hessian_of(terms.total) - hessian;
            double score = gradient * gradient / (hessian + 30) + other * other / (rest + 30);
            score = fmin(hessian, rest) >= 120 ? score : 0;
            best = fmax(best, score);
            chosen = bin == (size_t)last_bins[j] ? score : chosen;
        }
        assert_near(scores[j], best, 1e-6 * best);
        assert_near(chosen, best, 1e-6 * best);
    }
    must_agree(scores, sizeof scores);
    must_agree(last_bins, sizeof last_bins);
}

/* A full tree of depth 2, whose leaves are numbered from the left. */
static void check_boosted_leaves(const kernel_table *build, size_t seed)
{
    const double *tile = noise((size_t)3 * BOOST_TILE, seed), values[] = {10, 20, 30, 40};
    const right_turn turns[] = {{tile[5], 0xC, 0}, {-0.5, 0xE, 1}, {0.5, 0xB, 2}};
    double *sums = noise(BOOST_TILE, seed), *before = noise(BOOST_TILE, seed);
    build->boosting->add_leaves(tile, turns, COUNT_OF(turns), values, sums);
    for (size_t i = 0; i < BOOST_TILE; i++) {
        double second = tile[BOOST_TILE + i], third = tile[(size_t)2 * BOOST_TILE + i];
        int leaf = tile[i] > tile[5] ? 2 + (third > 0.5) : second > -0.5;
        assert_near(sums[i], before[i] + values[leaf], 0);
    }
}

typedef struct kernel_check {
    const char *name;
    void (*check)(const kernel_table *build, size_t size);
    size_t largest; /* every size from 1 to this is tried */
} kernel_check;

static const kernel_check checks[] = {
    {"sums", check_sums, LONGEST},
    {"exponentials", check_exponentials, LONGEST},
    {"gaussian", check_gaussian, LONGEST},
    {"block_product", check_block_product, 27},
    {"thin_product", check_thin_product, LONGEST},
    {"deviations", check_deviations, LONGEST},
    {"bounds", check_bounds, LONGEST},
    {"smo", check_smo, 20},
    {"contingency", check_contingency, COUNT_OF(level_counts) * COUNT_OF(group_sizes)},
    {"gini", check_gini, GINI_FEW_ROWS},
    {"dividing", check_dividing, LONGEST},
    {"gini_lists", check_gini_lists, GINI_FEW_ROWS},
    {"boosted_splits", check_boosted_splits, LONGEST},
    {"boosted_leaves", check_boosted_leaves, 8},
    {"resampling", check_resampling, 2 * LONGEST},
    {"haar_cascade", check_cascade, WINDOW_BATCH},
    {"quantised_encoding", check_encoding, LONGEST},
    {"quantised_estimates", check_estimates, LONGEST},
    {"quantised_byte_estimates", check_byte_estimates, LONGEST},
    {"quantised_minima_and_candidates", check_minima_and_candidates, LONGEST},
    {"input_scaling", check_input_scaling, LONGEST},
    {"adam", check_adam, LONGEST},
    {"idle_weights", check_idle_weights, 1},
};

static uint64_t digest_of(const kernel_check *row, const kernel_table *build)
{
    print_message("    %s\n", build->name);
    digest = 0;
    for (size_t size = 1; size <= row->largest; size++)
        row->check(build, size);
    return digest;
}

static void check_every_build(void **state)
{
    uint64_t first = digest_of(*state, &table_emulated);
    for (size_t i = 0; kernel_build(i); i++)
        assert_int_equal(digest_of(*state, kernel_build(i)), first);
}

int main(void)
{
    if (!kernel_build(2))
        print_message(
            "This processor has no AVX-512. Its 64-byte source is tested as \"emulated\", "
            "in the instructions that the processor has.\n");
    struct CMUnitTest tests[COUNT_OF(checks)];
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        tests[i] = (struct CMUnitTest){checks[i].name, check_every_build, test_setup, test_teardown,
                                       (void *)&checks[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
