/* Embedders against dlib's and OpenCV's recorded answers, and their descriptions. */
#include "support/support.h"

#include "face/embed/embedder.h"
#include "face/networks/store.h"
#include "face/peer_vectors.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { STAND_IN_DIMENSIONS = 32 };

static const char description[] =
    "{\"name\": \"mine\", \"file\": \"net.onnx\", \"size\": [56, 28], \"channels\": \"bgr\", "
    "\"mean\": [10, 20, 30], \"divisor\": 2, "
    "\"landmarks\": [[18, 8], [38, 8], [28, 15], [20, 22], [36, 22]]}";

static fsp_status try_opening(const char *choice, const embedder **e)
{
    return embedder_open(test_run(), &test_run()->scratch, choice, e);
}

static fsp_status try_recorded(const char *identity, const char *choice)
{
    const embedder *e;
    return embedder_open_recorded(test_run(), &test_run()->scratch, identity, choice, &e);
}

static const embedder *opened(const char *choice)
{
    const embedder *e;
    assert_ok(try_opening(choice, &e));
    return e;
}

static const float *vector_of(const embedder *e, const uint8_t *crop)
{
    float *vector = test_zeros(e->dimensions, sizeof *vector);
    assert_ok(embedder_embed(test_run(), e, crop, vector));
    return vector;
}

/* Puts the stand-in network in a folder of networks of the test's own. */
static void install_stand_in(const char *name)
{
    if (!runtime_available())
        skip();
    temporary_file(name, stand_in_onnx, sizeof stand_in_onnx);
    setenv("FACESPACE_MODELS", temporary_path(""), true);
}

/* Writes the description with one part replaced. */
static const char *described(const char *old, const char *new)
{
    const char *at = strstr(description, old);
    assert_non_null(at);
    const char *text =
        test_format("%.*s%s%s", (int)(at - description), description, new, at + strlen(old));
    return temporary_file("mine.json", text, strlen(text));
}

TEST(dlibs_network_gives_dlibs_vector)
{
    use_networks();
    if (!embedder_available())
        skip();
    uint8_t *crop = test_zeros((size_t)150 * 150, 3), *next = crop;
    for (int y = 0; y < 150; y++)
        for (int x = 0; x < 150; x++)
            for (int c = 0; c < 3; c++)
                *next++ = (uint8_t)(x * (3 + c) + y * (5 - c) + x * y / (40 + 9 * c));

    const embedder *e = opened(NULL);
    assert_string_equal(e->identity,
                        "dlib:55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30");
    assert_int_equal(e->dimensions, COUNT_OF(dlib_vector));
    const float *vector = vector_of(e, crop);
    for (size_t i = 0; i < e->dimensions; i++)
        assert_near(vector[i], dlib_vector[i], 0.005);
    assert_ok(try_recorded(e->identity, NULL));
    assert_fails(try_recorded("dlib:0123", NULL), FSP_ERROR_DATA, "made by the network dlib:0123");
}

TEST(dlibs_file_must_be_there_and_whole)
{
    const embedder *e;
    assert_false(embedder_available());
    assert_fails(try_opening(NULL, &e), FSP_ERROR_FILE, "facespace models get");

    const network_file *file = &network_files[NETWORK_DLIB];
    temporary_file(file->name, test_zeros(file->size, 1), file->size);
    setenv("FACESPACE_MODELS", temporary_path(""), true);
    assert_fails(try_opening("dlib", &e), FSP_ERROR_DATA, "is damaged");
}

/* The recorded photo is a formula, so it can be sampled wherever the least-squares similarity from
 * its landmarks to the embedder's puts a pixel of the crop. */
static const uint8_t *aligned_crop(const embedder *e)
{
    double complex from[EMBEDDER_LANDMARKS], to[EMBEDDER_LANDMARKS], from_mean = 0, to_mean = 0;
    for (size_t i = 0; i < EMBEDDER_LANDMARKS; i++) {
        from[i] = photo_landmarks[2 * i] + I * photo_landmarks[2 * i + 1];
        to[i] = e->landmarks[i][0] + I * e->landmarks[i][1];
        from_mean += from[i] / EMBEDDER_LANDMARKS;
        to_mean += to[i] / EMBEDDER_LANDMARKS;
    }
    double complex product = 0, spread = 0;
    for (size_t i = 0; i < EMBEDDER_LANDMARKS; i++) {
        product += conj(from[i] - from_mean) * (to[i] - to_mean);
        spread += conj(from[i] - from_mean) * (from[i] - from_mean);
    }
    uint8_t *crop = test_zeros(e->height * e->width, 3), *next = crop;
    for (size_t y = 0; y < e->height; y++)
        for (size_t x = 0; x < e->width; x++) {
            double complex at =
                ((double)x + I * (double)y - to_mean) * spread / product + from_mean;
            for (int c = 0; c < 3; c++)
                *next++ = (uint8_t)(128 + 100 * sin(creal(at) / (9 + 4 * c)) *
                                              cos(cimag(at) / (17 - 3 * c)));
        }
    return crop;
}

