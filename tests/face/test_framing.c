#include "face/loading/framing.h"
#include "face/photo_facts.h"
#include "io/images/encode.h"
#include "support/support.h"

#include <math.h>

static raster cut(raster photo, region area, size_t width, size_t height)
{
    uint8_t *pixels = test_zeros(width * height, 1);
    assert_ok(region_cut(test_run(), &photo, area, (image_size){width, height}, pixels));
    return (raster){{width, height}, false, pixels};
}

static raster portrait(const char *name)
{
    grey_image photo;
    const char *path = data_path(test_format("yalefaces/%s.normal", name));
    assert_ok(image_read(test_run(), path, (image_size){0}, &photo));
    return (raster){photo.size, false, photo.pixels};
}

static raster blank(size_t width, size_t height)
{
    return (raster){{width, height}, false, test_zeros(width * height, 1)};
}

static raster side_by_side(raster left, raster right)
{
    size_t width = left.size.width, height = left.size.height;
    uint8_t *pixels = test_zeros(2 * width * height, 1);
    for (size_t y = 0; y < 2 * height; y++)
        memcpy(pixels + y * width, (y % 2 ? right : left).pixels + y / 2 * width, width);
    return (raster){{2 * width, height}, false, pixels};
}

static const char *saved(const char *name, raster image)
{
    const uint8_t *file;
    size_t size;
    assert_ok(png_encode(test_run(), &image, &file, &size));
    return temporary_file(name, file, size);
}

static fsp_data *detected(const char *path)
{
    fsp_data *faces;
    assert_ok(fsp_faces_detect(test_context(), &path, 1, NULL, &faces));
    return keep_data(faces);
}

static region only_face(raster image)
{
    const face_detector *detector;
    assert_ok(detector_open(test_run(), DETECTOR_CASCADE, &detector));
    found_faces found;
    photo_source source = {.size = image.size, .memory = image};
    assert_ok(detect_in_photo(test_run(), detector, &source, &found));
    assert_int_equal(found.count, 1);
    return found.faces->aligned;
}

TEST(a_cut_turns_and_repeats_the_edge)
{
    raster photo = {{3, 2}, false, (uint8_t[]){10, 20, 30, 40, 50, 60}};
    assert_memory_equal(cut(photo, (region){1.5, 1, 2, 3, M_PI / 2}, 2, 3).pixels,
                        ((uint8_t[]){30, 60, 20, 50, 10, 40}), 6);
    assert_memory_equal(cut(photo, (region){1.5, 0.5, 5, 1, 0}, 5, 1).pixels,
                        ((uint8_t[]){10, 10, 20, 30, 30}), 5);
}

TEST(a_cut_does_not_alias)
{
    uint8_t stripes[60 * 60];
    for (size_t i = 0; i < sizeof stripes; i++)
        stripes[i] = i % 2 ? 200 : 0;
    raster photo = {{60, 60}, false, stripes};
    raster small = cut(photo, region_of(photo.size), 12, 12);
    for (size_t x = 2; x < 10; x++)
        assert_near(small.pixels[x], 100, 3);
}

TEST(alignment_follows_a_tilt)
{
    raster photo = portrait("subject03");
    region upright = only_face(photo);
    for (int degrees = -30; degrees <= 30; degrees += 20) {
        region turned = {upright.x, upright.y, 320, 320, degrees * M_PI / 180};
        region face = only_face(cut(photo, turned, 320, 320));
        assert_near(face.angle, upright.angle - turned.angle, 0.05);
        assert_near(hypot(face.x - 160, face.y - 160), 0, 8);
    }
}

TEST(boxes_are_in_the_full_photo)
{
    raster photo = portrait("subject05");
    region face = only_face(photo);
    fsp_face box = fsp_data_face(
        detected(saved("large.png", cut(photo, region_of(photo.size), 1920, 1458))), 0);
    assert_near(box.x + box.width / 2.0, 6 * face.x, 40);
    assert_near(box.y + box.height / 2.0, 6 * face.y, 40);
    assert_near(box.width, 6 * face.width, 90);
}

TEST(each_face_is_a_row_and_none_is_a_problem)
{
    raster pair = side_by_side(portrait("subject01"), portrait("subject02"));
    fsp_data *faces = detected(saved("pair.png", pair));
    assert_int_equal(faces->rows, 2);
    assert_true((row_face(faces, 0).x < 320) != (row_face(faces, 1).x < 320));
    assert_string_equal(row_face(detected(saved("blank.png", blank(99, 80))), 0).problem,
                        "blank image");
    const char *hair = saved("hair.png", cut(pair, (region){170, 30, 120, 60, 0}, 120, 60));
    assert_string_equal(row_face(detected(hair), 0).problem, "no face found");
}

TEST(training_keeps_one_face_for_each_photo)
{
    raster ann = portrait("subject01"), bob = portrait("subject02");
    saved("people/ann/1.png", side_by_side(ann, ann));
    saved("people/bob/1.png", blank(320, 243));
    saved("people/bob/2.png", bob);
    fsp_load_options options = {.detect = FSP_DETECT_AUTO};
    fsp_data *data;
    assert_ok(fsp_data_load(test_context(), temporary_path("people"), &options, &data));
    assert_true(photo_facts_of(keep_data(data)).framing.detected);
    assert_int_equal(data->rows, 2);
    assert_int_equal(data->labels[1], 1);
    assert_contains(data->row_names[1], "bob/2.png");
    fsp_model *model;
    assert_ok(fsp_faces_fit(test_context(), NULL, data, NULL, &model));
    assert_int_equal(keep_model(model)->samples, 2);
    assert_contains(test_warnings(), "ann/1.png: 2 faces found");
    assert_contains(test_warnings(), "bob/1.png: blank image");
    saved("people/cy/1.png", blank(320, 243));
    assert_fails(fsp_data_load(test_context(), temporary_path("people"), &options, &data),
                 FSP_ERROR_DATA, "photo of 'cy'");
}

RUN_TESTS(TEST_CASE(a_cut_turns_and_repeats_the_edge), TEST_CASE(a_cut_does_not_alias),
          TEST_CASE(alignment_follows_a_tilt), TEST_CASE(boxes_are_in_the_full_photo),
          TEST_CASE(each_face_is_a_row_and_none_is_a_problem),
          TEST_CASE(training_keeps_one_face_for_each_photo))
