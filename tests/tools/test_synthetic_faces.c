#include "support/support.h"
#include "synthetic_faces.h"

enum { WIDTH = 23, HEIGHT = 28, PEOPLE = 30, PHOTOS = 5 };

static fsp_data *faces(size_t first_photo, uint64_t seed)
{
    uint8_t *pixels = test_zeros(PEOPLE * PHOTOS, WIDTH * HEIGHT);
    int32_t *labels = test_zeros(PEOPLE * PHOTOS, sizeof *labels);
    for (size_t i = 0; i < PEOPLE * PHOTOS; i++) {
        labels[i] = (int32_t)(i / PHOTOS);
        synthetic_face(i / PHOTOS, first_photo + i % PHOTOS, WIDTH, HEIGHT, seed,
                       pixels + i * WIDTH * HEIGHT);
    }
    return table_data((fsp_table){.rows = PEOPLE * PHOTOS,
                                  .features = WIDTH * HEIGHT,
                                  .bytes = pixels,
                                  .labels = labels,
                                  .classes = PEOPLE});
}

TEST(identity_is_stable_but_takes_learning)
{
    const fsp_data *train = faces(0, 1), *test = faces(PHOTOS, 1);
    const fsp_model *discriminant = fitted("lda | knn(k=1)", train);
    assert_near(accuracy_on(fitted("knn(k=1)", train), test), 0.55, 0.25);
    assert_true(accuracy_on(discriminant, test) > 0.9);
    assert_true(accuracy_on(discriminant, faces(PHOTOS, 2)) < 0.2);
}

RUN_TESTS(TEST_CASE(identity_is_stable_but_takes_learning))
