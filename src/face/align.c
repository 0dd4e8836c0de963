/* A face is nearly its own mirror image. Of the axes near a box's middle, alignment takes the one
 * that maximises the correlation of g(p) with g(mirror of p), where g is the slope of the log
 * intensity along the axis, clipped softly. That slope shows brows, eyes and mouth, and light from
 * one side changes it little. */
#include "face/align.h"

#include "data/resize.h"

#include <math.h>

region region_within(region outer, double right, double down, double width, double height)
{
    double x = right * outer.width, y = down * outer.height;
    double cosine = cos(outer.angle), sine = sin(outer.angle);
    return (region){outer.x + cosine * x - sine * y, outer.y + sine * x + cosine * y,
                    width * outer.width, height * outer.height, outer.angle};
}

static double clamp(double value, double highest)
{
    return value < 0 ? 0 : value > highest ? highest : value;
}

static inline double interpolate(const grey_image *image, double x, double y)
{
    size_t width = image->size.width, height = image->size.height;
    x = clamp(x - 0.5, (double)width - 1);
    y = clamp(y - 0.5, (double)height - 1);
    size_t left = (size_t)(int)x, top = (size_t)(int)y, right = min_size(left + 1, width - 1);
    const uint8_t *above = image->pixels + top * width;
    const uint8_t *below = image->pixels + min_size(top + 1, height - 1) * width;
    x -= (int)x;
    double upper = above[left] + x * (above[right] - above[left]);
    double lower = below[left] + x * (below[right] - below[left]);
    return upper + (y - (int)y) * (lower - upper);
}

static size_t whole_pixels(double length)
{
    return max_size(1, (size_t)lround(length));
}

enum { SPAN = 64 };

static bool has_four_neighbours(const grey_image *image, double x, double y)
{
    return x >= 1 && y >= 1 && x <= (double)image->size.width - 1 &&
           y <= (double)image->size.height - 1;
}

static double blend_pair(int32_t pair, double share)
{
    int32_t left = pair & UINT8_MAX, right = pair >> 8;
    return left + share * (right - left);
}

/* What interpolate gives away from the edges, in steps that each become vector instructions. */
static void sample_inside(const grey_image *photo, region start, double step_x, double step_y,
                          int first, int count, uint8_t *line)
{
    double across[SPAN], down[SPAN];
    int32_t lefts[SPAN], tops[SPAN];
    for (int i = 0; i < count; i++) {
        double x = start.x + (first + i) * step_x - 0.5, y = start.y + (first + i) * step_y - 0.5;
        lefts[i] = (int32_t)x;
        tops[i] = (int32_t)y;
        across[i] = x - lefts[i];
        down[i] = y - tops[i];
    }
    int32_t above[SPAN], below[SPAN], greys[SPAN]; /* the first two hold two neighbours each */
    for (int i = 0; i < count; i++) {
        const uint8_t *corner = photo->pixels + (size_t)tops[i] * photo->size.width + lefts[i];
        above[i] = corner[0] | corner[1] << 8;
        corner += photo->size.width;
        below[i] = corner[0] | corner[1] << 8;
    }
    for (int i = 0; i < count; i++) {
        double upper = blend_pair(above[i], across[i]), lower = blend_pair(below[i], across[i]);
        greys[i] = (int32_t)(0.5 + (upper + down[i] * (lower - upper)));
    }
    for (int i = 0; i < count; i++)
        line[first + i] = (uint8_t)greys[i];
}

static void sample_line(const grey_image *photo, region start, double step_x, double step_y,
                        int width, uint8_t *line)
{
    for (int first = 0; first < width; first += SPAN) {
        int last = first + SPAN < width ? first + SPAN - 1 : width - 1;
        if (has_four_neighbours(photo, start.x + first * step_x, start.y + first * step_y) &&
            has_four_neighbours(photo, start.x + last * step_x, start.y + last * step_y))
            sample_inside(photo, start, step_x, step_y, first, last + 1 - first, line);
        else
            for (int x = first; x <= last; x++)
                line[x] =
                    (uint8_t)(0.5 + interpolate(photo, start.x + x * step_x, start.y + x * step_y));
    }
}

