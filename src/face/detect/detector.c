#include "face/detect/detector.h"

#include "face/detect/cascade/faces.h"
#include "face/detect/yunet.h"

#include <math.h>
#include <stdlib.h>

fsp_status detector_choose(fsp_run *run, detector_kind *kind)
{
    bool available;
    FSP_TRY(yunet_is_available(run, &available));
    *kind = available ? DETECTOR_YUNET : DETECTOR_CASCADE;
    return FSP_OK;
}

fsp_status detector_open(fsp_run *run, detector_kind kind, const face_detector **detector)
{
    face_detector *opened;
    TRY_SCRATCH(run, opened, 1);
    FSP_TRY((kind == DETECTOR_YUNET ? yunet_detector_open : cascade_detector_open)(run, opened));
    *detector = opened;
    return FSP_OK;
}

double face_prominence(region box, image_size photo_size)
{
    const double reach = 0.3; /* the deviation of a bell curve, in shares of the photo's sides */
    region whole = region_of(photo_size);
    double distance = hypot(box.x / whole.width - 0.5, box.y / whole.height - 0.5) / reach;
    return sqrt(box.width * box.height) * exp(-distance * distance / 2);
}

static int more_prominent_first(const void *left, const void *right, void *photo_size)
{
    double a = face_prominence(((const found_face *)left)->box, *(image_size *)photo_size);
    double b = face_prominence(((const found_face *)right)->box, *(image_size *)photo_size);
    return (a < b) - (a > b);
}

static fsp_status detect(fsp_run *run, face_search *search, void *model, const photo_source *source,
                         found_faces *found)
{
    *found = (found_faces){0};
    FSP_TRY(search(run, model, source, found));
    if (found->count > 1)
        qsort_r(found->faces, found->count, sizeof *found->faces, more_prominent_first,
                &found->image.size);
    return FSP_OK;
}

fsp_status detect_in_photo(fsp_run *run, const face_detector *detector, const photo_source *source,
                           found_faces *found)
{
    return detect(run, detector->search_photo, detector->model, source, found);
}

fsp_status detect_in_crop(fsp_run *run, const face_detector *detector, const photo_source *source,
                          found_faces *found)
{
    return detect(run, detector->search_crop, detector->model, source, found);
}
