#include "io/tables/notes.h"

#include "base/text.h"

#include <string.h>

fsp_status notes_add(fsp_run *run, data_note note, const char *words, fsp_data *data)
{
    data_note *notes;
    TRY_ALLOC(run, &data->memory, notes, data->note_count + 1);
    if (data->note_count)
        memcpy(notes, data->notes, data->note_count * sizeof *notes);
    if (note.column)
        TRY_POINTER(note.column, text_format(run, &data->memory, "%s", note.column));
    if (note.reason)
        TRY_POINTER(note.reason, text_format(run, &data->memory, "%s", note.reason));
    notes[data->note_count++] = note;
    data->notes = notes;
    if (words)
        TRY_POINTER(data->summary, text_format(run, &data->memory, "%s%s%s", data->summary,
                                               *data->summary ? "; " : "", words));
    return FSP_OK;
}
