#include "support/support.h"

#include "face/detect/cascade/scan.h"
#include "face/detect/cascade/votes.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 8, WIDTH = TILE_WIDTH + 37, HEIGHT = TILE_HEIGHT + 21 };

/* A stump and a tree of three nodes, then a stump on a tilted feature. */
static const char TINY[] =
    "<opencv_storage><cascade><featureType>HAAR</featureType><height>8</height><width>8</width>"
    "<stages><_><stageThreshold>1.5</stageThreshold><weakClassifiers>"
    "<_><internalNodes>0 -1 0 0.03</internalNodes><leafValues>1 0</leafValues></_>"
    "<_><internalNodes>1 2 1 0.01  0 -1 0 -0.1  -2 -3 2 0.02</internalNodes>"
    "<leafValues>2 0.5 0 1</leafValues></_></weakClassifiers></_>"
    "<_><stageThreshold>0.5</stageThreshold><weakClassifiers>"
    "<_><internalNodes>0 -1 2 -0.05</internalNodes><leafValues>0 1</leafValues></_>"
    "</weakClassifiers></_></stages><features>"
    "<_><rects><_>0 0 8 8 -1.</_><_>0 0 8 4 2.</_></rects></_>"
    "<_><rects><_>1 2 6 4 -1.</_><_>1 2 3 2 2.</_><_>4 4 3 2 2.</_></rects></_>"
    "<_><rects><_>4 0 4 4 -1.</_><_>4 0 2 4 2.</_></rects><tilted>1</tilted></_>"
    "</features></cascade></opencv_storage>";

static fsp_status load_text(const char *text, const cascade **model)
{
    const char *path = temporary_file("cascade.xml", text, strlen(text));
    return cascade_load(test_run(), &test_run()->scratch, path, model);
}

static const cascade *tiny_cascade(void)
{
    const cascade *model;
    assert_ok(load_text(TINY, &model));
    return model;
}

/* Noise, with a nearly flat stripe. */
static const uint8_t *noise(void)
{
    random_stream stream = {7};
    uint8_t *pixels = test_zeros((size_t)WIDTH * HEIGHT, 1);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i] = (uint8_t)random_below(&stream, i % WIDTH / 30 == 3 ? 4 : 256);
    return pixels;
}

static double upright(const uint8_t *window, int left, int top, int width, int height, int power)
{
    double sum = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            sum += pow(window[y * WIDTH + x], power);
    return sum;
}

/* The pixels between two pairs of diagonals, from the corner (4, 0) down. */
static double tilted(const uint8_t *window, int width, int height)
{
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (y + x - 3 >= 0 && y + x - 3 < 2 * width && y - x + 3 >= 0 && y - x + 3 < 2 * height)
                sum += window[y * WIDTH + x];
    return sum;
}

static bool passes_by_definition(const uint8_t *w)
{
    double mean = upright(w, 1, 1, 6, 6, 1) / 36;
    double deviation = sqrt(upright(w, 1, 1, 6, 6, 2) / 36 - mean * mean), norm = 36 * deviation;
    double edge = (upright(w, 0, 0, 8, 4, 1) - upright(w, 0, 4, 8, 4, 1)) / norm;
    double check = (2 * upright(w, 1, 2, 3, 2, 1) + 2 * upright(w, 4, 4, 3, 2, 1) -
                    upright(w, 1, 2, 6, 4, 1)) /
                   norm;
    double slant = (2 * tilted(w, 2, 4) - tilted(w, 4, 4)) / norm;
    double tree = check < 0.01 ? (edge < -0.1 ? 2 : 0.5) : (slant < 0.02 ? 0 : 1);
    return deviation >= 10 && (edge < 0.03) + tree >= 1.5 && slant >= -0.05;
}

static void mark(void *marks, size_t x, size_t y)
{
    ((uint8_t *)marks)[y * WIDTH + x]++;
}

TEST(windows_pass_as_the_definition_says_across_tiles)
{
    const uint8_t *pixels = noise();
    for (size_t spacing = 1; spacing <= 2; spacing++) {
        uint8_t *marks = test_zeros((size_t)WIDTH * HEIGHT, 1);
        scan_request request = {tiny_cascade(), {{WIDTH, HEIGHT}, pixels}, spacing, 10, mark,
                                marks};
        assert_ok(cascade_scan(test_run(), &request));
        size_t passed = 0;
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
            size_t x = i % WIDTH, y = i / WIDTH;
            bool tried =
                x % spacing == 0 && y % spacing == 0 && x + SIDE <= WIDTH && y + SIDE <= HEIGHT;
            assert_int_equal(marks[i], tried && passes_by_definition(pixels + i));
            passed += marks[i];
        }
        assert_true(passed > 1000);
    }
}

TEST(votes_are_counted_and_the_weaker_of_nested_boxes_goes)
{
    /* Each stands for as many windows as it has votes, a pixel apart. */
    const face_box clusters[] = {{0, 0, 100, 100, 5},
                                 {20, 20, 30, 30, 4},
                                 {300, 0, 200, 200, 4},
                                 {350, 50, 60, 60, 7},
                                 {700, 700, 50, 50, 3}};
    face_box boxes[23];
    size_t count = 0;
    for (const face_box *c = clusters; c < clusters + COUNT_OF(clusters); c++)
        for (size_t i = 0; i < c->votes; i++)
            boxes[count++] = (face_box){c->x + (double)i, c->y, c->width, c->height, 1};
    assert_ok(cascade_count_votes(test_run(), 4, boxes, &count));
    assert_int_equal(count, 2);
    assert_int_equal(boxes[0].votes, 5);
    assert_near(boxes[0].x, 2, 1e-9);
    assert_int_equal(boxes[1].votes, 7);
    assert_near(boxes[1].x, 353, 1e-9);
}

