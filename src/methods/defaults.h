/* The pipelines for a user who names none. The stages' defaults are the values for faces. */
#pragma once

/* The size of the crops that detection makes and that a face model keeps, and resize's default. */
enum { FACE_CROP_WIDTH = 48, FACE_CROP_HEIGHT = 48 };

#define FACE_PIPELINE "gallery"
#define TABLE_PIPELINE "standardize | lda | knn(k={1,5,15})"
#define FILLING(pipeline) "impute | " pipeline /* for data with missing numbers */
#define SPARSE_PIPELINE "tfidf | logistic(c={1,3,10,30})"