static void assert_as_opencv(const char *name, const double *expected, double tolerance)
{
    const embedder *e = opened(name);
    assert_int_equal(e->dimensions, STAND_IN_DIMENSIONS);
    const float *vector = vector_of(e, aligned_crop(e));
    for (size_t i = 0; i < e->dimensions; i++)
        assert_near(vector[i], expected[i], tolerance);
}

TEST(sface_and_arcface_are_aligned_and_scaled_as_by_opencv)
{
    const embedder *e;
    assert_fails(try_opening("sface", &e), FSP_ERROR_FILE,
                 "needs face_recognition_sface_2021dec.onnx");
    install_stand_in("face_recognition_sface_2021dec.onnx");
    install_stand_in("w600k_r50.onnx");
    double grey_levels = 0.25;
    assert_as_opencv("sface", opencv_sface, grey_levels);
    assert_as_opencv("arcface", opencv_arcface, grey_levels / 127.5);
}

TEST(a_description_sets_the_size_the_order_and_the_scaling)
{
    install_stand_in("net.onnx");
    const embedder *e = opened(described("", ""));
    uint8_t *crop = test_zeros((size_t)56 * 28, 3);
    for (size_t i = 0; i < (size_t)56 * 28; i++)
        memcpy(crop + 3 * i, (uint8_t[]){110, 60, 46}, 3);

    /* The planes are (46 - 30) / 2, (60 - 20) / 2 and (110 - 10) / 2. */
    const float *vector = vector_of(e, crop);
    assert_int_equal(e->dimensions, 4);
    assert_near(vector[0], 8 - 0.5 * 20 + 0.25 * 50, 1e-3);
    assert_near(vector[2], 0.125 * 8 + 0.75 * 20 - 50, 1e-3);
}

TEST(a_model_refuses_any_change_to_its_embedder)
{
    install_stand_in("net.onnx");
    const char *identity = opened(described("", ""))->identity;
    /* Saved models hold such an identity, so it is the same in every version. */
    assert_string_equal(identity,
                        "mine:1a5d3ffdc005c8e5ca004dd6db05ca8b50bb07ba597b82ea1a628c7a436557bd");
    assert_ok(try_recorded(identity, NULL));

    const char *const changes[][2] = {
        {"bgr", "rgb"}, {"30]", "31]"}, {": 2,", ": 3,"}, {"[56", "[57"}, {"[36, 22]", "[36, 23]"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_fails(try_recorded(identity, described(changes[i][0], changes[i][1])),
                     FSP_ERROR_DATA, "train again");

    const char *path = described("", "");
    char *renamed = test_zeros(sizeof stand_in_onnx + 3, 1);
    memcpy(mempcpy(renamed, stand_in_onnx, sizeof stand_in_onnx), (char[]){0x12, 1, 'p'},
           3); /* a producer's name */
    temporary_file("net.onnx", renamed, sizeof stand_in_onnx + 3);
    assert_fails(try_recorded(identity, path), FSP_ERROR_DATA, "train again");
    assert_fails(try_recorded("./mine.json:00", NULL), FSP_ERROR_DATA, "damaged");
    assert_fails(try_recorded("other:00", NULL), FSP_ERROR_USAGE, "no embedder 'other'");
}

TEST(a_wrong_description_is_refused_with_the_reason)
{
    const char *const faults[][3] = {
        {"}", "", "mine.json: line 1 is not JSON"},
        {"divisor", "scale", "divisor"},
        {"{", "{\"colour\": 1, ", "colour"},
        {"mine", "../mine", "\"name\" must"},
        {"[56, 28]", "[56, 100000]", "\"size\" must"},
        {"bgr", "grey", "\"channels\" must"},
        {"[10, 20, 30]", "[10, 20]", "\"mean\" must"},
        {": 2,", ": 0,", "\"divisor\" must"},
        {", [36, 22]", "", "\"landmarks\" must"},
        {"[36, 22]", "[36, 28]", "\"landmarks\" must"},
        {"[18, 8], [38, 8]", "[38, 8], [18, 8]", "\"landmarks\" must"},
    };
    const embedder *e;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fails(try_opening(described(faults[i][0], faults[i][1]), &e), FSP_ERROR_DATA,
                     faults[i][2]);
    assert_fails(try_opening(described("", ""), &e), FSP_ERROR_FILE, "net.onnx");
}

TEST(a_file_that_is_no_network_is_refused)
{
    install_stand_in("net.onnx");
    const embedder *e;
    for (size_t size = 0; size < 300; size += 100) {
        temporary_file("net.onnx", stand_in_onnx, size);
        assert_fails(try_opening(described("", ""), &e), FSP_ERROR_DATA,
                     "net.onnx: OpenVINO cannot read");
    }
}

RUN_TESTS(TEST_CASE(dlibs_network_gives_dlibs_vector),
          TEST_CASE(dlibs_file_must_be_there_and_whole),
          TEST_CASE(sface_and_arcface_are_aligned_and_scaled_as_by_opencv),
          TEST_CASE(a_description_sets_the_size_the_order_and_the_scaling),
          TEST_CASE(a_model_refuses_any_change_to_its_embedder),
          TEST_CASE(a_wrong_description_is_refused_with_the_reason),
          TEST_CASE(a_file_that_is_no_network_is_refused))