TEST(malformed_cascades_are_refused)
{
    static const char *const faults[][3] = {
        {"HAAR", "LBP", "not a Haar cascade"},
        {"</opencv_storage>", "", "line 1: no element found"},
        {"<width>8", "<width>65", "3 to 64"},
        {"0.03", "nan", "malformed number"},
        {"0 -1 0 0.03", "0 -1 0", "too few numbers"},
        {"0 -1 0 0.03", "0 -2 0 0.03", "no later node or leaf"},
        {"0 -1 0 -0.1", "1 -1 0 -0.1", "no later node or leaf"},
        {"0 -1 0 0.03", "0 -1 3 0.03", "feature 3 is missing"},
        {"<leafValues>1 0</leafValues>", "", "incomplete tree"},
        {"<stageThreshold>0.5</stageThreshold>", "", "incomplete stage"},
        {"0 0 8 4", "1 0 8 4", "feature 0 leaves the window"},
        {"4 0 4 4", "3 0 4 4", "feature 2 leaves the window"},
        {"4 4 3 2 2.", "4 4 3 2 2.</_><_>0 0 1 1 1", "more than 3 rectangles"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *at = strstr(TINY, faults[i][0]);
        const char *text = test_format("%.*s%s%s", (int)(at - TINY), TINY, faults[i][1],
                                       at + strlen(faults[i][0]));
        const cascade *model;
        assert_fails(load_text(text, &model), FSP_ERROR_DATA, faults[i][2]);
    }
}

TEST(a_missing_cascade_names_its_package)
{
    const cascade *model;
    assert_fails(cascade_load(test_run(), &test_run()->scratch, "absent.xml", &model),
                 FSP_ERROR_FILE, "opencv-data");
}

static size_t detect(grey_image image, detect_settings settings, face_box **boxes)
{
    fsp_run *run = test_run();
    const cascade *model;
    size_t count;
    assert_ok(cascade_load(run, &run->scratch, CASCADE_FACES, &model));
    assert_ok(cascade_detect(run, model, image.pixels, image.size.width, image.size.height,
                             &settings, boxes, &count));
    return count;
}

TEST(noise_and_tiny_images_hold_no_face)
{
    face_box *boxes;
    assert_int_equal(detect((grey_image){{WIDTH, HEIGHT}, noise()}, (detect_settings){0}, &boxes),
                     0);
    for (size_t side = 1; side < 24; side += 19)
        assert_int_equal(detect((grey_image){{side, side}, noise()}, (detect_settings){0}, &boxes),
                         0);
}

static grey_image portrait(void)
{
    grey_image photo;
    assert_ok(
        image_read(test_run(), data_path("yalefaces/subject01.glasses"), (image_size){0}, &photo));
    return photo;
}

/* OpenCV's box for this photo has its corner at (101, 56) and a side of 153. */
TEST(a_real_face_is_found_within_the_sizes_asked_for_on_any_threads)
{
    grey_image photo = portrait();
    face_box *alone, *boxes;
    test_run()->threads = 1;
    assert_int_equal(detect(photo, (detect_settings){0}, &alone), 1);
    assert_near(alone->x, 101, 4);
    assert_near(alone->y, 56, 4);
    assert_near(alone->width, 153, 4);
    test_run()->threads = 3;
    assert_int_equal(detect(photo, (detect_settings){0}, &boxes), 1);
    assert_memory_equal(alone, boxes, sizeof *boxes);
    assert_int_equal(detect(photo, (detect_settings){.largest = 80}, &boxes), 0);
    assert_int_equal(detect(photo, (detect_settings){.smallest = 230}, &boxes), 0);
    assert_int_equal(detect(photo, (detect_settings){.least_votes = alone->votes + 1}, &boxes), 0);
}

TEST(a_dim_face_is_found)
{
    grey_image photo = portrait();
    uint8_t *dim = test_zeros(photo.size.width, photo.size.height);
    for (size_t i = 0; i < photo.size.width * photo.size.height; i++)
        dim[i] = photo.pixels[i] / 10;
    photo.pixels = dim;
    face_box *boxes;
    assert_int_equal(detect(photo, (detect_settings){0}, &boxes), 1);
    assert_near(boxes->x, 101, 4);
}

RUN_TESTS(TEST_CASE(windows_pass_as_the_definition_says_across_tiles),
          TEST_CASE(votes_are_counted_and_the_weaker_of_nested_boxes_goes),
          TEST_CASE(malformed_cascades_are_refused), TEST_CASE(a_missing_cascade_names_its_package),
          TEST_CASE(noise_and_tiny_images_hold_no_face),
          TEST_CASE(a_real_face_is_found_within_the_sizes_asked_for_on_any_threads),
          TEST_CASE(a_dim_face_is_found))
