#include "io/tables/columns/doubts.h"

#include <stdarg.h>
#include <stdio.h>

/* A quarter of the message is left for the file's path. */
enum { LIST_SIZE = MESSAGE_SIZE * 3 / 4 };

fsp_status doubt(fsp_run *run, doubts *list, const char *format, ...)
{
    char line[LIST_SIZE];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (list->count++ && list->text.length + length > LIST_SIZE)
        return FSP_OK;
    return text_append(run, &list->text, "%s%s", list->listed++ ? "\n  " : "", line);
}

fsp_status doubts_refuse(fsp_run *run, const doubts *list)
{
    if (list->count <= 1)
        return list->count ? run_fail(run, FSP_ERROR_DATA, "%s", list->text.characters) : FSP_OK;
    return run_fail(run, FSP_ERROR_DATA, "%zu things need settling:\n  %s%s", list->count,
                    list->text.characters, list->listed < list->count ? "\n  ..." : "");
}
