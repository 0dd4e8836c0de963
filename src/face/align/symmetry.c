/* A face is nearly its own mirror image. Of the axes near a box's middle, alignment takes the one
 * that maximises the correlation of g(p) with g(mirror of p), where g is the slope of the log
 * intensity along the axis, clipped softly. That slope shows brows, eyes and mouth, and light from
 * one side changes it little. */
#include "face/align/symmetry.h"

#include <math.h>

/* In a patch of PATCH pixels the box spans BOX, and the compared points lie within the reaches. */
enum { PATCH = 56, BOX = 40, REACH_ACROSS = 14, REACH_ALONG = 15 };

static double slope(const raster *patch, double x, double y, double along_x, double along_y)
{
    const double dark = 16, soft = 0.08;
    double after = raster_sample(patch, 0, x + along_x, y + along_y);
    double before = raster_sample(patch, 0, x - along_x, y - along_y);
    double change = (after - before) / (after + before + dark);
    return change / (fabs(change) + soft);
}

static double symmetry(const raster *patch, double shift, double angle)
{
    double cosine = cos(angle), sine = sin(angle), product = 0, energy = 1e-9;
    for (int along = -REACH_ALONG; along <= REACH_ALONG; along++) {
        double x = PATCH / 2.0 + shift - sine * along, y = PATCH / 2.0 + cosine * along;
        for (int across = 2; across <= REACH_ACROSS; across += 2) {
            double left = slope(patch, x - cosine * across, y - sine * across, -sine, cosine);
            double right = slope(patch, x + cosine * across, y + sine * across, -sine, cosine);
            product += left * right;
            energy += left * left + right * right;
        }
    }
    return product / energy;
}

typedef struct axis {
    double shift, angle, score;
} axis;

/* The best of a grid about `centre`, whose unit is a pixel of shift and 0.06 radians. */
static axis best_axis(const raster *patch, axis centre, double step, int shifts, int turns)
{
    axis best = centre;
    for (int i = -shifts; i <= shifts; i++)
        for (int j = -turns; j <= turns; j++) {
            axis one = {centre.shift + step * i, centre.angle + 0.06 * step * j, 0};
            one.score = symmetry(patch, one.shift, one.angle);
            if (one.score > best.score)
                best = one;
        }
    return best;
}

fsp_status turn_to_axis(fsp_run *run, const raster *photo, region *face)
{
    uint8_t pixels[PATCH * PATCH];
    raster patch = {{PATCH, PATCH}, false, pixels};
    double margin = (double)PATCH / BOX;
    FSP_TRY(region_cut(run, photo, region_within(*face, 0, 0, margin, margin), patch.size, pixels));
    axis best = best_axis(&patch, (axis){0}, 1, 2, 5);
    best = best_axis(&patch, best, 0.5, 1, 1);
    best = best_axis(&patch, best, 0.25, 1, 1);
    *face = region_within(*face, best.shift / BOX, 0, 1, 1);
    face->angle += best.angle;
    return FSP_OK;
}
