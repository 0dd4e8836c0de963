/* The default recipe for faces, the same for every data set. The stages' defaults are its values.
 */
#pragma once

/* The size of the crops that detection makes and that a face model keeps, and resize's default. */
enum { FACE_CROP_WIDTH = 48, FACE_CROP_HEIGHT = 48 };

/* From a crop to its descriptor. It learns nothing from the data. */
#define FACE_DESCRIPTOR "resize | illumination | sift"
#define FACE_PIPELINE "resize | illumination | mirror | shift | sift | ridge | knn(metric=cosine)"
