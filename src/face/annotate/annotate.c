/* Pictures of faces: a crop, or a photo with boxes and captions. */
#include "face/annotate/annotate.h"

#include "base/output.h"
#include "face/annotate/drawing.h"
#include "face/photo_facts.h"
#include "io/images/encode.h"

#include <math.h>
#include <sys/stat.h>

/* The range of a picture's longer side. A crowd gets a larger picture, to have room for captions.
 */
enum { SHORTEST_SIDE = 480, LONGEST_SIDE = 1600, SIDE_PER_ROOT_OF_FACES = 150, CROWD_SIDE = 3200 };

static fsp_status save_picture(fsp_run *run, const raster *image, const char *path)
{
    bool as_jpeg = path_ends_in(path, ".jpg") || path_ends_in(path, ".jpeg");
    if (!as_jpeg && !path_ends_in(path, ".png") && has_image_ending(path))
        return run_fail(run, FSP_ERROR_USAGE,
                        "cannot write '%s' in that format; end its name with .jpg or .png", path);
    const uint8_t *file;
    size_t size;
    FSP_TRY((as_jpeg ? jpeg_encode : png_encode)(run, image, &file, &size));
    output_file *output;
    FSP_TRY(output_open(run, path, OUTPUT_PRIVATE, &output));
    fwrite(file, 1, size, output->stream);
    return output_commit(run, output);
}

static bool is_same_file(const char *path, const char *other_path)
{
    struct stat file, other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

static image_size picture_size(image_size photo, size_t faces)
{
    double needed = fmin(SIDE_PER_ROOT_OF_FACES * sqrt((double)faces), CROWD_SIDE);
    return size_within(photo, fmax(SHORTEST_SIDE, needed), fmax(LONGEST_SIDE, needed));
}

/* The part of a face's box that lies in the picture. */
static rectangle box_in(canvas picture, fsp_face face, double scale)
{
    double left = fmax(0, scale * face.x), top = fmax(0, scale * face.y);
    double right = fmin(picture.width, scale * ((double)face.x + face.width));
    double bottom = fmin(picture.height, scale * ((double)face.y + face.height));
    if (right - left < 1 || bottom - top < 1)
        return (rectangle){0};
    return (rectangle){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

fsp_status photo_annotate(fsp_run *run, const photo_source *photo, const fsp_face *faces,
                          size_t count, const char *const *captions, const char *path)
{
    if (photo->path && !photo->given && is_same_file(photo->path, path))
        return run_fail(run, FSP_ERROR_USAGE,
                        "'%s' is the photo itself; give the picture another name", path);
    raster colour;
    fsp_status status = photo_read_colour(run, photo, &colour);
    FSP_TRY(photo->path ? run_locate(run, status, photo->path) : status);
    image_size size = picture_size(colour.size, count);
    canvas picture = {.width = (int)size.width, .height = (int)size.height};
    TRY_SCRATCH(run, picture.pixels, RGB_CHANNELS * size.width * size.height);
    FSP_TRY(raster_resize(run, &colour, size, picture.pixels));

    rectangle *boxes;
    TRY_SCRATCH(run, boxes, count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = box_in(picture, faces[i], (double)size.width / (double)colour.size.width);
    FSP_TRY(draw_faces(run, picture, boxes, captions, count));
    return save_picture(run, &(raster){size, true, picture.pixels}, path);
}

fsp_status faces_annotate(fsp_run *run, const fsp_data *faces, size_t first, size_t count,
                          const char *const *captions, const char *path)
{
    if (!faces->row_names || first >= faces->rows || count > faces->rows - first)
        return run_fail(run, FSP_ERROR_USAGE, "the rows to annotate must come from a photo");
    photo_source photo = {.path = faces->row_names[first]};
    FSP_TRY(run_locate(run, image_measure(run, photo.path, &photo.size), photo.path));
    if (!photo.size.width)
        return run_fail(run, FSP_ERROR_DATA, "%s: this is not an image, so it cannot be annotated",
                        photo.path);
    fsp_face *found;
    TRY_SCRATCH(run, found, count);
    for (size_t i = 0; i < count; i++)
        found[i] = row_face(faces, first + i);
    return photo_annotate(run, &photo, found, count, captions, path);
}

fsp_status faces_save_crop(fsp_run *run, const fsp_data *faces, size_t row, const char *path)
{
    if (row >= faces->rows || !faces->bytes || faces->row_starts || !faces->width)
        return run_fail(run, FSP_ERROR_USAGE, "row %zu is not an 8-bit image", row + 1);
    raster crop = {{faces->width, faces->height}, false, faces->bytes + row * faces->features};
    return save_picture(run, &crop, path);
}
