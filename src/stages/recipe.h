/* The default recipe for faces, the same for every data set. */
#pragma once

/* The size of the crops that detection makes and that a face model keeps. */
enum { FACE_CROP_WIDTH = 48, FACE_CROP_HEIGHT = 48 };

#define FACE_PREPARATION "resize | illumination"
#define FACE_FEATURES "sift"

/* From a crop to its descriptor. It learns nothing from the data. */
#define FACE_DESCRIPTOR FACE_PREPARATION " | " FACE_FEATURES
#define FACE_PIPELINE FACE_PREPARATION " | mirror | " FACE_FEATURES " | ridge | knn(metric=cosine)"
