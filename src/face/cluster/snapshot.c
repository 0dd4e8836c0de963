#include "face/cluster/snapshot.h"

#include <math.h>

fsp_status snapshot_source(fsp_run *run, const fsp_data *faces, size_t row, raster *photo)
{
    photo_source source = {.path = faces->row_names[row]};
    FSP_TRY(run_locate(run, image_measure(run, source.path, &source.size), source.path));
    if (!source.size.width)
        return run_fail(run, FSP_ERROR_DATA, "%s: this is not an image, so no face can be cut out",
                        source.path);
    return run_locate(run, photo_read_colour(run, &source, photo), source.path);
}

region snapshot_around(fsp_face face, double margin)
{
    double side = margin * fmax(face.width, face.height);
    return (region){face.x + face.width / 2.0, face.y + face.height / 2.0, side, side, 0};
}

region snapshot_moved_inside(region area, image_size photo)
{
    region whole = region_of(photo);
    double side = fmin(area.width, fmin(whole.width, whole.height)), half = side / 2;
    return (region){fmin(fmax(area.x, half), whole.width - half),
                    fmin(fmax(area.y, half), whole.height - half), side, side, 0};
}

fsp_status snapshot_cut(fsp_run *run, const raster *photo, region area, size_t side,
                        raster *picture)
{
    if (area.width <= 0)
        return raster_at_size(run, photo, size_within(photo->size, 1, (double)side), picture);
    uint8_t *pixels;
    TRY_SCRATCH(run, pixels, side * side * channel_count(photo->coloured));
    *picture = (raster){{side, side}, photo->coloured, pixels};
    return region_cut(run, photo, area, picture->size, pixels);
}
