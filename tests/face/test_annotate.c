#include "face/annotate/annotate.h"
#include "face/annotate/lettering.h"
#include "face/annotate/placement.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 480, SIZE = 3 * WIDTH * HEIGHT };

static bool look_alike(const char *first, const char *second)
{
    const char *texts[] = {first, second};
    canvas pictures[2];
    for (size_t i = 0; i < 2; i++) {
        text_block block = {0};
        pictures[i] = (canvas){WIDTH, HEIGHT, memset(test_zeros(SIZE, 1), 255, SIZE)};
        assert_ok(text_typeset(test_run(), texts[i], 16, 160, &block));
        assert_in_range(block.width, 1, 160);
        assert_ok(text_draw(test_run(), &block, pictures[i], 0, 0));
    }
    return memcmp(pictures[0].pixels, pictures[1].pixels, SIZE) == 0;
}

TEST(different_names_look_different)
{
    assert_false(look_alike("José", "Jose"));
    assert_false(look_alike("José", "Josè"));
    assert_false(look_alike("Иван", "Олег"));
    assert_false(look_alike("李明", "王芳"));
    assert_false(look_alike(test_format("%0200d", 1), test_format("%0200d", 2)));
    assert_true(look_alike("José", "Jose\u0301"));
    assert_true(look_alike("李", "U+674E"));
}

TEST(hebrew_runs_from_the_right)
{
    text_block block = {0};
    assert_ok(text_typeset(test_run(), "a \u05D0\u05D1 \u05D2", 16, 160, &block));
    const int32_t shown[] = {'a', ' ', 0x5D2, ' ', 0x5D1, 0x5D0};
    assert_memory_equal(block.lines[0].characters, shown, sizeof shown);
    assert_fails(text_typeset(test_run(), "\xFF", 16, 160, &block), FSP_ERROR_USAGE, "UTF-8");
}

static bool overlap(rectangle a, rectangle b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

TEST(captions_of_a_tight_row_cover_neither_each_other_nor_a_face)
{
    enum { FACES = 12 };
    rectangle faces[FACES], captions[FACES];
    for (int i = 0; i < FACES; i++) {
        faces[i] = (rectangle){53 * i, 5, 50, 50};
        captions[i] = (rectangle){0, 0, 150, 20};
    }
    assert_int_equal(place_captions((canvas){WIDTH, HEIGHT, NULL}, faces, captions, FACES), 0);
    for (int i = 0; i < FACES; i++) {
        assert_int_equal(captions[i].width, 150);
        assert_in_range(captions[i].x, 0, WIDTH - 150);
        assert_in_range(captions[i].y, 0, 160);
        for (int j = 0; j < FACES; j++)
            assert_false(overlap(captions[i], faces[j]) ||
                         (i != j && overlap(captions[i], captions[j])));
    }
    assert_int_equal(place_captions((canvas){160, 30, NULL}, faces, captions, 3), 2);
}

TEST(the_ending_decides_the_format_and_colours_stay)
{
    const uint8_t blue[] = {20, 60, 200};
    photo_source photo = {.size = {WIDTH, HEIGHT}, .memory = {{1, 1}, true, blue}};
    fsp_face face = {.x = 100, .y = 100, .width = 80, .height = 80};
    const char *names[][2] = {{"a.jpeg", "\xFF\xD8"}, {"a.png", "\x89P"}}, *caption = "José";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = temporary_path(names[i][0]);
        assert_ok(photo_annotate(test_run(), &photo, &face, 1, &caption, path));
        size_t size;
        assert_memory_equal(file_content(path, &size), names[i][1], 2);
        raster saved = {0};
        assert_ok(image_read_raster(test_run(), path, (image_size){0}, true, &saved));
        assert_int_equal(saved.size.width, WIDTH);
        for (size_t c = 0; c < 3; c++)
            assert_near(saved.pixels[c], blue[c], 2);
        assert_near(saved.pixels[(size_t)3 * (140 * WIDTH + 100)], 255, 30); /* the box */
        assert_fails(
            photo_annotate(test_run(), &(photo_source){.path = path}, &face, 1, NULL, path),
            FSP_ERROR_USAGE, "the photo itself");
    }
}

RUN_TESTS(TEST_CASE(different_names_look_different), TEST_CASE(hebrew_runs_from_the_right),
          TEST_CASE(captions_of_a_tight_row_cover_neither_each_other_nor_a_face),
          TEST_CASE(the_ending_decides_the_format_and_colours_stay))
