#include "fuzz/support.h"
#include "pipeline/fit/model.h"

enum { ROWS = 5, MOST_FEATURES = 4096 };

/* On rows of whatever form the model asks for. */
static fsp_status use(fsp_run *run, const fsp_model *model)
{
    data_form form = model->input;
    if (form.features > MOST_FEATURES)
        return FSP_OK;
    uint8_t *values;
    TRY_SCRATCH(run, values, ROWS * form.features);
    for (size_t i = 0; i < ROWS * form.features; i++)
        values[i] = (uint8_t)(i * i % (form.levels ? form.levels : 251));
    fsp_data probes = {.rows = ROWS,
                       .features = form.features,
                       .width = form.width,
                       .height = form.height,
                       .bytes = values,
                       .feature_names = model->feature_names};
    fuzz_use_model(run, model, &probes);
    fsp_model *smaller;
    if (model->recipe &&
        fsp_faces_forget(run->context, model, fsp_model_class_name(model, 0), &smaller) == FSP_OK)
        fsp_model_free(smaller);
    return FSP_OK;
}

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    byte_span file;
    fsp_model *model;
    FSP_TRY(fuzz_pack(run, input, &file));
    FSP_TRY(fsp_model_load(run->context, fuzz_file(file), &model));
    fsp_status status = use(run, model);
    fsp_model_free(model);
    return status;
}
