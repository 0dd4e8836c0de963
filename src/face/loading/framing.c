#include "face/loading/framing.h"

#include "base/parallel.h"

#include <math.h>

enum { SAMPLE = 9 };

/* A face whose box covers less of the photo than this is not a crop. */
static const double crop_share = 0.47;

static region in_shares(region face, image_size size)
{
    region whole = region_of(size);
    return (region){face.x / whole.width, face.y / whole.height, face.width / whole.width,
                    face.height / whole.height, 0};
}

static void set_face(face_framing *framing, region shares)
{
    framing->x = shares.x - shares.width / 2;
    framing->y = shares.y - shares.height / 2;
    framing->width = shares.width;
    framing->height = shares.height;
}

typedef struct sampling {
    const face_detector *detector;
    const file_listing *listing;
    size_t count;
    /* Of each photo's most prominent face, in shares of the photo; zero if there is none. */
    region boxes[SAMPLE], aligned[SAMPLE];
} sampling;

static fsp_status sample_photo(fsp_run *run, void *shared, size_t begin, size_t end)
{
    sampling *job = shared;
    for (size_t i = begin; i < end; i++) {
        /* Steps of the golden ratio do not fall in with the number of photos per person. */
        double place = ((double)i + fmod(0.618034 * (double)i, 1)) / (double)job->count;
        photo_source source =
            photo_of(&job->listing->files[(size_t)(place * (double)job->listing->count)]);
        found_faces found;
        FSP_TRY(run_locate(run, detect_in_photo(run, job->detector, &source, &found), source.path));
        if (!found.count)
            continue;
        job->boxes[i] = in_shares(found.faces->box, found.image.size);
        job->aligned[i] = in_shares(found.faces->aligned, found.image.size);
    }
    return run_poll(run);
}

fsp_status framing_learn(fsp_run *run, const face_detector *detector, const file_listing *listing,
                         face_framing *framing)
{
    sampling job = {detector, listing, .count = min_size(SAMPLE, listing->count)};
    FSP_TRY(parallel_for(run, job.count, 1, sample_photo, &job));
    size_t wide = 0, tight = 0;
    region sum = {0};
    for (size_t i = 0; i < job.count; i++) {
        region box = job.boxes[i], face = job.aligned[i];
        if (box.width * box.height < crop_share) {
            wide += box.width > 0;
            continue;
        }
        tight++;
        sum = (region){sum.x + face.x, sum.y + face.y, sum.width + face.width,
                       sum.height + face.height, 0};
    }
    /* Detection suits crops too, so a third of wide photos is reason enough. */
    framing->detected = 3 * wide > job.count;
    double count = (double)tight;
    if (!framing->detected && tight)
        set_face(framing,
                 (region){sum.x / count, sum.y / count, sum.width / count, sum.height / count, 0});
    return FSP_OK;
}

void framing_assume_usual(face_framing *framing)
{
    image_size size =
        region_size((region){.width = framing->photo_width, .height = framing->photo_height}, 1);
    landmarks usual = landmarks_usual(size);
    set_face(framing, in_shares(landmarks_square(&usual), size));
}

region framing_around(const face_framing *framing, region face)
{
    if (framing->detected)
        return region_within(face, 0, 0, 1, CROP_TALLNESS);
    return region_within(face, (0.5 - framing->x) / framing->width - 0.5,
                         (0.5 - framing->y) / framing->height - 0.5, 1 / framing->width,
                         1 / framing->height);
}
