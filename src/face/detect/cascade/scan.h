/* Tries a cascade on the windows of one image, at the cascade's own size. */
#pragma once

#include "face/detect/cascade/cascade.h"
#include "io/images/image.h"

typedef struct scan_request {
    const cascade *model;
    grey_image image;
    size_t spacing;         /* between windows: 1 or 2 pixels */
    double least_deviation; /* flatter windows are passed over */
    void (*found)(void *user, size_t x, size_t y);
    void *user;
} scan_request;

FSP_MUST_USE fsp_status cascade_scan(fsp_run *run, const scan_request *request);
