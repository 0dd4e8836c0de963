#include "face/detect/cascade/pyramid.h"
#include "fuzz/support.h"

enum { WIDTH = 26, HEIGHT = 20 };

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    const cascade *model;
    FSP_TRY(cascade_load(run, &run->scratch, fuzz_file(input), &model));
    const fsp_data *images = fuzz_images(run);
    REQUIRE(images->rows * images->features >= (size_t)WIDTH * HEIGHT);
    detect_settings settings = {.scale_step = 2.1, .least_votes = 1};
    face_box *boxes;
    size_t count;
    FSP_TRY(cascade_detect(run, model, images->bytes, WIDTH, HEIGHT, &settings, &boxes, &count));
    for (const face_box *box = boxes; count--; box++)
        REQUIRE(box->x >= 0 && box->x + box->width <= WIDTH + 1e-9 && box->y >= 0 &&
                box->y + box->height <= HEIGHT + 1e-9);
    return FSP_OK;
}
