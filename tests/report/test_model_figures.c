#include "support/support.h"

#include "report/model_figures.h"
#include "report/stage_figures.h"

#include <nettle/base64.h>

enum { LONGEST_PAGE = 1 << 20 };

static page *new_page(void)
{
    page *out;
    assert_ok(page_open(test_run(), temporary_path("page.html"), OUTPUT_SHARED, "Test", &out));
    return out;
}

static const char *text_of(page *out)
{
    assert_ok(page_close(test_run(), out));
    char *text = test_zeros(LONGEST_PAGE + 1, 1);
    FILE *file = fopen(temporary_path("page.html"), "rb");
    assert_non_null(file);
    size_t length = fread(text, 1, LONGEST_PAGE, file);
    assert_int_equal(fclose(file), 0);
    assert_true(length < LONGEST_PAGE);
    return text;
}

static const char *figures_of(const char *pipeline, const fsp_data *data, bool with_data)
{
    page *out = new_page();
    assert_ok(model_figures(test_run(), out, fitted(pipeline, data), with_data ? data : NULL, "M"));
    if (with_data)
        assert_ok(data_figures(test_run(), out, data));
    return text_of(out);
}

static fsp_data *images(size_t rows, size_t width, size_t height)
{
    fsp_data *data = blob_data(rows, width * height, 3, 1, 1);
    data->width = width;
    data->height = height;
    return data;
}

/* Decodes the page's image at `index`. */
static grey_image image_in(const char *text, size_t index)
{
    for (size_t i = 0; i <= index; i++) {
        assert_contains(text, "png;base64,");
        text = strstr(text, "png;base64,") + strlen("png;base64,");
    }
    size_t length = strcspn(text, "'"), size;
    uint8_t *bytes = test_zeros(length, 1);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    assert_true(base64_decode_update(&decoder, &size, bytes, length, text));
    grey_image image;
    assert_ok(
        image_read(test_run(), temporary_file("a.png", bytes, size), (image_size){0}, &image));
    return image;
}

TEST(traced_weights_give_the_models_outputs)
{
    fsp_data *data = moved_data(blob_data(30, 12, 3, 1, 1), 5, 2);
    fsp_model *model = fitted("standardize | fisher_score(k=8) | pca(components=5) | lda", data);
    matrix weights = linear_weights(&model->fitted.links[3].state);
    size_t position = 3;
    assert_ok(trace_weights(test_run(), &model->fitted, &position, &weights));
    assert_int_equal(position, 0);
    const double *outputs = transformed(model, data)->reals;
    for (size_t k = 0; k < 2; k++) {
        double difference = 0;
        for (size_t j = 0; j < 12; j++)
            difference += matrix_row(weights, k)[j] * (data->reals[j] - data->reals[12 + j]);
        assert_near(difference, outputs[k] - outputs[2 + k], 1e-9);
    }
}

TEST(all_components_rebuild_the_image)
{
    fsp_data *data = images(6, 5, 4);
    const char *text = figures_of("standardize | pca(components=5, whiten=true)", data, true);
    raster original;
    assert_ok(picture_stretch(test_run(), data->reals, data_form_of(data), &original));
    /* Five eigenfaces and the mean come first. */
    assert_memory_not_equal(image_in(text, 6).pixels, original.pixels, 20);
    assert_memory_equal(image_in(text, 10).pixels, original.pixels, 20);
    assert_contains(text, "Components kept: 5, holding 100.0%");
}

TEST(the_selected_pixel_is_painted)
{
    fsp_data *data = images(30, 5, 4);
    const int32_t *best = fitted_array(fitted("fisher_score(k=1)", data), 0, "indices")->values;
    grey_image image = image_in(figures_of("fisher_score(k=1)", data, false), 0);
    for (int32_t j = 0; j < 20; j++)
        assert_int_equal(image.pixels[j] != image.pixels[(*best + 1) % 20], j == *best);
}

TEST(a_model_alone_shows_what_its_arrays_allow)
{
    const char *text = figures_of("standardize | pca | lda | knn", images(30, 5, 4), false);
    assert_contains(text, "The mean image");
    assert_contains(text, "Fisherfaces, 2 of 2");
    assert_contains(text, "sparsity pattern");
    assert_null(strstr(text, "rebuilt"));
}

TEST(large_data_gives_a_small_page)
{
    const char *text = figures_of("fisher_score(k=5) | lda", blob_data(20000, 8, 40, 1, 1), true);
    assert_contains(text, "1200 samples, from 8 of the 40 classes");
    image_size size = image_in(figures_of("lda", images(6, 400, 200), false), 0).size;
    assert_int_equal(size.width, 192);
    assert_int_equal(size.height, 96);
}

TEST(names_stay_text)
{
    fsp_data *data = blob_data(20, 2, 2, 1, 1);
    data->feature_names = (const char *const[]){"<u>a", "<u>b"};
    data->class_names = (const char *const[]){"<u>c", "<u>d"};
    const char *text = figures_of("fisher_score(k=1)", data, true);
    assert_contains(text, "&#60;u&#62;a");
    assert_contains(text, "&#60;u&#62;d");
    assert_null(strstr(text, "<u>"));
}

TEST(importances_are_shown_by_name)
{
    fsp_data *data = blob_data(40, 3, 2, 0, 1);
    data->feature_names = (const char *const[]){"noise", "flat", "signal"};
    for (size_t i = 0; i < data->rows; i++) {
        ((double *)data->reals)[3 * i + 1] = 1;
        ((double *)data->reals)[3 * i + 2] = data->labels[i];
    }
    const char *text = figures_of("standardize | forest", data, false);
    assert_contains(text, "2 features that forest uses");
    assert_contains(text, "signal");
    assert_contains(strstr(text, "signal"), "noise");
    assert_contains(figures_of("forest", images(30, 5, 4), false), "finds most important");
}

static const char *mistake_page(const fsp_data *data, int row)
{
    json_t *result = json_pack("{s:s, s:[{s:i, s:s, s:s}]}", "pipeline", "knn", "mistakes", "row",
                               row, "truth", data->class_names[1], "predicted", "other");
    page *out = new_page();
    assert_ok(mistake_figures(test_run(), out, result, "M", data));
    json_decref(result);
    return text_of(out);
}

TEST(mistakes_are_pictures_only_if_the_data_holds_them)
{
    assert_contains(mistake_page(images(6, 5, 4), 1), "→ other");
    assert_contains(mistake_page(images(6, 5, 4), 7), "row 8");
    assert_contains(mistake_page(images(6, 5, 4), 0), "row 1");
    assert_contains(mistake_page(blob_data(6, 20, 3, 1, 1), 1), "row 2");
}

RUN_TESTS(TEST_CASE(traced_weights_give_the_models_outputs),
          TEST_CASE(all_components_rebuild_the_image), TEST_CASE(the_selected_pixel_is_painted),
          TEST_CASE(a_model_alone_shows_what_its_arrays_allow),
          TEST_CASE(large_data_gives_a_small_page), TEST_CASE(names_stay_text),
          TEST_CASE(importances_are_shown_by_name),
          TEST_CASE(mistakes_are_pictures_only_if_the_data_holds_them))
