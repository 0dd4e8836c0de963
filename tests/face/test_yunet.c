#include "face/detect/detector.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

static raster read_colour(const char *name)
{
    raster image;
    assert_ok(photo_read_colour(test_run(), &(photo_source){.path = data_path(name)}, &image));
    return image;
}

static found_faces faces_in(raster image)
{
    use_networks();
    const face_detector *detector;
    assert_ok(detector_open(test_run(), DETECTOR_YUNET, &detector));
    found_faces found;
    photo_source source = {.size = image.size, .memory = image};
    assert_ok(detect_in_photo(test_run(), detector, &source, &found));
    return found;
}

static raster cut(raster image, region area, double scale)
{
    image_size size = region_size(area, scale);
    uint8_t *pixels = test_zeros(size.width * size.height, RGB_CHANNELS);
    assert_ok(region_cut(test_run(), &image, area, size, pixels));
    return (raster){size, true, pixels};
}

/* NULL if no face's centre is that near. */
static const found_face *face_near(found_faces found, double x, double y, double distance)
{
    for (const found_face *face = found.faces; face < found.faces + found.count; face++)
        if (hypot(face->box.x - x, face->box.y - y) < distance)
            return face;
    return NULL;
}

TEST(answers_equal_opencvs)
{
    /* From FaceDetectorYN of OpenCV 5.1, with thresholds of 0.6 and 0.3: left, top, width and
     * height, five landmarks, and the score. */
    static const double expected[][15] = {
        {233.88, 206.10, 61.49, 81.09, 247.84, 234.14, 276.92, 234.15, 259.60, 249.66, 249.44,
         262.75, 275.38, 262.74, 0.937},
        {357.85, 143.36, 81.25, 109.46, 372.97, 184.95, 410.96, 182.00, 389.33, 204.52, 378.24,
         222.30, 412.18, 219.61, 0.933},
        {107.06, 145.25, 68.28, 94.44, 126.37, 179.86, 157.93, 182.14, 141.06, 198.68, 125.22,
         212.82, 152.39, 214.88, 0.923}};
    found_faces found = faces_in(read_colour("groups/2008_001322.jpg"));
    assert_int_equal(found.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const double *row = expected[i];
        const found_face *face = face_near(found, row[0] + row[2] / 2, row[1] + row[3] / 2, 0.05);
        assert_non_null(face);
        assert_near(face->box.width, row[2], 0.05);
        assert_near(face->box.height, row[3], 0.05);
        for (size_t k = 0; k < LANDMARKS; k++) {
            assert_near(face->marks.points[k].x - 0.5, row[4 + 2 * k], 0.05);
            assert_near(face->marks.points[k].y - 0.5, row[5 + 2 * k], 0.05);
        }
        assert_near(face->score, row[14], 0.002);
    }
}

TEST(every_face_of_the_groups_is_found)
{
    use_networks();
    FILE *file = fopen(data_path("groups/boxes.csv"), "r");
    assert_non_null(file);
    char line[99];
    const char *searched = "";
    size_t marked = 0, boxes = 0;
    found_faces found = {0};
    assert_non_null(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); marked++) {
        char *rest = line, *name = strsep(&rest, ",");
        if (strcmp(name, searched) != 0) {
            searched = test_format("%s", name);
            found = faces_in(read_colour(test_format("groups/%s", name)));
            boxes += found.count;
        }
        double box[4];
        for (size_t i = 0; i < COUNT_OF(box); i++)
            box[i] = strtod(strsep(&rest, ","), NULL);
        assert_non_null(face_near(found, box[0] + box[2] / 2, box[1] + box[3] / 2, box[2] / 3));
    }
    fclose(file);
    assert_int_equal(marked, 18);
    assert_in_range(boxes, marked, marked + 1);
}

TEST(a_large_photo_keeps_its_small_faces)
{
    raster group = read_colour("groups/2007_007763.jpg");
    /* The faces are about 35 of 2,000 pixels wide. */
    found_faces found = faces_in(cut(group, (region){250, 187, 2000, 600, 0}, 1));
    assert_int_equal(found.count, 7);
    assert_int_equal(found.image.size.width, 2000);
    assert_non_null(face_near(found, 750 + 115, 113 + 212, 5));
}

TEST(a_face_that_fills_the_photo_is_found_once)
{
    raster pair = read_colour("groups/2008_001009.jpg");
    static const double scales[] = {0.4, 1, 3, 9};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        found_faces found = faces_in(cut(pair, (region){182, 117, 72, 96, 0}, scales[i]));
        assert_int_equal(found.count, 1);
        assert_near(found.faces->marks.points[0].x / scales[i], 168 - 146, 4);
        assert_near(found.faces->marks.points[0].y / scales[i], 106 - 69, 4);
    }
}

TEST(the_central_face_comes_before_a_larger_one)
{
    raster group = read_colour("groups/2008_001322.jpg");
    found_faces found = faces_in(cut(group, (region){265, 247, 460, 250, 0}, 1));
    assert_near(found.faces[0].box.x, 230, 3);
    assert_true(found.faces[1].box.width > found.faces[0].box.width);
}

RUN_TESTS(TEST_CASE(answers_equal_opencvs), TEST_CASE(every_face_of_the_groups_is_found),
          TEST_CASE(a_large_photo_keeps_its_small_faces),
          TEST_CASE(a_face_that_fills_the_photo_is_found_once),
          TEST_CASE(the_central_face_comes_before_a_larger_one))
