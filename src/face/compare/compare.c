#include "face/compare/compare.h"

#include "base/limits.h"
#include "face/compare/pairs.h"
#include "face/gallery/threshold.h"
#include "face/loading/photos.h"
#include "face/model/fit.h"
#include "face/photo_facts.h"
#include "io/folders/pair_list.h"
#include "io/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A photo is known by its bytes in memory, and otherwise by its path. */
static int by_source(const void *left, const void *right, void *photos)
{
    const fsp_photo *a = (const fsp_photo *)photos + *(const size_t *)left;
    const fsp_photo *b = (const fsp_photo *)photos + *(const size_t *)right;
    if (!a->bytes && !b->bytes)
        return strcmp(a->path, b->path);
    uintptr_t first[] = {(uintptr_t)a->bytes, a->size, a->format, a->width, a->height, a->stride};
    uintptr_t second[] = {(uintptr_t)b->bytes, b->size, b->format, b->width, b->height, b->stride};
    return memcmp(first, second, sizeof first);
}

/* Lists one place of each photo, and gives the pairs their rows in that list. */
static fsp_status list_once(fsp_run *run, const fsp_photo *photos, face_pair *pairs, size_t count,
                            size_t **places, size_t *rows)
{
    size_t *order;
    TRY_SCRATCH(run, order, 2 * count);
    TRY_SCRATCH(run, *places, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        order[i] = i;
    qsort_r(order, 2 * count, sizeof *order, by_source, (void *)photos);
    *rows = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        if (i == 0 || by_source(&order[i], &order[i - 1], (void *)photos) != 0)
            (*places)[(*rows)++] = order[i];
        pairs[order[i] / 2].rows[order[i] % 2] = *rows - 1;
    }
    return FSP_OK;
}

static json_t *describe_photo(const fsp_data *faces, size_t row)
{
    fsp_face face = row_face(faces, row);
    json_t *box = face.width ? json_pack("{si si si si}", "x", face.x, "y", face.y, "width",
                                         face.width, "height", face.height)
                             : NULL;
    return json_pack("{ss sI so* ss*}", "input", faces->row_names[row], "faces",
                     (json_int_t)(face.problem ? 0 : 1 + face.left_out), "box", box, "problem",
                     face.problem);
}

static fsp_status describe(fsp_run *run, const fsp_data *faces, const face_pair *pairs,
                           size_t count, double threshold, json_t *document)
{
    json_t *photos = json_array(), *list;
    FSP_TRY(document_own(run, photos));
    for (size_t row = 0; row < faces->rows; row++)
        FSP_TRY(document_append(run, photos, describe_photo(faces, row)));
    FSP_TRY(document_add_list(run, document, "pairs", &list));
    for (const face_pair *pair = pairs; pair < pairs + count; pair++) {
        json_t *same = isnan(pair->score) ? json_null() : json_boolean(pair->score > threshold);
        FSP_TRY(document_append(run, list,
                                json_pack("{so so s[OO]}", "same", same, "score",
                                          document_number(pair->score), "photos",
                                          json_array_get(photos, pair->rows[0]),
                                          json_array_get(photos, pair->rows[1]))));
    }
    return FSP_OK;
}

static void warn_of_choices(fsp_run *run, const fsp_data *faces, const fsp_load_options *options)
{
    if (!faces->embeddings.size && !options->embedder)
        run_warn(run, "without the networks, only photos in like light and pose will match; run "
                      "'facespace models get'");
    size_t crowded = 0, first = 0;
    for (size_t row = faces->rows; row-- > 0;)
        if (row_face(faces, row).left_out) {
            crowded++;
            first = row;
        }
    if (crowded > 2) {
        run_warn(run, "%zu photos, such as %s, show several faces; the most prominent is used",
                 crowded, faces->row_names[first]);
        return;
    }
    for (size_t row = first; row < faces->rows; row++)
        if (row_face(faces, row).left_out)
            run_warn(run, "%s: %zu faces found; the most prominent is used", faces->row_names[row],
                     row_face(faces, row).left_out + 1);
}

fsp_status photos_compare(fsp_run *run, const fsp_photo *photos, size_t count,
                          const fsp_load_options *options, double false_accept, json_t **document)
{
    FSP_TRY(check_false_accept(run, false_accept));
    if (count == 0 || count > LIMIT_PAIRS)
        return run_fail(run, FSP_ERROR_USAGE, "give from 1 to %d pairs of photos", LIMIT_PAIRS);
    face_pair *pairs;
    size_t *places, rows;
    TRY_SCRATCH(run, pairs, count);
    FSP_TRY(list_once(run, photos, pairs, count, &places, &rows));

    fsp_data *faces;
    face_reading reading = {.one_face = true, .vectors_only = true};
    FSP_TRY(load_each_photo(run, photos, places, rows, options,
                            (photo_reader){.read = photos_read_embedded, .self = &reading},
                            &faces));
    double rate = false_accept > 0 ? false_accept : DEFAULT_FALSE_ACCEPT, threshold;
    FSP_TRY(pairs_score(run, faces, rate, pairs, count, &threshold));
    warn_of_choices(run, faces, options);

    *document = json_pack("{sf sf ss?}", "false_accept", rate, "threshold", threshold, "network",
                          faces->embeddings.network);
    FSP_TRY(document_own(run, *document));
    return describe(run, faces, pairs, count, threshold, *document);
}
