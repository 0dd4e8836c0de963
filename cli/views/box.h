/* A face's box, as JSON and in words. */
#pragma once

#include "terminal/table.h"
#include "views/result.h"

/* {x, y, width, height}, or NULL if the face has none. */
json_t *box_json(fsp_face face);
/* WIDTHxHEIGHT+LEFT+TOP, or an empty cell. */
void box_cell(table *grid, const json_t *box);
