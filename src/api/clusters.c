/* Grouping unlabelled faces by person. */
#include "api/options.h"
#include "face/cluster/cluster.h"
#include "face/cluster/folders.h"
#include "report/contact_sheet.h"

fsp_status fsp_faces_cluster(fsp_context *context, const fsp_data *faces,
                             const fsp_cluster_options *options, int32_t *clusters,
                             double *threshold)
{
    fsp_run run = run_begin(context, "clustering");
    options = OR_DEFAULTS(options);
    fsp_status status = CHECK_RESERVED(&run, options);
    if (status == FSP_OK)
        status = faces_cluster(&run, faces, options->threshold, clusters, threshold);
    return run_end(&run, status);
}

fsp_status fsp_clusters_save_crops(fsp_context *context, const fsp_data *faces,
                                   const int32_t *clusters, const char *folder)
{
    fsp_run run = run_begin(context, "writing");
    return run_end(&run, clusters_save_crops(&run, faces, clusters, folder));
}

fsp_status fsp_report_clusters(fsp_context *context, const fsp_data *faces, const int32_t *clusters,
                               const char *title, const char *path)
{
    fsp_run run = run_begin(context, "reporting");
    return run_end(&run, report_clusters(&run, faces, clusters, title, path));
}
