#include "face/detect/detector.h"
#include "support/support.h"

#include <math.h>

static const landmarks target = {{{38, 52}, {74, 51}, {56, 72}, {42, 92}, {71, 92}}};
static const image_size crop = {112, 140};

/* Where a point of the crop lies in the photo. */
static image_point placed(region area, image_point at)
{
    region spot = region_within(area, at.x / (double)crop.width - 0.5,
                                at.y / (double)crop.height - 0.5, 0, 0);
    return (image_point){spot.x, spot.y};
}

static landmarks face_in(region area)
{
    landmarks face;
    for (size_t i = 0; i < LANDMARKS; i++)
        face.points[i] = placed(area, target.points[i]);
    return face;
}

/* In the crop's pixels. */
static double squared_error(region area, const landmarks *face)
{
    double sum = 0;
    for (size_t i = 0; i < LANDMARKS; i++) {
        image_point at = placed(area, target.points[i]);
        sum += pow(hypot(at.x - face->points[i].x, at.y - face->points[i].y), 2);
    }
    return sum * pow((double)crop.width / area.width, 2);
}

TEST(a_similarity_is_recovered)
{
    region truth = {300, -20, 280, 350, -2.5};
    landmarks face = face_in(truth);
    region found = landmarks_align(&face, &target, crop);
    assert_near(found.x, truth.x, 1e-9);
    assert_near(found.y, truth.y, 1e-9);
    assert_near(found.width, truth.width, 1e-9);
    assert_near(found.height, truth.height, 1e-9);
    assert_near(found.angle, truth.angle, 1e-9);
}

TEST(no_nearby_region_fits_better)
{
    landmarks face = face_in((region){90, 80, 56, 70, 0.3});
    face.points[2].x += 9;
    face.points[4].y -= 4;
    region best = landmarks_align(&face, &target, crop);
    for (int sign = -1; sign <= 1; sign += 2) {
        double nudge = 0.001 * sign;
        region others[] = {region_within(best, nudge, 0, 1, 1),
                           region_within(best, 0, nudge, 1, 1),
                           region_within(best, 0, 0, 1 + nudge, 1 + nudge),
                           {best.x, best.y, best.width, best.height, best.angle + nudge}};
        for (size_t i = 0; i < COUNT_OF(others); i++)
            assert_true(squared_error(others[i], &face) > squared_error(best, &face));
    }
}

TEST(each_colour_is_cut_as_a_grey_image_is)
{
    enum { SIDE = 200, CUT = 30 };
    uint8_t *colour = test_zeros(SIDE * SIDE, 3), *plane = test_zeros(SIDE, SIDE);
    for (size_t i = 0; i < (size_t)3 * SIDE * SIDE; i++)
        colour[i] = (uint8_t)(i * i / 7);
    region area = {120, 90, 170, 170, 0.4}; /* partly outside */
    image_size size = {CUT, CUT};
    uint8_t all[3 * CUT * CUT], one[CUT * CUT];
    assert_ok(region_cut(test_run(), &(raster){{SIDE, SIDE}, true, colour}, area, size, all));
    for (size_t channel = 0; channel < 3; channel++) {
        for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
            plane[i] = colour[3 * i + channel];
        assert_ok(region_cut(test_run(), &(raster){{SIDE, SIDE}, false, plane}, area, size, one));
        for (size_t i = 0; i < sizeof one; i++)
            assert_near(all[3 * i + channel], one[i], 1);
    }
}

TEST(prominence_weighs_size_against_place)
{
    image_size size = {400, 200};
    double central = face_prominence((region){200, 100, 50, 50, 0}, size);
    assert_true(face_prominence((region){300, 100, 65, 65, 0}, size) < central);
    assert_true(face_prominence((region){200, 50, 65, 65, 0}, size) < central);
    assert_true(face_prominence((region){300, 100, 75, 75, 0}, size) > central);
}

RUN_TESTS(TEST_CASE(a_similarity_is_recovered), TEST_CASE(no_nearby_region_fits_better),
          TEST_CASE(each_colour_is_cut_as_a_grey_image_is),
          TEST_CASE(prominence_weighs_size_against_place))
