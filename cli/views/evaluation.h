/* The parts of fsp_evaluate's answer, as tables and words. */
#pragma once

#include <jansson.h>

/* A row per pipeline and per control, and how each pipeline differs from the most accurate. */
void evaluation_view_results(const json_t *evaluation);
/* The candidates that won a trial, for each pipeline that has any. */
void evaluation_view_chosen(const json_t *evaluation);
void evaluation_view_strangers(const json_t *evaluation);
void evaluation_view_classes(const json_t *evaluation);
void evaluation_view_confusion(const json_t *evaluation);
