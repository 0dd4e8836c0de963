/* Finds a cascade's file, and lays its rectangles out as offsets into a tile. */
#include "base/package.h"
#include "base/text.h"
#include "face/detect/cascade/xml.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CASCADE_FOLDER "/usr/share/opencv4/haarcascades"

/* A tilted rectangle hangs from (x, y), its width running down to the right and its height down to
 * the left. Returns whether it lies in the window. */
static bool find_corners(const cascade *model, rectangle r, bool tilted, size_t spacing,
                         window_corners *corners)
{
    for (int c = 0; c < 4; c++) {
        int64_t along = c & 1 ? r.width : 0, down = c & 2 ? r.height : 0;
        int64_t x = r.x + along - (tilted ? down : 0), y = r.y + down + (tilted ? along : 0);
        if (x < 0 || y < 0 || x > (int64_t)model->width || y > (int64_t)model->height)
            return false;
        corners->at[c] =
            (int32_t)tile_index((size_t)x, (size_t)y, spacing) + (tilted ? TILE_PLANE : 0);
    }
    return true;
}

static fsp_status lay_out(fsp_run *run, arena *owner, const cascade_source *in, size_t spacing,
                          cascade *model)
{
    rectangle inside = {1, 1, (int)model->width - 2, (int)model->height - 2, 1};
    find_corners(model, inside, false, spacing, &model->inside[spacing - 1]);
    TRY_ZEROS(run, owner, model->nodes[spacing - 1], in->node_count);
    for (size_t n = 0; n < in->node_count; n++) {
        const tree_node *source = &in->nodes[n];
        if ((size_t)source->feature >= in->feature_count)
            return run_fail(run, FSP_ERROR_DATA, "feature %d is missing", source->feature);
        const feature *shape = &in->features[source->feature];
        window_node *node = &model->nodes[spacing - 1][n];
        node->threshold = source->threshold;
        node->place = source->place;
        for (size_t s = 0; s < 2; s++) {
            node->next[s] = source->sides[s] > 0 ? (uint8_t)source->sides[s] : 0;
            node->leaves[s] = source->leaves[s];
        }
        for (size_t r = 0; r < shape->count; r++) {
            node->weights[r] = shape->parts[r].weight;
            if (!find_corners(model, shape->parts[r], shape->tilted, spacing, &node->corners[r]))
                return run_fail(run, FSP_ERROR_DATA, "feature %d leaves the window",
                                source->feature);
        }
        model->tilted |= shape->tilted;
    }
    return FSP_OK;
}

static fsp_status read_cascade(fsp_run *run, arena *owner, const char *path, const cascade **result)
{
    cascade *model;
    cascade_source source;
    TRY_ZEROS(run, owner, model, 1);
    FSP_TRY(cascade_read_xml(run, path, model, &source));
    for (size_t spacing = 1; spacing <= TILE_SPACINGS; spacing++)
        FSP_TRY(lay_out(run, owner, &source, spacing, model));
    *result = model;
    return FSP_OK;
}

static fsp_status find_cascade(fsp_run *run, const char *name, const char **path)
{
    const char *chosen = getenv("FACESPACE_CASCADES");
    if (chosen && *chosen) {
        TRY_TEXT(run, *path, "%s/%s", chosen, name);
        return FSP_OK;
    }
    FSP_TRY(package_path(run, name, path));
    if (!*path || access(*path, F_OK) != 0)
        TRY_TEXT(run, *path, "%s/%s", CASCADE_FOLDER, name);
    return FSP_OK;
}

fsp_status cascade_load(fsp_run *run, arena *owner, const char *name_or_path,
                        const cascade **result)
{
    const char *path = name_or_path;
    if (!strchr(path, '/'))
        FSP_TRY(find_cascade(run, name_or_path, &path));
    return run_locate(run, read_cascade(run, owner, path, result), path);
}
