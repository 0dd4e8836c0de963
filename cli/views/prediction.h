/* The answers of predict and verify, as JSON and in words. */
#pragma once

#include "session.h"

/* {predictions: [{input, label, nearest, confidence, box, problem, score, threshold}]} */
json_t *prediction_view_json(const fsp_model *model, const fsp_data *data,
                             const fsp_prediction *found);
/* The class, or "unknown", or why there is no face. */
const char *prediction_view_answer(const json_t *prediction);
/* A line per prediction: its input, answer and confidence, then any runners-up and box. */
void prediction_view_lines(const json_t *result, const char *(*answer)(const json_t *prediction));

/* What keeps the lines of several batches in the same columns. */
typedef struct prediction_columns {
    bool ranked, boxed;
    size_t input_width, answer_width; /* on a terminal; they only grow */
} prediction_columns;

void prediction_view_batch(const json_t *result, const char *(*answer)(const json_t *prediction),
                           prediction_columns *columns);
/* The batch's lines of CSV: id, label and a score per class, after a header if it is the first. */
void prediction_view_batch_csv(const json_t *result, const fsp_model *model, const double *scores,
                               bool first);
/* The batch's share of one JSON document. */
void prediction_view_batch_json(const json_t *result, bool first, bool last);
/* The row after the last that comes from the same photo as `first`. */
size_t prediction_view_photo_end(const fsp_data *data, size_t first);
