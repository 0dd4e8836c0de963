/* The pipelines for a user who names none. The stages' defaults are the values for faces. */
#pragma once

#include "data/data.h"

/* The size of the crops that detection makes and that a face model keeps, and resize's default. */
enum { FACE_CROP_WIDTH = 48, FACE_CROP_HEIGHT = 48 };

#define FACE_PIPELINE "gallery"

/* A blend, with the members that suit the table and are quick enough at its size. */
const char *table_pipeline(const fsp_data *data);
