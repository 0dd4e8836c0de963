/* The network answers on three grids, with a cell for every 8, 16 and 32 pixels. Each cell has two
 * scores, a box and five landmarks, in units of cells from its own corner. Of overlapping boxes the
 * surest is kept. It knows faces of about 10 to 300 pixels, so a photo is shown to it in views. */
#include "face/detect/yunet.h"

#include "face/networks/runtime.h"
#include "face/networks/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GRIDS = 3, FINEST_CELL = 8, COARSEST_CELL = 32 };
enum { CLASS, OBJECT, BOX, POINTS, ANSWERS };

/* Longer sides of the views, in pixels: for small faces, for large ones, and for a tight crop. */
enum { FINE_SIDE = 1280, COARSE_SIDE = 256, CROP_SIDE = 112, CROP_MARGIN = 24 };
/* Heights of faces: in the photo, the least at which one can be told from another; and in the fine
 * view, the most at which that view is trusted. */
enum { SMALLEST_FACE = 16, LARGE_FACE = 250 };

static const double least_score = 0.6, most_overlap = 0.3;

/* The photo at some size, within a black margin. */
typedef struct view {
    image_size size;
    size_t margin;
} view;

static size_t whole_cells(size_t pixels)
{
    return (pixels + COARSEST_CELL - 1) / COARSEST_CELL * COARSEST_CELL;
}

/* Planes of blue, green and red, from 0 to 255. */
static fsp_status make_input(fsp_run *run, const raster *image, view shown, tensor *input)
{
    raster small;
    FSP_TRY(raster_at_size(run, image, shown.size, &small));
    size_t width = whole_cells(shown.size.width + 2 * shown.margin);
    size_t height = whole_cells(shown.size.height + 2 * shown.margin);
    float *planes;
    TRY_SCRATCH_ZEROS(run, planes, 3 * width * height);
    for (size_t y = 0; y < shown.size.height; y++) {
        const uint8_t *line = small.pixels + 3 * y * shown.size.width;
        float *blue = planes + (y + shown.margin) * width + shown.margin;
        float *green = blue + width * height, *red = green + width * height;
        for (size_t x = 0; x < shown.size.width; x++) {
            red[x] = line[3 * x];
            green[x] = line[3 * x + 1];
            blue[x] = line[3 * x + 2];
        }
    }
    *input = (tensor){4, {1, 3, height, width}, planes};
    return FSP_OK;
}

/* One grid's answers, and the way from its cells to the photo's pixels. */
typedef struct grid {
    const tensor *answers;
    size_t columns;
    image_point cell_size, origin;
} grid;

static double score_of(const grid *cells, size_t cell)
{
    return sqrt((double)cells->answers[CLASS].values[cell] * cells->answers[OBJECT].values[cell]);
}

static image_point point_of(const grid *cells, size_t cell, const float *offset)
{
    size_t column = cell % cells->columns, row = cell / cells->columns;
    return (image_point){cells->origin.x + ((double)column + offset[0]) * cells->cell_size.x,
                         cells->origin.y + ((double)row + offset[1]) * cells->cell_size.y};
}

/* A box's coordinates are those of pixels' edges, and a landmark's those of their centres. */
static found_face face_of(const grid *cells, size_t cell)
{
    const float *box = cells->answers[BOX].values + 4 * cell;
    image_point centre = point_of(cells, cell, box);
    found_face face = {.box = {centre.x, centre.y, expf(box[2]) * cells->cell_size.x,
                               expf(box[3]) * cells->cell_size.y, 0},
                       .score = score_of(cells, cell)};
    for (size_t i = 0; i < LANDMARKS; i++) {
        image_point at =
            point_of(cells, cell, cells->answers[POINTS].values + 2 * (LANDMARKS * cell + i));
        face.marks.points[i] = (image_point){at.x + 0.5, at.y + 0.5};
    }
    face.aligned = landmarks_square(&face.marks);
    return face;
}

static double area_of(region box)
{
    return box.width * box.height;
}

static double shared_area(region a, region b)
{
    double width =
        fmin(a.x + a.width / 2, b.x + b.width / 2) - fmax(a.x - a.width / 2, b.x - b.width / 2);
    double height =
        fmin(a.y + a.height / 2, b.y + b.height / 2) - fmax(a.y - a.height / 2, b.y - b.height / 2);
    return fmax(0, width) * fmax(0, height);
}

static bool overlaps(region a, region b)
{
    double shared = shared_area(a, b);
    return shared > most_overlap * (area_of(a) + area_of(b) - shared);
}

static int surer_first(const void *left, const void *right)
{
    const found_face *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

/* Non-maximum suppression. */
static void keep_surest(found_faces *found)
{
    found_face *faces = found->faces;
    qsort(faces, found->count, sizeof *faces, surer_first);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        size_t rival = 0;
        while (rival < kept && !overlaps(faces[rival].box, faces[i].box))
            rival++;
        if (rival == kept)
            faces[kept++] = faces[i];
    }
    found->count = kept;
}

