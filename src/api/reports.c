/* HTML pages. */
#include "face/loading/embeddings.h"
#include "report/report.h"

fsp_status fsp_report_results(fsp_context *context, const char *json, const fsp_data *data,
                              const char *title, const char *path)
{
    fsp_run run = run_begin(context, "reporting");
    return run_end(&run, report_results(&run, json, data, title, path));
}

fsp_status fsp_report_model(fsp_context *context, const fsp_model *model, const fsp_data *data,
                            const char *title, const char *path)
{
    return fsp_report_selection(context, model, NULL, data, title, path);
}

fsp_status fsp_report_selection(fsp_context *context, const fsp_model *model, const char *stability,
                                const fsp_data *data, const char *title, const char *path)
{
    fsp_run run = run_begin(context, "reporting");
    fsp_status status = data ? embeddings_for_model(&run, model, &data) : FSP_OK;
    if (status == FSP_OK)
        status = report_model(&run, model, stability, data, title, path);
    return run_end(&run, status);
}