static fsp_status turn(fsp_run *run, const grey_image *photo, region area, size_t width,
                       size_t height, const uint8_t **result)
{
    region whole = region_of(photo->size);
    *result = photo->pixels;
    if (area.x == whole.x && area.y == whole.y && area.width == whole.width &&
        area.height == whole.height && area.angle == 0)
        return FSP_OK;
    uint8_t *turned;
    TRY_SCRATCH(run, turned, width * height);
    double step = area.width / (double)width;
    double step_x = step * cos(area.angle), step_y = step * sin(area.angle);
    for (size_t y = 0; y < height; y++) {
        region start = region_within(area, 0.5 / (double)width - 0.5,
                                     ((double)y + 0.5) / (double)height - 0.5, 0, 0);
        sample_line(photo, start, step_x, step_y, (int)width, turned + y * width);
    }
    *result = turned;
    return FSP_OK;
}

/* Turns at the photo's resolution, which leaves the filtering to the resizer. */
fsp_status region_cut(fsp_run *run, const grey_image *photo, region area, image_size size,
                      uint8_t *pixels)
{
    size_t width = whole_pixels(area.width), height = whole_pixels(area.height);
    const uint8_t *turned;
    FSP_TRY(turn(run, photo, area, width, height, &turned));
    const resizer *how;
    FSP_TRY(resizer_make(run, &run->scratch, width, height, size.width, size.height, &how));
    return resize_bytes(run, how, turned, pixels);
}

fsp_status region_search(fsp_run *run, const cascade *model, const grey_image *photo, region area,
                         double scale, const detect_settings *settings, region **found,
                         size_t *count)
{
    image_size size = {whole_pixels(scale * area.width), whole_pixels(scale * area.height)};
    uint8_t *view;
    TRY_SCRATCH(run, view, size.width * size.height);
    FSP_TRY(region_cut(run, photo, area, size, view));
    face_box *boxes;
    FSP_TRY(cascade_detect(run, model, view, size.width, size.height, settings, &boxes, count));
    TRY_SCRATCH(run, *found, *count);
    double width = (double)size.width, height = (double)size.height;
    for (size_t i = 0; i < *count; i++) {
        face_box box = boxes[i];
        (*found)[i] = region_within(area, (box.x + box.width / 2) / width - 0.5,
                                    (box.y + box.height / 2) / height - 0.5, box.width / width,
                                    box.height / height);
    }
    return FSP_OK;
}

/* In a patch of PATCH pixels the box spans BOX, and the compared points lie within the reaches. */
enum { PATCH = 56, BOX = 40, REACH_ACROSS = 14, REACH_ALONG = 15 };

static double slope(const grey_image *patch, double x, double y, double along_x, double along_y)
{
    const double dark = 16, soft = 0.08;
    double after = interpolate(patch, x + along_x, y + along_y);
    double before = interpolate(patch, x - along_x, y - along_y);
    double change = (after - before) / (after + before + dark);
    return change / (fabs(change) + soft);
}

static double symmetry(const grey_image *patch, double shift, double angle)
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
static axis best_axis(const grey_image *patch, axis centre, double step, int shifts, int turns)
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

static fsp_status turn_to_axis(fsp_run *run, const grey_image *photo, region *face)
{
    uint8_t pixels[PATCH * PATCH];
    grey_image patch = {{PATCH, PATCH}, pixels};
    double margin = (double)PATCH / BOX;
    FSP_TRY(region_cut(run, photo, region_within(*face, 0, 0, margin, margin), patch.size, pixels));
    axis best = best_axis(&patch, (axis){0}, 1, 2, 5);
    best = best_axis(&patch, best, 0.5, 1, 1);
    best = best_axis(&patch, best, 0.25, 1, 1);
    *face = region_within(*face, best.shift / BOX, 0, 1, 1);
    face->angle += best.angle;
    return FSP_OK;
}

/* The photo's edge and a tilt both bias the first box. A closer look, upright and with room all
 * round, gives the same box for a face however its photo frames it. */
static fsp_status measure_again(fsp_run *run, const cascade *finder, const grey_image *photo,
                                region *face)
{
    detect_settings settings = {.smallest = 0.75 * BOX, .scale_step = 1.04};
    region *found;
    size_t count;
    FSP_TRY(region_search(run, finder, photo, region_within(*face, 0, 0, 1.8, 1.8),
                          BOX / face->width, &settings, &found, &count));
    for (size_t i = 0; i < count; i++)
        if (hypot(found[i].x - face->x, found[i].y - face->y) < 0.2 * face->width) {
            *face = found[i];
            break;
        }
    return FSP_OK;
}

fsp_status align_face(fsp_run *run, const cascade *finder, const grey_image *photo, region *face)
{
    arena mark = run->scratch;
    FSP_TRY(turn_to_axis(run, photo, face));
    FSP_TRY(measure_again(run, finder, photo, face));
    FSP_TRY(turn_to_axis(run, photo, face));
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