/* Sets the faces of `found` from one view of its image. */
static fsp_status search_view(fsp_run *run, network *net, view shown, found_faces *found)
{
    static const char *const names[GRIDS * ANSWERS] = {"cls_8",  "obj_8",  "bbox_8",  "kps_8",
                                                       "cls_16", "obj_16", "bbox_16", "kps_16",
                                                       "cls_32", "obj_32", "bbox_32", "kps_32"};
    tensor input, answers[GRIDS * ANSWERS];
    FSP_TRY(make_input(run, &found->image, shown, &input));
    FSP_TRY(network_run(run, net, &input, names, COUNT_OF(names), answers));
    size_t cell_count = 0;
    for (size_t g = 0; g < GRIDS; g++)
        cell_count += tensor_size(&answers[g * ANSWERS + CLASS]);
    TRY_SCRATCH(run, found->faces, cell_count);
    found->count = 0;

    region whole = region_of(found->image.size);
    image_point scale = {whole.width / (double)shown.size.width,
                         whole.height / (double)shown.size.height};
    for (size_t g = 0, side = FINEST_CELL; g < GRIDS; g++, side *= 2) {
        grid cells = {.answers = answers + g * ANSWERS,
                      .columns = input.sizes[3] / side,
                      .cell_size = {scale.x * (double)side, scale.y * (double)side},
                      .origin = {-scale.x * (double)shown.margin, -scale.y * (double)shown.margin}};
        for (size_t cell = 0, end = tensor_size(&cells.answers[CLASS]); cell < end; cell++) {
            if (score_of(&cells, cell) < least_score)
                continue;
            found_face face = face_of(&cells, cell);
            if (face.box.height >= SMALLEST_FACE)
                found->faces[found->count++] = face;
        }
    }
    keep_surest(found);
    return FSP_OK;
}

/* In the fine view a large face is missed, or is taken for several. So the coarse view's word holds
 * for such faces, and for whatever lies mostly within them. */
static fsp_status add_large_faces(fsp_run *run, const found_faces *coarse, double least_side,
                                  found_faces *found)
{
    found_face *faces;
    TRY_SCRATCH(run, faces, coarse->count + found->count);
    size_t large = 0;
    for (size_t i = 0; i < coarse->count; i++)
        if (coarse->faces[i].box.height > least_side)
            faces[large++] = coarse->faces[i];
    size_t count = large;
    for (const found_face *face = found->faces; face < found->faces + found->count; face++) {
        size_t cover = 0;
        while (cover < large && shared_area(faces[cover].box, face->box) < area_of(face->box) / 2)
            cover++;
        if (cover == large)
            faces[count++] = *face;
    }
    found->faces = faces;
    found->count = count;
    return FSP_OK;
}

/* The network needs room around a face. */
static view view_of_crop(image_size size)
{
    return (view){size_within(size, CROP_SIDE, CROP_SIDE), CROP_MARGIN};
}

static fsp_status search_photo(fsp_run *run, void *net, const photo_source *source,
                               found_faces *found)
{
    FSP_TRY(photo_read_colour(run, source, &found->image));
    image_size size = found->image.size;
    view fine = {size_within(size, 0, FINE_SIDE), 0};
    FSP_TRY(search_view(run, net, fine, found));
    if (min_size(fine.size.width, fine.size.height) > LARGE_FACE) {
        found_faces coarse = {.image = found->image};
        FSP_TRY(search_view(run, net, (view){size_within(size, 0, COARSE_SIDE), 0}, &coarse));
        double least_side = LARGE_FACE * (double)size.height / (double)fine.size.height;
        FSP_TRY(add_large_faces(run, &coarse, least_side, found));
    }
    return found->count ? FSP_OK : search_view(run, net, view_of_crop(size), found);
}

static fsp_status search_crop(fsp_run *run, void *net, const photo_source *source,
                              found_faces *found)
{
    FSP_TRY(photo_read_colour(run, source, &found->image));
    return search_view(run, net, view_of_crop(found->image.size), found);
}

fsp_status yunet_is_available(fsp_run *run, bool *available)
{
    const char *path;
    FSP_TRY(store_find(run, network_files[NETWORK_YUNET].name, &path));
    *available = path && runtime_available();
    return FSP_OK;
}

/* The decoding above trusts the shapes of the answers, so no other file will do. */
static fsp_status read_network(fsp_run *run, const void *path, network_source *source)
{
    const uint8_t *bytes;
    size_t size;
    FSP_TRY(store_read(run, path, &bytes, &size));
    if (!network_is_sound(&network_files[NETWORK_YUNET], bytes, size))
        return run_fail(run, FSP_ERROR_DATA, "%s: this file is damaged; " HOW_TO_GET_NETWORKS,
                        (const char *)path);
    *source = (network_source){
        .name = path, .graph = bytes, .graph_size = size, .input = {4, {1, RGB_CHANNELS}, NULL}};
    return FSP_OK;
}

fsp_status yunet_detector_open(fsp_run *run, face_detector *detector)
{
    const char *path;
    network *net;
    FSP_TRY(store_require(run, network_files[NETWORK_YUNET].name, &path));
    FSP_TRY(network_open(run, path, read_network, path, &net));
    *detector = (face_detector){DETECTOR_YUNET, net, search_photo, search_crop};
    return FSP_OK;
}
