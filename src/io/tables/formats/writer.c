#include "io/tables/formats/writer.h"

#include "base/memory.h"
#include "io/tables/records.h"

#include <stdlib.h>

enum { FIRST_ROOM = 4096 };

static void free_text(void *out)
{
    free(((writer *)out)->text);
}

fsp_status writer_create(fsp_run *run, size_t limit, writer **result)
{
    TRY_SCRATCH(run, *result, 1);
    **result = (writer){.run = run, .limit = limit};
    FSP_TRY(arena_adopt(run, &run->scratch, *result, free_text));
    writer_grow(*result, 1);
    return (*result)->status;
}

/* realloc moves a large block's pages, where an arena would keep every copy. */
static fsp_status grow(writer *out, size_t more)
{
    if (more > out->limit - out->size)
        return run_fail(out->run, FSP_ERROR_DATA,
                        "as text, the table is past the limit of %zu bytes for this file; save it "
                        "as CSV",
                        out->limit);
    size_t room = min_size(out->limit, (out->size + more) / 2 * 3 + FIRST_ROOM);
    FSP_TRY(memory_check(out->run, (double)(room - out->room), "save the table as CSV"));
    char *text = realloc(out->text, room);
    if (!text)
        return run_fail(out->run, FSP_ERROR_MEMORY, "out of memory");
    out->text = text;
    out->room = room;
    return FSP_OK;
}

bool writer_grow(writer *out, size_t more)
{
    if (out->status == FSP_OK)
        out->status = grow(out, more);
    return out->status == FSP_OK;
}

static bool needs_quotes(cell text)
{
    for (size_t i = 0; i < text.length; i++)
        if (strchr(SEPARATORS "\"\r\n", text.text[i]))
            return true;
    return text.length && text.text[0] == '#'; /* it could pass for a comment */
}

void write_cell(writer *out, cell text)
{
    if (out->status != FSP_OK)
        return;
    if (!needs_quotes(text)) {
        write_bytes(out, text.text, text.length);
        return;
    }
    write_letter(out, '"');
    for (size_t i = 0; i < text.length; i++)
        write_repeated(out, text.text[i], text.text[i] == '"' ? 2 : 1);
    write_letter(out, '"');
}

fsp_status writer_hand_over(const writer *out, table_request *request)
{
    request->content = out->text;
    request->size = out->size;
    request->mapped = false;
    return out->status;
}

fsp_status writer_hand_over_sheet(writer *out, table_request *request)
{
    write_letter(out, '\0');
    request->declared.sheet = out->text;
    return out->status;
}
