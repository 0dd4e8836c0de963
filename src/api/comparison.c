/* Faces without a model: pairs of photos, and vectors. */
#include "api/options.h"
#include "face/compare/compare.h"
#include "face/loading/vector_table.h"
#include "io/folders/pair_list.h"
#include "io/load.h"

static fsp_status compare(fsp_run *run, const fsp_photo *photos, size_t pairs,
                          const fsp_load_options *options, double false_accept, char **json)
{
    json_t *document;
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(check_photos(run, photos, 2 * pairs));
    FSP_TRY(photos_compare(run, photos, pairs, options, false_accept, &document));
    return document_text(run, document, json);
}

fsp_status fsp_photos_compare(fsp_context *context, const fsp_photo *photos, size_t pairs,
                              const fsp_load_options *options, double false_accept, char **json)
{
    fsp_run run = run_begin(context, "comparing");
    *json = NULL;
    return run_end(&run, compare(&run, photos, pairs, OR_DEFAULTS(options), false_accept, json));
}

fsp_status fsp_photos_compare_list(fsp_context *context, const char *path,
                                   const fsp_load_options *options, double false_accept,
                                   char **json)
{
    fsp_run run = run_begin(context, "comparing");
    *json = NULL;
    const char *const *paths;
    size_t pairs;
    fsp_status status = run_locate(&run, pair_list_read(&run, path, &paths, &pairs), path);
    fsp_photo *photos;
    if (status == FSP_OK)
        status = photos_at(&run, paths, 2 * pairs, &photos);
    if (status == FSP_OK)
        status = compare(&run, photos, pairs, OR_DEFAULTS(options), false_accept, json);
    return run_end(&run, status);
}

static fsp_status embed(fsp_run *run, const fsp_photo *photos, size_t count,
                        const fsp_load_options *options, bool one_face, fsp_data **vectors)
{
    FSP_TRY(data_create(run, vectors));
    FSP_TRY(CHECK_RESERVED(run, options));
    FSP_TRY(check_photos(run, photos, count));
    return vector_table_load(run, photos, count, options, one_face, *vectors);
}

fsp_status fsp_photos_embed(fsp_context *context, const fsp_photo *photos, size_t count,
                            const fsp_load_options *options, bool one_face, fsp_data **vectors)
{
    fsp_run run = run_begin(context, "reading");
    fsp_status status = embed(&run, photos, count, OR_DEFAULTS(options), one_face, vectors);
    return run_end(&run, data_finish(&run, status, vectors));
}
