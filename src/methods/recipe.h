/* The default recipe for faces. The stages' defaults are its values. */
#pragma once

/* The size of the crops that detection makes and that a face model keeps, and resize's default. */
enum { FACE_CROP_WIDTH = 48, FACE_CROP_HEIGHT = 48 };

#define FACE_PIPELINE "resize | illumination | mirror | shift | sift | ridge | knn(metric=cosine)"
