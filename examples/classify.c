/* Fits a pipeline to a table in memory and classifies two new rows. */
#include <facespace.h>

#include <stdio.h>
#include <stdlib.h>

enum { FEATURES = 2, KNOWN = 6, NEW = 2 };

/* Weight in grams and length in centimetres; the numbers are made up. */
static const double known_fruit[KNOWN * FEATURES] = {170, 7.5, 150, 7,  185, 8,
                                                     120, 18,  135, 20, 110, 17.5};
static const int32_t labels[KNOWN] = {0, 0, 0, 1, 1, 1};
static const char *const names[] = {"apple", "banana"};
static const double new_fruit[NEW * FEATURES] = {125, 19, 160, 7.2};

int main(void)
{
    fsp_context *context = fsp_context_new();
    if (!context)
        return EXIT_FAILURE;

    fsp_table known = {.rows = KNOWN,
                       .features = FEATURES,
                       .reals = known_fruit,
                       .labels = labels,
                       .classes = 2,
                       .class_names = names};
    fsp_table unknown = {.rows = NEW, .features = FEATURES, .reals = new_fruit};
    fsp_spec *spec = NULL;
    fsp_data *training = NULL, *probes = NULL;
    fsp_model *model = NULL;
    fsp_prediction found[NEW];

    bool ok = fsp_spec_parse(context, "standardize | lda | knn(k=1)", &spec) == FSP_OK &&
              fsp_data_new(context, &known, &training) == FSP_OK &&
              fsp_data_new(context, &unknown, &probes) == FSP_OK &&
              fsp_fit(context, spec, training, NULL, &model) == FSP_OK &&
              fsp_model_predict(context, model, probes, found, NULL) == FSP_OK;
    if (ok)
        for (size_t i = 0; i < NEW; i++)
            puts(fsp_model_class_name(model, (size_t)found[i].nearest));
    else
        fprintf(stderr, "%s\n", fsp_context_message(context));

    fsp_model_free(model);
    fsp_data_free(probes);
    fsp_data_free(training);
    fsp_spec_free(spec);
    fsp_context_free(context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
