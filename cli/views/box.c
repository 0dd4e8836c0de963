#include "views/box.h"

json_t *box_json(fsp_face face)
{
    return face.width ? json_pack("{si si si si}", "x", face.x, "y", face.y, "width", face.width,
                                  "height", face.height)
                      : NULL;
}

void box_cell(table *grid, const json_t *box)
{
    if (json_is_object(box))
        table_cell(grid, "%zux%zu+%zu+%zu", count_at(box, "width"), count_at(box, "height"),
                   count_at(box, "x"), count_at(box, "y"));
    else
        table_cell(grid, "%s", "");
}
