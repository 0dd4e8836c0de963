/* The default recipe for faces, the same for every data set. */
#pragma once

/* The size of the crops that detection makes and that a face model keeps. */
enum { FACE_CROP_WIDTH = 64, FACE_CROP_HEIGHT = 64 };

#define FACE_PIPELINE "unit | lda | knn(metric=cosine)"
