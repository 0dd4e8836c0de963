/* The answers of predict and verify, as JSON and in words. */
#ifndef CLI_PREDICTION_VIEW_H
#define CLI_PREDICTION_VIEW_H

#include "session.h"

/* {predictions: [{input, label, nearest, confidence, box, problem}]} for the session's data. */
json_t *prediction_view_json(const session *work, const fsp_prediction *found);
/* The class, or "unknown", or why there is no face. */
const char *prediction_view_answer(const json_t *prediction);
/* A line per prediction: its input, answer and confidence, then any runners-up and box. */
void prediction_view_lines(const json_t *result, const char *(*answer)(const json_t *prediction));
/* The row after the last that comes from the same photo as `first`. */
size_t prediction_view_photo_end(const fsp_data *data, size_t first);

#endif
